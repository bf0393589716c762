"""`euchre admin`: reports, bans and passwords. A running site notices within seconds."""

import secrets
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.support import fail, find_player, open_database, read_settings

if TYPE_CHECKING:
    from app.players.identity import Player

commands = typer.Typer(help="Look after the site's players.", no_args_is_help=True)
Who = Annotated[str, typer.Argument(help="A username, or a player's id from `reports`.")]


@commands.command()
def reports(count: Annotated[int, typer.Option(min=1, max=100_000)] = 50) -> None:
    """List the latest reports, newest first."""
    from app.players.manners import latest_reports

    with open_database(read_settings()) as database, database.reader.connect() as db:
        found = latest_reports(db, count)
    for report in found:
        when = datetime.fromtimestamp(report.at, UTC)
        banned = ", banned" if report.banned else ""
        print(f"{when:%Y-%m-%d %H:%M} UTC  {report.name} ({report.player}{banned})")
        print(f"  reported by {report.reporter}: {report.reason}")
        for line in report.said.splitlines():
            print(f"  said: {line}")
    if not found:
        print("No reports.")


@commands.command()
def ban(who: Who) -> None:
    """Close a player's sockets everywhere, and refuse them from now on."""
    print(f"{_change(who, banned=True).name} is banned.")


@commands.command()
def unban(who: Who) -> None:
    """Lift a ban."""
    print(f"{_change(who, banned=False).name} may play again.")


@commands.command()
def reset_password(who: Who) -> None:
    """Give an account a new random password, and sign it out everywhere."""
    from app.players import accounts

    password = "-".join(secrets.token_hex(2) for _ in range(4))
    with open_database(read_settings()) as database, database.writer.begin() as db:
        player = find_player(db, who)
        if not player.username:
            fail(f"{player.name} is a guest, and has no password.")
        accounts.set_password(db, player.id, accounts.hash_password(password))
    print(f"The new password for {player.username} is {password}")


def _change(who: str, **values: object) -> "Player":
    from app.players import identity

    with open_database(read_settings()) as database, database.writer.begin() as db:
        player = find_player(db, who)
        identity.change(db, player.id, **values)
    return player
