"""Reading games back: one by its id, or a page of somebody's history."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from sqlalchemy import Connection, bindparam, desc, intersect, select, tuple_

from app.db.record_schema import games, shelves
from app.db.schema import players
from app.records.record import Record, Summary, follow_merges
from app.records.sample import SAMPLE, sample_game
from app.records.store import ALL, IMPORTED
from app.records.stored import Stored
from app.refusal import Refusal

Names: TypeAlias = dict[str, str]  # By player id.
G = TypeVar("G", bound=Summary)

_GAME = select(games).where(games.c.id == bindparam("id"))
_SUMMARIES = select(games.c.id, games.c.summary).where(
    games.c.id.in_(bindparam("ids", expanding=True))
)
_PLAYERS = select(players.c.id, players.c.name, players.c.merged_into).where(
    players.c.id.in_(bindparam("ids", expanding=True))
)


class Place(NamedTuple):
    """Where a game is on a shelf, which is ordered by these."""

    at: float
    game: str


class Page(NamedTuple):
    games: list[Summary]
    names: Names
    next: Place | None  # Of the last game, if there are older ones.


def no_such_game() -> Refusal:
    return Refusal("not_found", "There is no such game. A game is on record once it is over.")


def load(db: Connection, id: str) -> tuple[Record, Names]:
    if id == SAMPLE:
        return sample_game(), {}
    row = db.execute(_GAME, {"id": id}).first()
    if row is None:
        raise no_such_game()
    record = Stored(*row).record()
    return record, identify(db, [record])


def load_for(db: Connection, id: str, viewer: str | None) -> tuple[Record, Names]:
    """A game as this viewer may see it. Its id can't be guessed, and is all that a viewer needs."""
    record, names = load(db, id)
    if record.source:
        theirs = select(shelves.c.game).filter_by(player=viewer, shelf=IMPORTED, game=id)
        if not db.scalar(theirs):
            raise no_such_game()
    return for_viewer(record, viewer), names


def for_viewer(game: G, viewer: str | None) -> G:
    """A table's code lets people in, so only those who played there see it."""
    return game if viewer in game.people else game.model_copy(update={"table": None})


def identify(db: Connection, found: Sequence[Summary]) -> Names:
    """Look up the people of these games, and name each by the id that they now go by."""
    rows = db.execute(_PLAYERS, {"ids": list({id for game in found for id in game.people})}).all()
    if accounts := {row.id: row.merged_into for row in rows if row.merged_into}:
        for game in found:
            follow_merges(game, accounts)
    return {row.merged_into or row.id: row.name for row in rows}


def names_of(db: Connection, ids: Iterable[str]) -> Names:
    return {row.id: row.name for row in db.execute(_PLAYERS, {"ids": list(ids)})}


def page(
    db: Connection,
    player: str,
    on: Collection[str] = (),
    *,
    before: Place | None = None,
    since: float | None = None,
    length: int = 20,
) -> Page:
    """The newest of a player's games that are on all of these shelves."""
    query = select(shelves.c.at, shelves.c.game).where(shelves.c.player == player)
    if before:
        query = query.where(tuple_(shelves.c.at, shelves.c.game) < tuple_(*before))
    if since is not None:
        query = query.where(shelves.c.at >= since)
    common = intersect(*(query.where(shelves.c.shelf == shelf) for shelf in on or [ALL]))
    newest = common.order_by(desc("at"), desc("game")).limit(length + 1)
    places = [Place(*row) for row in db.execute(newest)]

    ids = [place.game for place in places[:length]]
    texts = dict(db.execute(_SUMMARIES, {"ids": ids}).all())
    found = [Summary.model_validate_json(texts[id]) for id in ids if id in texts]
    return Page(found, identify(db, found), places[length - 1] if len(places) > length else None)
