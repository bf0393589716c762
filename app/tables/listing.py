"""The row that sums a table up, for the lobby, the home page, quick match and the sweep."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, delete, insert, select, tuple_, update

from app.db.schema import members, tables
from app.players import identity
from app.rules.house import Rules, describe, preset_of
from app.rules.scoring import Score
from app.tables.messages import Listing
from app.tables.setup import Place, Status
from app.tables.state import Table
from app.tables.views import seat_view

MINUTE, DAY = 60, 24 * 3600
PAGE = 50
Cursor = tuple[int, float]


@dataclass(slots=True)
class Summary:
    name: str
    status: Status
    public: bool
    quick: bool
    rated: bool
    rules: Rules
    seats: tuple[Place | None, ...]
    score: Score | None
    joinable: bool
    closed: bool


_SUMMARY = TypeAdapter(Summary)
read_summary = _SUMMARY.validate_json


def lifetime(table: Table) -> float | None:
    """How long a table may go unvisited before it is cleared away. None is for ever."""
    if table.closed or table.setup.practice:
        return DAY
    if table.setup.public:
        return MINUTE if table.setup.quick and table.status == "waiting" else 10 * MINUTE
    return None if table.match else 30 * DAY


def row(table: Table, now: float) -> dict[str, object]:
    setup, match = table.setup, table.playing
    rated = bool(match and match.start.rated)
    free = setup.bot_seats() or setup.empty_seats()
    listed = setup.public and bool(setup.holders()) and not (setup.locked or table.closed)
    summary = Summary(
        name=setup.name,
        status=table.status,
        public=setup.public,
        quick=setup.quick,
        rated=rated,
        rules=setup.rules,
        seats=setup.seats,
        score=match.game.score if match else None,
        joinable=bool(free) and not rated,
        closed=table.closed,
    )
    seeking = setup.quick and summary.joinable and table.status != "finished" and not table.closed
    life = lifetime(table)
    return {
        "listing": _SUMMARY.dump_json(summary).decode(),
        "changed_at": now,
        # Tables that need players come first, then bots' seats to take, then games to watch.
        "lobby_rank": summary.joinable * (1 if match else 2) if listed else None,
        "seeking": preset_of(setup.rules) if seeking else None,
        "sweep_at": life and now + life,
    }


_UPDATE = update(tables).where(tables.c.code == bindparam("table"))
_NO_MEMBERS = delete(members).where(members.c.code == bindparam("code"))
_NEW_MEMBERS = insert(members)


def write(db: Connection, code: str, values: dict[str, object]) -> None:
    db.execute(_UPDATE, values | {"table": code})


def write_members(db: Connection, code: str, table: Table, now: float) -> None:
    setup = table.setup
    holders = setup.holders().values()
    # A finished game against bots is no reason to clutter the home page.
    spent = table.status == "finished" and (setup.quick or not (setup.name or len(holders) > 1))
    keen = None if spent or setup.practice else now
    db.execute(_NO_MEMBERS, {"code": code})
    if holders and not table.closed:
        db.execute(_NEW_MEMBERS, [{"player": p, "code": code, "keen": keen} for p in holders])


def public_tables(db: Connection, after: Cursor | None) -> tuple[list[Listing], Cursor | None]:
    order = (tables.c.lobby_rank, tables.c.opened_at)
    query = select(tables.c.code, tables.c.listing, *order).where(order[0].is_not(None))
    if after:
        query = query.where(tuple_(*order) < after)
    rows = db.execute(query.order_by(*(c.desc() for c in order)).limit(PAGE + 1)).all()
    last = rows[PAGE - 1] if len(rows) > PAGE else None
    shown = _shown(db, {row.code: read_summary(row.listing) for row in rows[:PAGE]})
    return shown, (last.lobby_rank, last.opened_at) if last else None


def tables_of(db: Connection, player: str) -> list[Listing]:
    """This player's tables, those with a game waiting first."""
    shown = _shown(db, summaries_of(db, player))
    return sorted(shown, key=lambda table: table["status"] != "playing")


def summaries_of(db: Connection, player: str) -> dict[str, Summary]:
    """The tables that this player has a reason to go back to, the latest first."""
    query = (
        select(tables.c.code, tables.c.listing)
        .join(members, members.c.code == tables.c.code)
        .where(members.c.player == player, members.c.keen.is_not(None))
        .order_by(members.c.keen.desc())
        .limit(PAGE)
    )
    return {code: read_summary(text) for code, text in db.execute(query).all()}


def codes_of(db: Connection, player: str) -> list[str]:
    """Every table where this player has a seat."""
    return list(db.scalars(select(members.c.code).where(members.c.player == player)))


def summary_of(db: Connection, code: str) -> Summary | None:
    text = db.scalar(select(tables.c.listing).where(tables.c.code == code))
    summary = read_summary(text) if text else None
    return summary if summary and not summary.closed else None


def _shown(db: Connection, summaries: dict[str, Summary]) -> list[Listing]:
    places = [place for summary in summaries.values() for place in summary.seats if place]
    people = identity.look_up(db, {place.holder for place in places if place.holder})
    return [
        Listing(
            code=code,
            name=table.name,
            status=table.status,
            public=table.public,
            quick=table.quick,
            rated=table.rated,
            preset=(preset := preset_of(table.rules)),
            rules=[] if preset else [heading for heading, _ in describe(table.rules)],
            seats=[seat_view(seat, place, people) for seat, place in enumerate(table.seats)],
            score=table.score,
            joinable=table.joinable,
        )
        for code, table in summaries.items()
    ]
