"""The connection to SQLite or PostgreSQL, and the threads that keep it off the event loop."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import (
    URL,
    Connection,
    Dialect,
    Engine,
    PoolProxiedConnection,
    Table,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from app.db.threads import Threads

P = ParamSpec("P")
T = TypeVar("T")

READERS = 4
# A frozen process or a lost network holds nobody up for longer than these.
POSTGRESQL_TIMEOUTS: dict[str, Any] = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "application_name": "euchre",  # By which the others know a frozen process's connections.
    "options": "-c lock_timeout=5s -c idle_in_transaction_session_timeout=3s",
}


class Database:
    def __init__(self, url: str) -> None:
        self.url = make_url(url)
        self.file = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        # SQLite takes one writer at a time, and queueing here is fairer than its own retries.
        writers = 1 if self.file else 4
        self.reader = _engine(self.url, READERS, isolation_level="AUTOCOMMIT")
        self.writer = _engine(self.url, writers)
        if self.file:
            # Taking the lock first means that what a transaction has read is still true.
            event.listen(self.writer, "begin", lambda db: db.exec_driver_sql("BEGIN IMMEDIATE"))
        self._direct: PoolProxiedConnection | None = None
        self._reading = Threads(READERS, "read")
        self._writing = Threads(writers, "write")

    @property
    def whereabouts(self) -> str:
        """Where the data is, with no password."""
        return str(self.file.resolve()) if self.file else self.url.set(query={}).render_as_string()

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def run() -> T:
            with self.reader.connect() as db:
                return query(db, *args, **kwargs)

        return await self._reading.run(run)

    async def write(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function in one transaction, and return once that is on disk."""

        def run() -> T:
            with self.writer.begin() as db:
                return change(db, *args, **kwargs)

        return await self._writing.run(run)

    async def write_directly(self, sql: str, values: tuple[object, ...]) -> list[tuple[Any, ...]]:
        """Run one statement as a transaction of its own, for one caller at a time.

        It goes straight to the driver on a connection that is kept, and raises the driver's errors.
        That halves the cost of a small commit.
        """

        def run() -> list[tuple[Any, ...]]:
            if (direct := self._direct) is None:
                direct = self._direct = self.reader.raw_connection()
                direct.detach()
            try:
                return list(cast(Any, direct.dbapi_connection).execute(sql, values).fetchall())
            except Exception:
                self._direct = None
                direct.invalidate()
                raise

        return await self._writing.run(run)

    def close(self) -> None:
        for threads in (self._reading, self._writing):
            threads.close()
        self._direct = None
        self.reader.dispose()
        self.writer.dispose()


def cause_of(error: Exception) -> str:
    """A database's error on one line, without the statement."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return " ".join(str(cause).split())


def upsert(dialect: Dialect, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes ON CONFLICT, which both databases spell alike."""
    return sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)


def _engine(url: URL, connections: int, **options: str) -> Engine:
    on_sqlite = url.drivername == "sqlite"
    engine = create_engine(
        url,
        pool_size=connections,
        hide_parameters=True,  # Or an error would log a deck.
        connect_args={"isolation_level": None, "timeout": 10} if on_sqlite else POSTGRESQL_TIMEOUTS,
        **options,
    )
    if on_sqlite:
        event.listen(engine, "connect", _make_durable)
    return engine


def _make_durable(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA synchronous=FULL")
