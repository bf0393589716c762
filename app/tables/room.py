"""A table as one process holds it. Every change goes one way: decide, append, commit, then tell."""

import asyncio
import secrets
import time
from collections.abc import Callable
from functools import partial, reduce

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from app.db import log, presence
from app.players import identity
from app.refusal import Refusal
from app.rules.view import seats_affected
from app.tables import listing
from app.tables.audience import Audience, Viewer, admit
from app.tables.chat import Conversation
from app.tables.entries import Entry, Moved, Resumed, Started, decode, encode
from app.tables.playing import Moment
from app.tables.services import Services
from app.tables.settle import settle
from app.tables.state import Table, apply, begin, no_such_table
from app.tables.timekeeper import Timekeeper
from app.tables.views import action_view, scene_view

Decide = Callable[[Table], Entry | None]


def paused() -> Refusal:
    return Refusal("paused", "Play is paused for a moment. Nothing is lost.")


class Room:
    table: Table
    seq: int  # Of the last entry that `table` includes.
    conversation: Conversation
    elsewhere: set[str]  # Who is here by way of another process.
    people: dict[str, identity.Player]

    def __init__(self, code: str, services: Services) -> None:
        self.code, self.services = code, services
        self.audience = Audience()
        self.away: dict[str, float] = {}  # Since when each absent player has been missed.
        self.attended = False  # Whether anyone with a seat is here.
        self.timekeeper = Timekeeper()
        self.held: dict[Viewer, Decide] = {}  # Moves that were made while play was paused.
        self.users = 0
        self.loaded = False
        self._lock = asyncio.Lock()

    async def open(self) -> None:
        """Load the table, or catch up with it."""
        async with self._lock:
            if self.loaded:
                await self._catch_up()
            else:
                await self.services.database.read(self._load)
                self.loaded = True
                self.refresh()
        if self.table.closed:
            raise no_such_table()

    async def enter(self, viewer: Viewer, player: identity.Player | None) -> None:
        waking = not self.attended or self.table.at < self.services.started_at
        if waking and viewer.player in self.table.sitting:
            await self.submit(restart_clock)
        admit(self.table, viewer.player)
        if player:
            self.people[player.id] = player
        if viewer.player in _named(self.table):  # A spectator changes nothing for the others.
            self.refresh(arriving=viewer.player)
        self.audience.welcome(viewer, self.table, self.services.release)
        self.conversation.recap(viewer)
        self.services.set_present(self.code, viewer.player or "", present=True)

    def exit(self, viewer: Viewer) -> None:
        self.audience.viewers.remove(viewer)
        self.held.pop(viewer, None)
        if (player := viewer.player or "") not in self.audience.players():
            self.services.set_present(self.code, player, present=False)
            if self.table.setup.seat_of(player) is not None:
                self.services.tasks.loop.call_soon(self._tell_who_stays)
            elif player not in _named(self.table):
                self.people.pop(player, None)

    async def submit(self, decide: Decide) -> Entry | None:
        """Make one change. `decide` runs again whenever the log turns out to have moved on."""
        async with self._lock:
            try:
                while not self.services.paused:
                    try:
                        if self.table.closed:
                            raise no_such_table()
                        entry = decide(self.table)
                    except Refusal:
                        if await self._catch_up():
                            continue
                        raise
                    if entry and await self._append(entry):
                        return entry
                    news = await self._catch_up()
                    # An entry can lose to itself, if a commit went through but its answer was lost.
                    if news[:1] == ([entry] if entry else []):
                        return entry
            except SQLAlchemyError as error:
                self.services.pause(error)
        raise paused()

    def moment(self) -> Moment:
        accounts = {player.id for player in self.people.values() if player.username}
        return Moment(time.time(), accounts, partial(secrets.token_hex, 32))

    def refresh(self, arriving: str | None = None) -> None:
        """Take attendance, show everyone the whole view's changes, and plan what comes next."""
        table, now = self.table, time.time()
        present = self.audience.players() | self.elsewhere | {arriving}
        holders = table.setup.holders().values()
        self.away = {p: self.away.get(p, now) for p in holders if p not in present}
        self.attended = len(self.away) < len(holders)
        scene = scene_view(table, self.code, self.people, self.away, paused=self.services.paused)
        self.audience.show(table, action_view(table, self.away), scene)
        self.timekeeper.plan(self)

    async def look_around(self) -> None:
        """Read again all that is not in the log: presence, names and chat."""
        async with self._lock:
            ids = list(self.people)
            elsewhere, people, said = await self.services.database.read(self._surroundings, ids)
            said.announce(self.conversation, self.audience.viewers)
            self.elsewhere, self.conversation = elsewhere, said
            self.people |= people
            self.refresh()

    def _tell_who_stays(self) -> None:
        if self.users:  # When a network fails, they all leave in the same instant.
            self.refresh()

    def _load(self, db: Connection) -> None:
        rows = log.latest_entries(db, self.code)
        if not rows:
            raise no_such_table()
        first, *rest = (decode(text) for _, text in rows)
        self.table, self.seq = reduce(apply, rest, begin(first)), rows[-1][0]
        self.elsewhere, self.people, self.conversation = self._surroundings(db, _named(self.table))

    def _surroundings(
        self, db: Connection, ids: list[str]
    ) -> tuple[set[str], dict[str, identity.Player], Conversation]:
        elsewhere = presence.elsewhere(db, self.services.process, self.code)
        return elsewhere, identity.look_up(db, ids), Conversation(db, self.code)

    async def _catch_up(self) -> list[Entry]:
        news = list(map(decode, await self.services.news.get((self.code, self.seq)) or ()))
        for entry in news:
            table = apply(self.table, entry)
            await self._adopt(table, quiet=_only_a_card(entry, self.table, table))
        return news

    async def _append(self, entry: Entry) -> bool:
        table = apply(self.table, entry)
        quiet = _only_a_card(entry, self.table, table)
        further = None if quiet else partial(self._further, self.seq + 1, entry, self.table, table)
        if not await self.services.log.append(self.code, self.seq + 1, encode(entry), further):
            return False
        self.services.notifier.send(f"log:{self.code}")
        if table.setup.public and not quiet:
            self.services.listing_changed()
        await self._adopt(table, quiet=quiet)
        return True

    def _further(self, seq: int, entry: Entry, before: Table, after: Table, db: Connection) -> None:
        """What is written with an entry, in its transaction."""
        now = time.time()
        values = listing.row(after, now)
        if isinstance(entry, Started):
            values["load_from"] = seq
        listing.write(db, self.code, values)
        if after.setup is not before.setup or after.closed:
            listing.write_members(db, self.code, after, now)
        if before.playing and not after.playing and not after.setup.practice:
            settle(db, self.code, after)

    async def _adopt(self, table: Table, *, quiet: bool) -> None:
        while not quiet and (strangers := [p for p in _named(table) if p not in self.people]):
            self.people |= await self.services.database.read(identity.look_up, strangers)
        before, self.table, self.seq = self.table, table, self.seq + 1
        if quiet:
            seats = seats_affected(before.require_game().game.deal, table.require_game().game.deal)
            self.audience.show_move(table, action_view(table, self.away), seats)
            self.timekeeper.plan_turn(self)
        else:
            self.refresh()


def restart_clock(table: Table) -> Resumed | None:
    return Resumed(time.time()) if table.playing and table.setup.timer else None


def _only_a_card(entry: Entry, before: Table, after: Table) -> bool:
    """Most entries are a move that leaves the seats, the score and the lobby as they were."""
    mid_deal = type(entry) is Moved and not entry.deck and after.status == "playing"
    return mid_deal and after.request is before.request


def _named(table: Table) -> list[str]:
    return [*table.setup.holders().values(), *([table.request.player] if table.request else [])]
