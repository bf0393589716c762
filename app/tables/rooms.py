"""The rooms that this process has open, kept in step with what other processes do."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from app.db import presence
from app.players import identity
from app.refusal import Refusal, banned
from app.tables.room import Room, restart_clock
from app.tables.services import Services

POLL = 1.5  # Seconds. The longest that a lost hint can delay a table.
PATIENCE = 5  # Seconds that a poll may take before the database counts as away.
CLOCK_SLACK = 30  # For slow commits, and for machines whose clocks differ a little.
logger = logging.getLogger("euchre")


class Rooms:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.open_rooms: dict[str, Room] = {}
        self._noticed: set[tuple[str, float]] = set()
        self._polled_at = time.time()
        services.on_pause.append(self._refresh_all)

    def start(self) -> None:
        spawn = self.services.tasks.spawn
        self.services.notifier.listen(self._hear, reconnected=lambda: spawn(self.poll()))
        spawn(self._keep_polling())

    @asynccontextmanager
    async def visit(self, code: str) -> AsyncIterator[Room]:
        """A table's room, up to date. It stays in memory only while somebody is using it."""
        room = self.open_rooms.get(code) or Room(code, self.services)
        self.open_rooms[code] = room
        room.users += 1
        try:
            await room.open()
            yield room
        finally:
            room.users -= 1
            if not room.users:
                del self.open_rooms[code]
                room.timekeeper.stop()

    async def player_changed(self, player: str) -> None:
        """After a change of name, sessions, mutes or standing: tell every table, everywhere."""
        self.services.notifier.send(f"player:{player}")
        await self._recheck(player)

    async def poll(self) -> None:
        """Find what the hints missed. This is also how an outage, and its end, are noticed."""
        services, began, was_paused = self.services, time.time(), self.services.paused
        try:
            heads, changed = await services.watch(partial(self._look, paused=was_paused), PATIENCE)
            for player in {player for player, _ in changed - self._noticed}:
                await self._recheck(player)
        except (SQLAlchemyError, TimeoutError) as error:
            services.pause(error)
            return
        self._noticed, self._polled_at = changed, began
        if was_paused and services.paused:
            self._resume()
        for code, head in heads.items():
            if room := self._in_use(code):
                if head.seq > room.seq:
                    services.tasks.spawn(room.open())
                if (head.chat, head.elsewhere) != (room.conversation.newest, room.elsewhere):
                    services.tasks.spawn(room.look_around())

    def _look(self, *, paused: bool) -> tuple[dict[str, presence.Head], set[tuple[str, float]]]:
        with self.services.database.reader.connect() as db:
            if paused:
                presence.evict_the_frozen(db)
                self.services.probe()
            changed = identity.changed_since(db, self._polled_at - CLOCK_SLACK)
            return presence.heads(db, self.services.process), changed

    async def _keep_polling(self) -> None:
        while True:
            await asyncio.sleep(POLL)
            self.services.review_listing()
            if self.open_rooms or self.services.paused:
                self.services.heartbeat_soon()
                await self.poll()
            else:
                self._polled_at = time.time()

    def _in_use(self, code: str) -> Room | None:
        room = self.open_rooms.get(code)
        return room if room and room.loaded else None

    def _loaded(self) -> list[Room]:
        return [room for room in self.open_rooms.values() if room.loaded]

    def _hear(self, topics: list[str]) -> None:
        for topic in topics:
            kind, _, subject = topic.partition(":")
            if kind == "lobby":
                self.services.review_listing()
            elif kind == "player":
                self.services.tasks.spawn(self._recheck(subject))
            elif room := self._in_use(subject):
                self.services.tasks.spawn(room.open() if kind == "log" else room.look_around())

    async def _recheck(self, player: str) -> None:
        for room in [room for room in self._loaded() if player in room.people]:
            for viewer in [v for v in room.audience.viewers if v.player == player]:
                now = await self.services.sessions.get(viewer.token)
                if now is None:
                    viewer.line.turn_away(Refusal("signed_out", "You have been signed out."))
                elif now.banned:
                    viewer.line.turn_away(banned())
            await room.look_around()

    def _refresh_all(self) -> None:
        for room in self._loaded():
            room.refresh()

    def _resume(self) -> None:
        logger.warning("The database is back, and play resumes.")
        self.services.paused = False
        for room in self._loaded():
            room.away = dict.fromkeys(room.away, time.time())  # Nobody could come back until now.
            self.services.tasks.spawn(self._resume_room(room))

    async def _resume_room(self, room: Room) -> None:
        await room.submit(restart_clock)  # This catches up too.
        for viewer, move in list(room.held.items()):
            # It may have been committed just before the outage, or be too late now.
            with suppress(Refusal, SQLAlchemyError):
                await room.submit(move)
            if not self.services.paused:
                room.held.pop(viewer, None)
        room.refresh()
