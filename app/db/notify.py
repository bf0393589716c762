"""Hints between processes, by PostgreSQL's NOTIFY. A poll covers any that are lost."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection, bindparam, func, select
from sqlalchemy.exc import SQLAlchemyError

from app.db.bulk import batches
from app.db.database import POSTGRESQL_TIMEOUTS, Database
from app.tasks import Debounced, Tasks

CHANNEL = "euchre"
PER_PAYLOAD = 300  # A payload holds 8,000 bytes.
_NOTIFY = select(func.pg_notify(CHANNEL, bindparam("payload")))
logger = logging.getLogger("euchre")


class Notifier:
    def __init__(self, database: Database, tasks: Tasks, process: str) -> None:
        self._database, self._process = database, process
        self._unsent: set[str] = set()
        self._flush_soon = Debounced(tasks, self._flush, rest=0.004)
        self._stopped = threading.Event()

    def send(self, topic: str) -> None:
        """Call this after the commit. Inside it, NOTIFY takes a lock that ends group commit."""
        if not self._database.file:
            self._unsent.add(topic)
            self._flush_soon()

    def listen(self, hear: Callable[[list[str]], None], reconnected: Callable[[], None]) -> None:
        if not self._database.file:
            loop = asyncio.get_running_loop()
            args = (loop, hear, reconnected)
            threading.Thread(target=self._listen, args=args, name="listen", daemon=True).start()

    def close(self) -> None:
        self._stopped.set()

    async def _flush(self) -> None:
        topics, self._unsent = self._unsent, set()
        with suppress(SQLAlchemyError):  # The others' polls will find what these were about.
            await self._database.read(self._notify, topics)

    def _notify(self, db: Connection, topics: set[str]) -> None:
        for some in batches(topics, PER_PAYLOAD):
            db.execute(_NOTIFY, {"payload": " ".join([self._process, *some])})

    def _listen(
        self,
        loop: asyncio.AbstractEventLoop,
        hear: Callable[[list[str]], None],
        reconnected: Callable[[], None],
    ) -> None:
        import psycopg  # A site on SQLite may have no libpq.

        url = self._database.url.set(drivername="postgresql").render_as_string(hide_password=False)
        dsn = psycopg.conninfo.make_conninfo(url, **POSTGRESQL_TIMEOUTS)
        while not self._stopped.is_set():
            try:
                with psycopg.connect(dsn, autocommit=True) as connection:
                    connection.execute(f"LISTEN {CHANNEL}")
                    loop.call_soon_threadsafe(reconnected)
                    while not self._stopped.is_set():
                        for notice in connection.notifies(timeout=0.5):
                            sender, *topics = notice.payload.split(" ")
                            if sender != self._process and not self._stopped.is_set():
                                loop.call_soon_threadsafe(hear, topics)
            except psycopg.Error as error:
                logger.debug("Not listening to other processes: %s", error)
                # If the database restarted, an idle pool would learn it by failing a request.
                self._database.reader.dispose()
                self._database.writer.dispose()
                self._stopped.wait(1)
