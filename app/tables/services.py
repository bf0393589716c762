"""What the rooms of one process share."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlalchemy.exc import DataError, IntegrityError

from app.bots.pool import Bots
from app.db import presence
from app.db.bulk import Gathered
from app.db.database import Database, cause_of
from app.db.log import LogWriter, entries_after
from app.db.notify import Notifier
from app.players import identity
from app.tasks import Debounced, Tasks

T = TypeVar("T")
logger = logging.getLogger("euchre")


class Services:
    def __init__(self, database: Database, bots: Bots, release: str) -> None:
        self.database, self.bots, self.release = database, bots, release
        self.process = secrets.token_hex(6)
        self.started_at = time.time()
        self.tasks = Tasks()
        self.log = LogWriter(database, self.tasks)
        self.news = Gathered(database, self.tasks, entries_after)
        self.sessions = Gathered(database, self.tasks, identity.authenticate)
        self.notifier = Notifier(database, self.tasks, self.process)
        self.paused = False
        self.pauses = 0
        self._watch = ThreadPoolExecutor(1, "watch")
        self._wrote_at = 0.0
        self.on_pause: list[Callable[[], None]] = []
        self.on_listing: list[Callable[[], None]] = []  # The lobby may have changed.
        self._here: set[presence.Seen] = set()
        self._unwritten: set[presence.Seen] = set()
        self.heartbeat_soon = Debounced(self.tasks, self._heartbeat, rest=0.05)

    def pause(self, error: Exception) -> None:
        """The database has failed us. `Rooms` resumes play when it answers again."""
        if isinstance(error, IntegrityError | DataError):
            # The database is well and one table's write is at fault, so the others play on.
            logger.error("The database refused a write", exc_info=error)
            raise error
        if not self.paused:
            logger.warning("The database is away, so play is paused: %s", cause_of(error))
            self.paused = True
            self.pauses += 1
            for listener in self.on_pause:
                listener()

    async def watch(self, look: Callable[[], T], patience: float) -> T:
        """Look at the database on a thread apart, where no queue can pass for an outage."""
        job = self._watch.submit(look)
        waiting = asyncio.wrap_future(job)
        try:
            await asyncio.wait([waiting], timeout=patience)
        finally:
            waiting.cancel()
        if not job.done():  # Ask the job: a busy loop may hear of the time before the answer.
            raise TimeoutError(f"no answer in {patience} s")
        return job.result()

    def probe(self) -> None:
        """Fail unless the database answers, and takes writes or has just taken one."""
        with self.database.reader.connect() as db:
            db.exec_driver_sql("SELECT 1")
        if self.paused or time.monotonic() > self._wrote_at + 2:
            with self.database.writer.begin() as db:
                presence.probe(db, self.process)
            self._wrote_at = time.monotonic()

    def listing_changed(self) -> None:
        self.notifier.send("lobby:")
        self.review_listing()

    def review_listing(self) -> None:
        for listener in self.on_listing:
            listener()

    def set_present(self, code: str, player: str, *, present: bool) -> None:
        (self._here.add if present else self._here.discard)((code, player))
        self._unwritten.add((code, player))
        self.heartbeat_soon()

    async def _heartbeat(self) -> None:
        changed, self._unwritten = self._unwritten, set()
        try:
            await self.database.write(presence.renew, self.process, set(self._here), changed)
        except Exception as error:
            self._unwritten |= changed
            self.pause(error)
            raise
        self._wrote_at = time.monotonic()
        for code, _ in changed:
            self.notifier.send(f"presence:{code}")
