"""`euchre verify` and `euchre import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.support import fail, find_player, open_database, read_settings

if TYPE_CHECKING:
    from app.records.record import Record

commands = typer.Typer()


def _bytes_of(file: Path, limit: int = -1) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(limit)
    except OSError as error:
        fail(f"Can't read {file}: {error.strerror}.")


@commands.command()
def verify(
    file: Annotated[Path, typer.Argument(help="A game's record, as JSON, from its page.")],
    hash: Annotated[str, typer.Argument(help="The hash that the table showed before the deal.")],
) -> None:
    """Check that every deal of a game came from the seed that was promised before it began."""
    import json
    import re

    from app.records.fairness import first_flaw
    from app.records.record import Record

    promised = "".join(hash.split()).lower()
    if not re.fullmatch("[0-9a-f]{64}", promised):
        fail("A hash has 64 characters, each a digit or a letter from a to f.")
    try:
        record = Record.model_validate(json.loads(_bytes_of(file)))
        flaw = first_flaw(record, promised)
    except (ValueError, RecursionError):
        fail(f"{file} is not a game's record. Download one under “Was it rigged?” on its page.")
    if flaw:
        fail(f"NOT verified. {flaw}")
    print(f"Verified: the seed has that hash, and all {len(record.deals)} deals come from it.")


@commands.command("import")
def import_games(
    files: Annotated[list[Path], typer.Argument(help="Files of type .egn or .emn.")],
    player: Annotated[
        str | None,
        typer.Option(help="The username or id whose games they join. Without it, only check them."),
    ] = None,
) -> None:
    """Import games in Euchre Game Notation. If any file is refused, none is imported."""
    from app.records.egn.read import MAX_BYTES, read_file
    from app.refusal import Refusal

    records: list[tuple[Path, Record]] = []
    for file in files:
        try:
            records += [(file, record) for record in read_file(_bytes_of(file, MAX_BYTES + 1))]
        except Refusal as refusal:
            fail(f"{file}: {refusal.message}")
    if player:
        _save([record for _, record in records], player)
    for file, record in records:
        north, east, south, west = (seat.name for seat in record.seats)
        line = f"{north} and {south} {record.score[0]}, {east} and {west} {record.score[1]}"
        print(f"{file}: {line}" + (f", at /games/{record.id}" if player else ""))
        for warning in record.source.warnings if record.source else ():
            print(f"  Warning: {warning}")
    if not player:
        print("Nothing was stored. Add --player USERNAME to put these among that player's games.")


def _save(records: "list[Record]", who: str) -> None:
    from app.records.store import save_imports
    from app.records.stored import Stored

    stored = [Stored.of(record) for record in records]
    with open_database(read_settings()) as database, database.writer.begin() as db:
        save_imports(db, find_player(db, who).id, stored)
