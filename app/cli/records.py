"""Commands for game records."""

import typer

commands = typer.Typer()
