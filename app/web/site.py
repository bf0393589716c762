"""One process of the site: its parts, and their start and end."""

import asyncio
import hashlib
import logging
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from app.bots.pool import Bots
from app.db import presence
from app.db.database import Database
from app.paths import STATIC, TEMPLATES
from app.records.clerk import Clerk
from app.records.reviews import Reviews
from app.refusal import Refusal
from app.settings import Settings
from app.tables.lobby import Lobby
from app.tables.quickmatch import QuickMatch
from app.tables.rooms import Rooms
from app.tables.services import Services
from app.tables.sweep import sweep
from app.web.limits import Limits

SWEEP_EVERY = 60
logger = logging.getLogger("euchre")


def release() -> str:
    """A hash of the pages' files, so that they can be cached for ever and open tabs can reload."""
    digest = hashlib.sha256()
    for path in sorted([*STATIC.rglob("*"), *TEMPLATES.rglob("*")]):
        if path.is_file() and path.suffix != ".ts":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


class Site:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.release = release()
        self.lan_url: str | None = None  # For invites, when the host is at "localhost".
        self.limits = Limits(enabled=settings.rate_limits)
        self.bots = Bots()
        self.services = Services(database, self.bots, self.release)
        self.rooms = Rooms(self.services)
        self.lobby = Lobby(self.services)
        self.quick_match = QuickMatch(self.rooms)
        self.clerk = Clerk()
        self.reviews = Reviews(database, self.services.tasks)
        self.hashing = asyncio.Semaphore(2)  # Each password hash takes 64 MB.

    async def start(self) -> None:
        await self.bots.start()
        self.rooms.start()
        self.services.tasks.spawn(self._keep_house())

    async def stop(self) -> None:
        self.services.notifier.close()
        await self.services.tasks.cancel()
        await asyncio.gather(self.bots.close(), self.clerk.close(), self.reviews.close())
        with suppress(SQLAlchemyError, TimeoutError):  # Then presence just expires.
            async with asyncio.timeout(1):
                await self.database.write(presence.withdraw, self.services.process)

    async def _keep_house(self) -> None:
        # The first wait is long enough for players to return after a restart.
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            try:
                await sweep(self.rooms)
            except (SQLAlchemyError, Refusal) as error:
                logger.info("The sweep will try again: %s", type(error).__name__)
