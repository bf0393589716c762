"""Muting, blocking and reporting."""

import time
from collections.abc import Collection
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, delete, insert, select
from typing_extensions import TypedDict

from app.db.database import upsert
from app.db.schema import chat, players, relations, reports
from app.players import identity
from app.refusal import Refusal, forbidden

Kind: TypeAlias = Literal["mute", "block"]  # A block mutes too.


class Relation(TypedDict):
    id: str
    name: str
    kind: Kind


class Report(NamedTuple):
    at: float
    reporter: str
    player: str
    name: str
    banned: bool
    reason: str
    said: str


def relate(db: Connection, player: str, other: str, kind: Kind | None) -> None:
    current = _somebody_else(db, player, other)
    mine = delete(relations).where(relations.c.player == player)
    db.execute(mine.where(relations.c.other.in_((other, current))))
    if kind:
        _add_relation(db, player, current, kind)
    identity.change(db, player)


def _add_relation(db: Connection, player: str, other: str, kind: Kind) -> None:
    """Where there is one already, a block wins over a mute."""
    new = upsert(db.dialect, relations).values(player=player, other=other, kind=kind)
    is_mute = relations.c.kind == "mute"
    db.execute(
        new.on_conflict_do_update(
            index_elements=["player", "other"], set_={"kind": kind}, where=is_mute
        )
    )


def relations_of(db: Connection, player: str) -> list[Relation]:
    query = (
        select(players.c.id, players.c.name, relations.c.kind)
        .join(players, players.c.id == relations.c.other)
        .where(relations.c.player == player)
        .order_by(players.c.name)
    )
    return [Relation(id=row.id, name=row.name, kind=row.kind) for row in db.execute(query)]


def inherit(db: Connection, guest: str, account: str) -> None:
    """Mutes and blocks, by a guest and of them, follow the guest into an account."""
    theirs = (relations.c.player == guest) | (relations.c.other == guest)
    for row in db.execute(delete(relations).where(theirs).returning(relations)).all():
        player, other = (account if id == guest else id for id in (row.player, row.other))
        if player != other:
            _add_relation(db, player, other, row.kind)


def avoided_by(db: Connection, party: Collection[str]) -> set[str]:
    """Everyone who has blocked one of these players, or been blocked by one."""
    blocks = relations.c.kind == "block"
    blocked = select(relations.c.other).where(blocks, relations.c.player.in_(party))
    blocking = select(relations.c.player).where(blocks, relations.c.other.in_(party))
    return set(db.scalars(blocked.union(blocking)))


def deaf_to(db: Connection, speakers: Collection[str]) -> set[tuple[str, str]]:
    """Each pair of a listener and one of these speakers whom they have muted."""
    query = select(relations.c.player, relations.c.other).where(relations.c.other.in_(speakers))
    return {(row.player, row.other) for row in db.execute(query)}


def report(db: Connection, reporter: str, player: str, reason: str, table: str | None) -> None:
    player = _somebody_else(db, reporter, player)
    lines = select(chat.c.text).where(chat.c.code == table, chat.c.player == player)
    said = db.scalars(lines.order_by(chat.c.id.desc()).limit(10)).all()
    row = {"reporter": reporter, "player": player, "reason": reason, "at": time.time()}
    db.execute(insert(reports), row | {"said": "\n".join(reversed(said))})


def latest_reports(db: Connection, count: int) -> list[Report]:
    r, p = reports.c, players.c
    query = select(r.at, r.reporter, r.player, p.name, p.banned, r.reason, r.said)
    query = query.join(players, p.id == r.player).order_by(r.id.desc()).limit(count)
    return [Report(*row) for row in db.execute(query)]


def _somebody_else(db: Connection, player: str, other: str) -> str:
    """The id that the other now goes by."""
    current = identity.current_ids(db, [other]).get(other)
    if current is None:
        raise Refusal("not_found", "There is no such player.")
    if current == player:
        raise forbidden("That is you.")
    return current
