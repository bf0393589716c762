"""Clearing away what nobody came back to. Every process sweeps, and doing it twice is harmless."""

import time

from sqlalchemy import Connection, delete, select

from app.db import presence
from app.db.schema import chat, log, members, tables
from app.tables import listing
from app.tables.entries import Closed, Ended, Entry
from app.tables.rooms import Rooms
from app.tables.state import Table

BATCH = 200
CHAT_LIFETIME = 30 * listing.DAY


async def sweep(rooms: Rooms) -> None:
    database = rooms.services.database
    for code in await database.write(_purge):
        async with rooms.visit(code) as room:
            if room.attended:
                await database.write(_postpone, code, room.table)
                continue
            for _ in range(2):  # A game in play is ended first, so that its deals are recorded.
                if await room.submit(_abandon) in (None, Closed()):
                    break


def _abandon(table: Table) -> Entry | None:
    life, now = listing.lifetime(table), time.time()
    if table.match and table.match.ending == "abandoned":
        return Closed()
    # The row that made this table due knows nothing of the last few cards, or of this instant.
    last_sign = max([table.at, *(place.since for place in table.setup.seats if place)])
    if life is None or last_sign + life > now:
        return None
    return Ended("abandoned", None, now) if table.playing else Closed()


def _postpone(db: Connection, code: str, table: Table) -> None:
    life = listing.lifetime(table)
    listing.write(db, code, {"sweep_at": life and time.time() + life})


def _purge(db: Connection) -> list[str]:
    """Delete tables that closed long ago, and return those that may be due for closing."""
    now, due = time.time(), []
    presence.forget_the_dead(db)
    db.execute(delete(chat).where(chat.c.at < now - CHAT_LIFETIME))
    query = select(tables.c.code, tables.c.listing).where(tables.c.sweep_at < now).limit(BATCH)
    for code, summary in db.execute(query.order_by(tables.c.sweep_at)).all():
        if listing.read_summary(summary).closed:
            # A whole log may go, once no process can still hold its table. Part of one never does.
            for rows in (tables, log, members, chat):
                db.execute(delete(rows).where(rows.c.code == code))
        else:
            due.append(code)
    return due
