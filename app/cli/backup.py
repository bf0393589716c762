"""`euchre backup` and `euchre restore`, which together also move a site to another database."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.support import connect, fail, read_settings

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Save the whole site in one file. The server may be running."""
    from app.db.backup import back_up

    if not file.parent.is_dir():
        fail(f"There is no folder {file.parent}.")
    with connect(read_settings()) as database:
        back_up(database, file)
    print(f"Saved {database.whereabouts} as {file}")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A file from `euchre backup`.")]) -> None:
    """Put a backup in place of the SQLite file, or into an empty PostgreSQL database."""
    from app.db import backup

    with connect(read_settings()) as database:
        replaced = backup.restore(file, database)
    print(f"Restored {file} to {database.whereabouts}")
    if replaced:
        print(f"What was there is kept as {replaced}")
