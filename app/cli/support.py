"""What the commands share: the settings, the database, and failing in one clear line."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import typer

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from app.db.database import Database
    from app.players.identity import Player
    from app.settings import Settings


def fail(message: str) -> NoReturn:
    typer.echo(f"euchre: {message}", err=True)
    raise typer.Exit(1)


def read_settings(**overrides: Any) -> "Settings":
    from pydantic import ValidationError

    from app.settings import Settings

    try:
        return Settings(**{name: value for name, value in overrides.items() if value})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        source = f"--{name.replace('_', '-')}" if overrides.get(name) else f"EUCHRE_{name.upper()}"
        fail(f"{source} is not valid. {problem['msg'].removeprefix('Value error, ')}")


@contextmanager
def connect(settings: "Settings") -> Iterator["Database"]:
    """The site's database, just as it is."""
    import sqlite3

    from sqlalchemy.exc import DBAPIError

    from app.db.database import Database, cause_of
    from app.refusal import Refusal

    try:
        database = Database(settings.database_url)
    except ImportError:
        fail("PostgreSQL needs its client library, libpq, which is not installed.")
    with closing(database):
        try:
            yield database
        except (DBAPIError, sqlite3.Error, OSError) as error:
            fail(f"Can't use the database at {database.whereabouts}: {cause_of(error)}")
        except Refusal as refusal:
            fail(refusal.message)


@contextmanager
def open_database(settings: "Settings") -> Iterator["Database"]:
    """The site's database, migrated."""
    from app.db.migrate import migrate

    with connect(settings) as database:
        migrate(database)
        yield database


def find_player(db: "Connection", who: str) -> "Player":
    from app.players import accounts

    # An id comes first, or a username that spelt somebody's id could take their ban.
    wanted = accounts.fold_username(who)
    if player := accounts.find_player(db, wanted):
        return player
    account = accounts.find_account(db, wanted)
    return account.player if account else fail(f"There is no player {who!r}.")
