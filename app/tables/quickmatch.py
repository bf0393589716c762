"""Quick match: putting seekers at the same table.

The log's key settles who gets a seat. One counter for each preset settles who opens a table:
a seeker may open one only if nobody else has since they began to look.
"""

import asyncio
import math
import time
from collections import defaultdict
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, select, update

from app.db.database import upsert
from app.db.schema import queues, tables
from app.players import identity, manners, ratings
from app.refusal import Refusal, forbidden
from app.rules.house import PRESETS, preset_of
from app.tables import listing, seating
from app.tables.decide import arranged, seated
from app.tables.entries import Arranged, Entry
from app.tables.opening import new_setup, open_table
from app.tables.rooms import Rooms
from app.tables.setup import PUBLIC_TIMER
from app.tables.state import Table, begin

QuickPreset: TypeAlias = Literal["standard", "tournament"]
CANDIDATES = 30


class Seek(NamedTuple):
    preset: QuickPreset
    party: list[str]  # One player, or two partners.
    patient: bool


class QuickMatch:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._database = rooms, rooms.services.database
        # This only spares our own seekers a race. The database has the last word.
        self._turns: defaultdict[QuickPreset, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def seek(self, seek: Seek) -> str:
        """The code of a table where the party now has seats."""
        avoided = await self._database.read(_vet, seek.party)
        async with self._turns[seek.preset]:
            while True:
                mine, opened, candidates = await self._database.read(_look, seek)
                if mine:
                    return mine
                for code in candidates:
                    if await self._join(code, seek, avoided):
                        return code
                if fresh := await self._database.write(_open, seek, opened):
                    self._rooms.services.listing_changed()
                    return fresh

    async def seek_together(self, seek: Seek, code: str) -> str:
        """Take the host of a private table, and the one other person there, as partners."""
        async with self._rooms.visit(code) as room:
            table = room.table
            table.require_host(seek.party[0])
            table.require_break()
            pair = list(table.sitting)
            if table.setup.public or len(pair) != 2 or room.away:
                raise forbidden(
                    "That takes a private table with just you and your partner, both here."
                )
            found = await self.seek(seek._replace(party=pair))
            follow = dict.fromkeys(pair, found)
            await room.submit(lambda table: arranged(table, table.setup.but(follow=follow)))
            return found

    async def _join(self, code: str, seek: Seek, avoided: set[str]) -> bool:
        def decide(table: Table) -> Entry | None:
            if (avoided | set(seek.party)).intersection(table.setup.holders().values()):
                raise forbidden("Not with these people.")
            if (match := table.playing) and (not room.attended or match.seen.keys() & seek.party):
                raise forbidden("Not a game that everyone has left, or that the seeker has.")
            moment = room.moment()
            setup = seating.seek(table, seek.party, moment.now, patient=seek.patient)
            return seated(table, setup, moment)

        try:
            async with self._rooms.visit(code) as room:
                room.people |= await self._database.read(identity.look_up, seek.party)
                await room.submit(decide)
        except Refusal as refusal:
            if refusal.code == "paused":
                raise
            return False
        return True


def _vet(db: Connection, party: list[str]) -> set[str]:
    """Refuse a party that has to wait, and return whom it must not meet."""
    now = time.time()
    wait = max(ratings.may_seek_at(db, player, now) for player in party) - now
    if wait > 0:
        minutes = math.ceil(wait / 60)
        raise Refusal(
            "rate_limited",
            f"Walking out of rated games earns a wait for quick match: {minutes} min to go.",
        )
    return manners.avoided_by(db, party)


def _look(db: Connection, seek: Seek) -> tuple[str | None, int, list[str]]:
    """A table that the party is at already, the preset's counter, and tables with room."""
    opened = db.scalar(select(queues.c.opened).where(queues.c.preset == seek.preset)) or 0
    for code, table in listing.summaries_of(db, seek.party[0]).items():
        holders = {place.holder for place in table.seats if place}
        if table.quick and preset_of(table.rules) == seek.preset and holders >= set(seek.party):
            return code, opened, []
    query = select(tables.c.code).where(tables.c.seeking == seek.preset)
    query = query.order_by(tables.c.lobby_rank.desc().nulls_last(), tables.c.opened_at)
    return None, opened, list(db.scalars(query.limit(CANDIDATES)))


def _open(db: Connection, seek: Seek, opened: int) -> str | None:
    db.execute(
        upsert(db.dialect, queues).on_conflict_do_nothing(), {"preset": seek.preset, "opened": 0}
    )
    unchanged = (queues.c.preset == seek.preset, queues.c.opened == opened)
    if not db.execute(update(queues).where(*unchanged).values(opened=opened + 1)).rowcount:
        return None
    setup = new_setup(PRESETS[seek.preset], seek.party[0]).seating(0, None)
    empty = begin(Arranged(setup.but(public=True, quick=True, timer=PUBLIC_TIMER)))
    return open_table(db, seating.seek(empty, seek.party, time.time(), patient=seek.patient))
