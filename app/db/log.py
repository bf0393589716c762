"""The tables' logs. One writer, which knows nothing of games, gathers appends into one commit."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from app.db.database import Database
from app.db.schema import log, tables
from app.tasks import Tasks

SPACING = 0.01  # Seconds between commits while many tables are busy: a commit costs ten moves.
BATCH = 500


class Append(NamedTuple):
    code: str
    seq: int
    entry: str
    further: Callable[[Connection], None] | None  # Runs in the same transaction, if this one wins.
    won: asyncio.Future[bool]


class LogWriter:
    def __init__(self, database: Database, tasks: Tasks) -> None:
        self._database, self._tasks = database, tasks
        self._waiting: list[Append] = []
        self._writing = False
        self.appends = self.commits = 0

    def append(
        self, code: str, seq: int, entry: str, further: Callable[[Connection], None] | None = None
    ) -> asyncio.Future[bool]:
        """Resolves once the entry is on disk, or to False if another took that place in the log."""
        won = asyncio.get_running_loop().create_future()
        self._waiting.append(Append(code, seq, entry, further, won))
        if not self._writing:
            self._writing = True
            self._tasks.spawn(self._drain())
        return won

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:BATCH], self._waiting[BATCH:]
            began = time.monotonic()
            await self._commit(batch)
            if len(batch) + len(self._waiting) > 1:
                await asyncio.sleep(began + SPACING - time.monotonic())
        self._writing = False

    async def _commit(self, batch: list[Append]) -> None:
        try:
            outcomes = await self._database.write(_insert, batch)
        except Exception as error:
            if len(batch) > 1:  # One table's trouble is not the others'.
                await asyncio.gather(*(self._commit([append]) for append in batch))
            elif not batch[0].won.done():
                batch[0].won.set_exception(error)
            return
        self.commits += 1
        self.appends += sum(outcomes)
        for append, won in zip(batch, outcomes, strict=True):
            if not append.won.done():
                append.won.set_result(won)


def _insert(db: Connection, batch: list[Append]) -> list[bool]:
    batch.sort(key=lambda append: append[:2])  # Every process locks in this order: no deadlock.
    # Plain SQL, since SQLAlchemy takes longer to build this statement than SQLite does to run it.
    rows = ", ".join(["(?, ?, ?)" if db.dialect.name == "sqlite" else "(%s, %s, %s)"] * len(batch))
    result = db.exec_driver_sql(
        f"INSERT INTO log VALUES {rows} ON CONFLICT DO NOTHING RETURNING code, seq",
        tuple([value for append in batch for value in append[:3]]),
    )
    inserted = dict.fromkeys(map(tuple, result.all()), True)
    outcomes = [inserted.pop(append[:2], False) for append in batch]
    for append, won in zip(batch, outcomes, strict=True):
        if won and append.further:
            append.further(db)
    return outcomes


_ENTRIES = select(log.c.seq, log.c.entry).where(log.c.code == bindparam("code")).order_by(log.c.seq)
_AFTER = _ENTRIES.where(log.c.seq > bindparam("seq"))
_LOAD_FROM = select(tables.c.load_from).where(tables.c.code == bindparam("code"))
_LATEST = _ENTRIES.where(log.c.seq >= _LOAD_FROM.scalar_subquery())


def entries_after(db: Connection, code: str, seq: int) -> list[tuple[int, str]]:
    return [(seq, entry) for seq, entry in db.execute(_AFTER, {"code": code, "seq": seq})]


def latest_entries(db: Connection, code: str) -> list[tuple[int, str]]:
    """From the latest self-contained entry on, so that an old table opens as fast as a new one."""
    return [(seq, entry) for seq, entry in db.execute(_LATEST, {"code": code})]
