"""Who is connected to which table, on which process. It expires, and so heals after a crash."""

import time
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, text, update

from app.db.bulk import batches, insert_rows, packed, unpack, with_values
from app.db.schema import chat, log, presence, processes

EXPIRY = 8  # Seconds without a heartbeat before a process's people count as away.
Seen = tuple[str, str]  # A table's code and a player, who is "" if they are watching unnamed.


class Head(NamedTuple):
    """The newest things that the database holds about a table."""

    seq: int
    chat: int | None
    elsewhere: set[str]


_LEAVE = "DELETE FROM presence WHERE (process, code, player) IN (SELECT * FROM ({}) AS gone)"


def renew(db: Connection, process: str, here: set[Seen], changed: set[Seen]) -> None:
    """Send this process's heartbeat, and write the rows that have changed."""
    beat = {"expires_at": time.time() + EXPIRY}
    if not db.execute(update(processes).where(processes.c.id == process), beat).rowcount:
        db.execute(insert(processes), beat | {"id": process})
        changed = changed | here  # It is new, or was silent for so long that its rows were swept.
    for gone in batches([(process, *pair) for pair in changed - here]):
        db.exec_driver_sql(*with_values(db.dialect, _LEAVE, gone))
    arrived = [{"process": process, "code": code, "player": who} for code, who in changed & here]
    insert_rows(db, presence, arrived, "ON CONFLICT DO NOTHING")


def probe(db: Connection, process: str) -> None:
    """A write that leaves nothing behind, to learn whether the database takes writes."""
    db.execute(insert(processes), {"id": f"{process} probe", "expires_at": 0})
    withdraw(db, f"{process} probe")


def withdraw(db: Connection, process: str) -> None:
    db.execute(delete(presence).where(presence.c.process == process))
    db.execute(delete(processes).where(processes.c.id == process))


def forget_the_dead(db: Connection) -> None:
    long_silent = processes.c.expires_at < time.time() - 60
    dead = select(processes.c.id).where(long_silent).with_for_update(skip_locked=True)
    for process in db.scalars(dead).all():
        withdraw(db, process)


_EVICT = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name = 'euchre'
    AND state = 'active' AND wait_event = 'ClientRead' AND state_change < now() - interval '3 s'
""")


def evict_the_frozen(db: Connection) -> None:
    """Free the locks of a process that froze part-way through sending a run of statements.

    PostgreSQL counts that as busy and not as idle, so none of its timeouts applies.
    """
    if db.dialect.name == "postgresql":
        db.execute(_EVICT)


_OTHERS = select(processes.c.id).where(
    processes.c.id != bindparam("process"), processes.c.expires_at > bindparam("now")
)
_ELSEWHERE = select(presence.c.code, presence.c.player).where(presence.c.process.in_(_OTHERS))
_ELSEWHERE_AT = _ELSEWHERE.where(presence.c.code == bindparam("code"))
_MINE = (
    select(presence.c.code).where(presence.c.process == bindparam("process")).distinct().subquery()
)
_ELSEWHERE_AT_MINE = packed(_ELSEWHERE.where(presence.c.code.in_(select(_MINE))))
_SEQ, _CHAT = (
    select(func.coalesce(func.max(newest), 0))
    .where(newest.table.c.code == _MINE.c.code)
    .scalar_subquery()
    for newest in (log.c.seq, chat.c.id)
)
_HEADS = packed(select(_MINE.c.code, _SEQ.label("seq"), _CHAT.label("chat")))


def elsewhere(db: Connection, process: str, code: str) -> set[str]:
    """Who is at this table by way of another process."""
    rows = db.execute(_ELSEWHERE_AT, {"process": process, "code": code, "now": time.time()})
    return {row.player for row in rows}


def heads(db: Connection, process: str) -> dict[str, Head]:
    """The head of every table that has a socket on this process."""
    others: defaultdict[str, set[str]] = defaultdict(set)
    seen = db.scalar(_ELSEWHERE_AT_MINE, {"process": process, "now": time.time()})
    for code, player in unpack(seen, 2):
        others[code].add(player)
    rows = unpack(db.scalar(_HEADS, {"process": process}), 3)
    return {code: Head(int(seq), int(said) or None, others[code]) for code, seq, said in rows}
