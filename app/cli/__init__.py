"""The `euchre` command. Each command imports what it needs, so that the others start quickly."""

import typer

from app.cli import admin, backup, records, serve

cli = typer.Typer(
    help="A Euchre server that anyone can host.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They print local variables, which hold secrets.
)
cli.command()(serve.serve)
cli.add_typer(backup.commands)
cli.add_typer(records.commands)
cli.add_typer(admin.commands, name="admin")
