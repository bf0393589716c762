"""`python -m app` is the `euchre` command."""

from app.cli import cli

cli(prog_name="euchre")
