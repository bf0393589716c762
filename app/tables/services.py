"""What the rooms of one process share."""

import logging
import secrets
import time
from collections.abc import Callable

from sqlalchemy.exc import DBAPIError

from app.bots.pool import Bots
from app.db import presence
from app.db.database import Database
from app.db.log import LogWriter
from app.db.notify import Notifier
from app.tasks import Debounced, Tasks

logger = logging.getLogger("euchre")


class Services:
    def __init__(self, database: Database, bots: Bots, release: str) -> None:
        self.database, self.bots, self.release = database, bots, release
        self.process = secrets.token_hex(6)
        self.started_at = time.time()
        self.tasks = Tasks()
        self.log = LogWriter(database, self.tasks)
        self.notifier = Notifier(database, self.tasks, self.process)
        self.paused = False
        self.on_pause: list[Callable[[], None]] = []
        self.on_listing: list[Callable[[], None]] = []  # The lobby may have changed.
        self._here: set[presence.Seen] = set()
        self._unwritten: set[presence.Seen] = set()
        self.heartbeat_soon = Debounced(self.tasks, self._heartbeat, rest=0.05)

    def pause(self, error: Exception) -> None:
        """The database has failed us. `Rooms` resumes play when it answers again."""
        if not self.paused:
            cause = error.orig if isinstance(error, DBAPIError) else error
            logger.warning("The database is away, so play is paused: %r", cause)
            self.paused = True
            for listener in self.on_pause:
                listener()

    def listing_changed(self) -> None:
        self.notifier.send("lobby:")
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
        for code, _ in changed:
            self.notifier.send(f"presence:{code}")
