"""The bots as the server sees them: ask for a move, and one always comes in time."""

from contextlib import suppress
from typing import Any, NamedTuple

from app.bots import casual
from app.bots.levels import Level
from app.bots.worker import Worker, WorkerFailed
from app.rules.moves import Move
from app.rules.view import View

PATIENCE = 1.5  # Seconds, about as long as a person takes over a card.
MAX_BACKLOG = 600  # More questions than this could not be answered within that time.
STUCK_AFTER = 5.0  # Seconds without any answer, after which the worker is replaced.


class Hint(NamedTuple):
    move: Move
    reason: str


class Bots:
    def __init__(self) -> None:
        self.decisions = 0  # Every move asked for, forced and casual ones too.
        self.fallbacks = 0  # Those that the casual bot made because the worker could not.
        self.worker = Worker("app.bots.strong", stuck_after=STUCK_AFTER)

    async def start(self) -> None:
        """Start the worker. Until it is warm, the casual bot moves."""
        self.worker.start()

    async def ready(self) -> None:
        await self.worker.warm.wait()

    async def close(self) -> None:
        await self.worker.close()

    async def choose(self, level: Level, view: View) -> Move:
        self.decisions += 1
        if level == "casual" or len(view.private.legal) == 1:
            return casual.choose(view)
        move: Move | None = await self._ask("choose", level, view)
        if move is None:
            self.fallbacks += 1
        return move or casual.choose(view)

    async def hint(self, view: View) -> Hint | None:
        """Expert's move and the reason for it, or None if the worker can't answer in time."""
        answer = await self._ask("hint", view)
        return Hint(*answer) if answer else None

    async def _ask(self, function: str, *args: object) -> Any:
        if self.worker.backlog >= MAX_BACKLOG:
            self.worker.replace_if_stuck()
            return None
        with suppress(WorkerFailed, TimeoutError):
            return await self.worker.call(function, *args, timeout=PATIENCE)
        return None
