"""The tables' logs. One writer, which knows nothing of games, gathers appends into one commit."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from app.db.bulk import BATCH, packed, unpack, with_values
from app.db.database import Database
from app.db.schema import log, tables
from app.tasks import Tasks

SPACING = 0.01  # Seconds between commits while many tables are busy: a commit costs ten moves.
LogPlace = tuple[str, int]  # A table's code, and a seq.
_INSERT = "INSERT INTO log {} ON CONFLICT DO NOTHING RETURNING code, seq"
_key = itemgetter(0, 1)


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
        won = self._tasks.loop.create_future()
        self._waiting.append(Append(code, seq, entry, further, won))
        if not self._writing:
            self._writing = True
            self._tasks.spawn(self._drain())
        return won

    async def _drain(self) -> None:
        company = 0  # Even a busy server has a lone append now and then.
        while self._waiting:
            batch, self._waiting = self._waiting[:BATCH], self._waiting[BATCH:]
            began = time.monotonic()
            await self._commit(batch)
            before, company = company, len(batch) + len(self._waiting)
            if max(before, company) > 1:
                await asyncio.sleep(began + SPACING - time.monotonic())
        self._writing = False

    async def _commit(self, batch: list[Append]) -> None:
        batch.sort(key=_key)  # Every process locks in this order, so none can deadlock.
        try:
            if any(append.further for append in batch):
                outcomes = await self._database.write(self._transact, batch)
            else:
                outcomes = _won(batch, await self._database.write_directly(*self._insert(batch)))
        except Exception:  # One table's trouble is not the others', so each tries again alone.
            await asyncio.gather(*map(self._commit_alone, batch))
        else:
            self._tell(batch, outcomes)

    async def _commit_alone(self, append: Append) -> None:
        try:
            self._tell([append], await self._database.write(self._transact, [append]))
        except Exception as error:
            if not append.won.done():
                append.won.set_exception(error)

    def _insert(self, batch: list[Append]) -> tuple[str, tuple[object, ...]]:
        return with_values(self._database.writer.dialect, _INSERT, [each[:3] for each in batch])

    def _transact(self, db: Connection, batch: list[Append]) -> list[bool]:
        outcomes = _won(batch, map(tuple, db.exec_driver_sql(*self._insert(batch)).all()))
        for append, won in zip(batch, outcomes, strict=True):
            if won and append.further:
                append.further(db)
        return outcomes

    def _tell(self, batch: list[Append], outcomes: list[bool]) -> None:
        self.commits += 1
        self.appends += sum(outcomes)
        for append, won in zip(batch, outcomes, strict=True):
            if not append.won.done():
                append.won.set_result(won)


def _won(batch: list[Append], inserted: Iterable[tuple[object, ...]]) -> list[bool]:
    unclaimed = dict.fromkeys(inserted, True)  # Of two appends with one key, the first won.
    return [unclaimed.pop(_key(append), False) for append in batch]


_LOAD_FROM = select(tables.c.load_from).where(tables.c.code == bindparam("code")).scalar_subquery()
_LATEST = packed(
    select(log.c.seq, log.c.entry).where(log.c.code == bindparam("code"), log.c.seq >= _LOAD_FROM)
)
_AFTER = """
    WITH known (code, seq) AS ({})
    SELECT known.code, known.seq, entry
    FROM known JOIN log ON log.code = known.code AND log.seq > known.seq ORDER BY log.seq
"""


def entries_after(db: Connection, places: list[LogPlace]) -> dict[LogPlace, list[str]]:
    """What follows each of these places, where anything does."""
    news = defaultdict(list)
    for code, seq, entry in db.exec_driver_sql(*with_values(db.dialect, _AFTER, places)).all():
        news[code, seq].append(entry)
    return news


def latest_entries(db: Connection, code: str) -> list[tuple[int, str]]:
    """From the latest self-contained entry on, so that an old table opens as fast as a new one."""
    rows = unpack(db.scalar(_LATEST, {"code": code}), 2)
    return sorted([(int(seq), entry) for seq, entry in rows])
