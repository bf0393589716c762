"""Many rows in few steps.

SQLite's driver gives up the GIL for each row that it reads or writes, and then queues for it behind
a busy event loop. And a trip to the database's threads costs more than a small query does.
"""

import asyncio
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, Dialect, Select, Table, Text, func, select

from app.db.database import Database
from app.tasks import Debounced, Tasks

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

BATCH = 500  # Rows in a statement, which keeps within both databases' limits on parameters.


def batches(items: Collection[V], size: int = BATCH) -> Iterator[list[V]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def with_values(
    dialect: Dialect, sql: str, rows: Sequence[Sequence[object]]
) -> tuple[str, tuple[object, ...]]:
    """Plain SQL with a list of rows for its `{}`. SQLAlchemy would compile that anew each time."""
    marks = ", ".join(["?" if dialect.paramstyle == "qmark" else "%s"] * len(rows[0]))
    values = ", ".join([f"({marks})"] * len(rows))
    return sql.format(f"VALUES {values}"), tuple([value for row in rows for value in row])


def insert_rows(
    db: Connection, table: Table, rows: Collection[Mapping[str, object]], on_conflict: str = ""
) -> None:
    names = table.c.keys()
    sql = f"INSERT INTO {table.name} ({', '.join(names)}) {{}} {on_conflict}"
    for batch in batches(rows):
        db.exec_driver_sql(*with_values(db.dialect, sql, list(map(itemgetter(*names), batch))))


def packed(query: Select[*tuple[Any, ...]]) -> Select[str]:
    """A query's rows as one text, in no order. Only its last column may have spaces in it."""
    first, *rest = (column.cast(Text) for column in query.subquery().c)
    line: Any = first
    for column in rest:
        line = line + " " + column
    return select(func.aggregate_strings(line, "\n"))


def unpack(text: str | None, columns: int) -> list[list[str]]:
    return [line.split(" ", columns - 1) for line in text.split("\n")] if text else []


class Gathered(Generic[K, V]):
    """A lookup that asks the database once for all the keys that are waiting."""

    def __init__(
        self,
        database: Database,
        tasks: Tasks,
        query: Callable[[Connection, list[K]], Mapping[K, V]],
    ) -> None:
        self._database, self._tasks, self._query = database, tasks, query
        self._waiting: dict[K, asyncio.Future[V | None]] = {}
        self._read_soon = Debounced(tasks, self._read, rest=0)

    async def get(self, key: K) -> V | None:
        if key not in self._waiting:
            self._waiting[key] = self._tasks.loop.create_future()
            self._read_soon()
        return await asyncio.shield(self._waiting[key])  # Others may be waiting for it too.

    async def _read(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for keys in batches(waiting):
            try:
                found = await self._database.read(self._query, keys)
            except Exception as error:
                for key in keys:
                    waiting[key].set_exception(error)
            else:
                for key in keys:
                    waiting[key].set_result(found.get(key))
