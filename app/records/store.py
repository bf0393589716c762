"""Writing games to the database, with the shelves and totals that make reading them quick."""

import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from app.db.bulk import insert_rows
from app.db.record_schema import COUNTS, company, games, grades, reviews, shelves, totals
from app.db.schema import players
from app.records.record import Record, Summary, as_known, final_deals, follow_merges
from app.records.stored import Stored
from app.records.tally import company_of, result_for, tally
from app.rules.deal import Deal

ALL = ""  # The shelf that has every one of a player's games.
PUBLIC = "public"
IMPORTED = "result:imported"

_INSERT_GAME = insert(games)


def save_game(db: Connection, record: Record, deals: Sequence[Deal]) -> None:
    """Store a game that was played here. `deals` holds the last state of each of its deals."""
    db.execute(_INSERT_GAME, Stored.of(record)._asdict())
    _file(db, record, deals)


def save_imports(db: Connection, owner: str, imports: Sequence[Stored]) -> None:
    """Store imported games, which are on their owner's shelves alone and in nobody's totals."""
    db.execute(_INSERT_GAME, [game._asdict() for game in imports])
    now = time.time()
    rows = [
        # A match's games are a moment apart, to keep their order.
        {"player": owner, "shelf": shelf, "at": now + index / 1e6, "game": game.id}
        for index, game in enumerate(imports)
        for shelf in (ALL, IMPORTED)
    ]
    insert_rows(db, shelves, rows)


def delete_imports(db: Connection, owner: str, only: str | None = None) -> int:
    """Delete a player's imports, or one of them, and say how many went."""
    mine = shelves.c.player == owner
    imports = select(shelves.c.game).where(mine, shelves.c.shelf == IMPORTED)
    if only:
        imports = imports.where(shelves.c.game == only)
    db.execute(delete(reviews).where(reviews.c.game.in_(imports)))
    deleted = db.execute(delete(games).where(games.c.id.in_(imports))).rowcount
    both = shelves.c.shelf.in_((ALL, IMPORTED))
    db.execute(delete(shelves).where(mine, both, shelves.c.game.in_(imports.correlate(None))))
    return deleted


def shelf_rows(game: Summary) -> list[dict[str, Any]]:
    at = game.finished_at.timestamp()
    return [
        {"player": player, "shelf": shelf, "at": at, "game": game.id}
        for player, seat in sorted(game.people.items())
        for shelf in (
            ALL,
            f"result:{result_for(game, seat)}",
            *([f"table:{game.table}"] if game.table else ()),
            *([PUBLIC] if game.public else ()),
            *(f"{role}:{other}" for role, other in company_of(game, player, seat)),
        )
    ]


def _file(db: Connection, record: Record, deals: Sequence[Deal], sign: int = 1) -> None:
    """Put a game on its players' shelves and in their totals, or with a sign of -1 take it out."""
    if not record.people:
        return
    if sign > 0:
        insert_rows(db, shelves, shelf_rows(record))
    else:
        for row in shelf_rows(record):
            db.execute(delete(shelves).filter_by(**row))
    with_bots = record.with_bots
    sums: list[dict[str, Any]] = []
    pairs: list[dict[str, Any]] = []
    # Every transaction takes these rows in the same order, so that none can deadlock.
    for player, counts in sorted(tally(record, deals).items()):
        key = {"player": player, "with_bots": with_bots}
        sums.append(key | {count: sign * counts.get(count, 0) for count in COUNTS})
        outcome = {"games": sign * counts["games"], "wins": sign * counts["wins"]}
        for role, other in sorted(company_of(record, player, record.people[player])):
            pairs.append({**key, "role": role, "other": other, **outcome})
    _add(db, totals, sums)
    _add(db, company, pairs)


def _add(db: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    insert_rows(db, table, rows, _adding(table))


@cache
def _adding(table: Table) -> str:
    """Has an INSERT add its counts to those of a row that is already there."""
    key = table.primary_key.columns.keys()
    sums = (f"{c.name} = {c} + excluded.{c.name}" for c in table.c if not c.primary_key)
    return f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {', '.join(sums)}"


def merge_player(db: Connection, guest: str, account: str) -> None:
    """Give an account all that a guest had. Records keep the guest's id, and readers follow it."""
    shared = select(shelves.c.game).where(shelves.c.shelf == ALL)
    shared_ids = shared.where(shelves.c.player == guest).intersect(
        shared.where(shelves.c.player == account)
    )
    earlier = select(players.c.id, players.c.merged_into).where(players.c.id != guest)
    # A game that both sat in must count once, so it is taken out and filed afresh.
    for row in db.execute(select(games).where(games.c.id.in_(shared_ids))).all():
        record = Stored(*row).record()
        merges = earlier.where(players.c.id.in_(record.people), players.c.merged_into.is_not(None))
        follow_merges(record, dict(db.execute(merges).all()))
        deals = final_deals(record)
        _file(db, record, deals, -1)
        follow_merges(record, {guest: account})
        _file(db, record, deals)

    others = select(company.c.other).where(company.c.player == guest).correlate(None)
    for role in ("partner", "opponent"):
        theirs = update(shelves).where(shelves.c.player.in_(others))
        db.execute(theirs.filter_by(shelf=f"{role}:{guest}").values(shelf=f"{role}:{account}"))
        pairs = company.c.player.in_(others) & (company.c.role == role) & (company.c.other == guest)
        _move(db, company, pairs, other=account)
    db.execute(update(shelves).filter_by(player=guest).values(player=account))
    for table in (totals, company):
        _move(db, table, table.c.player == guest, player=account)
    db.execute(delete(company).filter_by(player=account, other=account))

    graded = select(grades.c.game).where(grades.c.player == account).correlate(None)
    db.execute(delete(grades).where(grades.c.player == guest, grades.c.game.in_(graded)))
    db.execute(update(grades).filter_by(player=guest).values(player=account))


def _move(db: Connection, table: Table, which: ColumnElement[bool], **to: str) -> None:
    """Add some rows' counts to those under another key."""
    rows = db.execute(delete(table).where(which).returning(table)).mappings().all()
    _add(db, table, [{**row, **to} for row in rows])


def forget_player(db: Connection, player: str) -> None:
    """Delete a player's imports, history and totals. The others keep the games that they shared."""
    delete_imports(db, player)
    for table in (shelves, totals, company, grades):
        db.execute(delete(table).filter_by(player=player))


def games_of(db: Connection, player: str) -> Sequence[str]:
    """The ids of all a player's games and imports, oldest first."""
    mine = select(shelves.c.game).filter_by(player=player, shelf=ALL)
    return db.scalars(mine.order_by(shelves.c.at)).all()


def known_records(db: Connection, ids: Sequence[str]) -> list[dict[str, Any]]:
    """For "download my data": these games as JSON values, in this order."""
    rows = {row.id: row for row in db.execute(select(games).where(games.c.id.in_(ids)))}
    return [as_known(Stored(*rows[id]).record()) for id in ids if id in rows]
