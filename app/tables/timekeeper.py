"""A room's alarms. Every process may set them: a duplicate loses at the log's key."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any

from app.rules.view import view
from app.tables import playing
from app.tables.chores import BotTurn, bot_turn, next_chore
from app.tables.entries import Arranged, Entry
from app.tables.state import Table

if TYPE_CHECKING:
    from app.tables.room import Room


class Timekeeper:
    """Only its alarms refer to the room, so a room that has none is freed at once."""

    def __init__(self) -> None:
        self._turn: asyncio.TimerHandle | None = None
        self._chore: asyncio.TimerHandle | None = None
        self._ever_due = False  # Whether a bot may have to move, as the table is now.

    def plan(self, room: "Room") -> None:
        self.stop()
        # A game waits for its people: bots never play on in an empty room.
        if not (room.attended and room.users) or room.services.paused:
            return
        self._ever_due = bool(room.table.setup.timer) or len(room.table.setup.people()) < 4
        if chore := next_chore(room.table, room.away):
            self._chore = _alarm(room, chore.due, _do_chore, chore.due)
        self.plan_turn(room)

    def plan_turn(self, room: "Room") -> None:
        if self._turn:
            self._turn.cancel()
        if self._ever_due and (turn := bot_turn(room.table)):
            self._turn = _alarm(room, turn.due, _move, room.table, turn)

    def stop(self) -> None:
        self._ever_due = False
        for alarm in (self._turn, self._chore):
            if alarm:
                alarm.cancel()


def _alarm(
    room: "Room", due: float, job: Callable[..., Coroutine[Any, Any, None]], *args: object
) -> asyncio.TimerHandle:
    tasks = room.services.tasks
    return tasks.loop.call_later(due - time.time(), lambda: tasks.spawn(job(room, *args)))


async def _move(room: "Room", seen: Table, turn: BotTurn) -> None:
    game = seen.require_game().game
    assert game.deal.turn is not None
    move = await room.services.bots.choose(turn.level, view(game, game.deal.turn))

    def decide(table: Table) -> Entry | None:
        if table.step != seen.step or bot_turn(table) != turn:
            return None  # Somebody moved, or came back, while the bot was thinking.
        return playing.moved(table, move, turn.by, time.time())

    await room.submit(decide)


async def _do_chore(room: "Room", due: float) -> None:
    def decide(table: Table) -> Entry | None:
        chore = next_chore(table, room.away)
        if chore is None or chore.due > due:
            return None
        if chore.then_start:
            return playing.start(table, chore.setup, room.moment())
        return Arranged(chore.setup)

    await room.submit(decide)
