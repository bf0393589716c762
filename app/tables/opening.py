"""Opening a table, and the codes that tables go by."""

import secrets
import time
import unicodedata
from functools import partial

from sqlalchemy import Connection, insert

from app.bots.levels import Level
from app.db.database import upsert
from app.db.schema import log, tables
from app.rules.cards import Seat
from app.rules.game import Game
from app.rules.house import Rules
from app.tables import listing, playing, seating
from app.tables.entries import Arranged, Entry, Started, encode
from app.tables.setup import STAND_IN, Place, Setup
from app.tables.state import begin, no_such_table

# No vowels, so no words; and nothing that is read or heard as something else, like 0 and O.
ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 6
_secret = partial(secrets.token_hex, 32)


def read_code(text: str) -> str:
    """A code as somebody typed it: in any case, with or without spaces or dashes."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text[:40]).upper()))
    if len(code) != CODE_LENGTH:
        raise no_such_table()
    return code


def new_setup(rules: Rules, host: str, seat: Seat = 0) -> Setup:
    now = time.time()
    setup = Setup(
        rules=rules, seed=_secret(), opened_at=now, seats=(None,) * 4, host=host, founder=host
    )
    return setup.seating(seat, Place(player=host, since=now))


def open_table(db: Connection, setup: Setup, bots: Level | None = None) -> str:
    """A new table's code. With `bots`, they fill the other seats and the game is dealt at once."""
    return _open(db, _against(setup, bots) if bots else Arranged(setup))


def open_practice(db: Connection, player: str, seat: Seat, game: Game) -> str:
    """A private table at which to play on from this position, against bots, for this deal only."""
    setup = new_setup(game.rules, player, seat).but(practice=True, name="Practice")
    started = _against(setup, STAND_IN)
    started.dealer, started.deck = game.deal.dealer, game.deal.deck
    started.score, started.deals_played = game.score, game.deals_played
    started.opening = tuple(str(move) for _, move in game.deal.moves)
    return _open(db, started)


def _against(setup: Setup, bots: Level) -> Started:
    moment = playing.Moment(time.time(), (), _secret)
    return playing.start(begin(Arranged(setup)), seating.fill(setup, bots), moment)


def _open(db: Connection, entry: Entry) -> str:
    table, now = begin(entry), time.time()
    values = listing.row(table, now) | {"load_from": 0, "opened_at": table.setup.opened_at}
    unless_taken = upsert(db.dialect, tables).on_conflict_do_nothing().returning(tables.c.code)
    code: str | None = None
    while code is None:
        wanted = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        code = db.scalar(unless_taken, values | {"code": wanted})
    db.execute(insert(log), {"code": code, "seq": 0, "entry": encode(entry)})
    listing.write_members(db, code, table, now)
    return code
