"""Reviews as the server sees them. They have a worker of their own, so no table waits on one."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from app.bots.review import Moment, Review, Verdict
from app.bots.worker import Worker, WorkerFailed
from app.rules.cards import Cards
from app.rules.game import Game
from app.rules.moves import Move

PATIENCE = 300  # Seconds for a start, or for one deal. The worker yields to all other work.


class Step(NamedTuple):
    """A position and the move made there, or None where a deal stops, finished or not."""

    game: Game
    move: Move | None
    graded: bool = True  # False for a stand-in's move, a timeout's, or a hinted one.
    guessed: bool = False  # An import left this move out, so it gets no verdict at all.
    unknown: Cards = ()  # The cards of this deal that an import had to make up.


class ReviewFailed(Exception):
    """The worker died or got stuck. It is replaced, so asking again may well work."""


class Reviewer:
    def __init__(self) -> None:
        self.worker = Worker("app.bots.judge", stuck_after=PATIENCE)
        self._one_at_a_time = asyncio.Lock()

    async def review(
        self, steps: Iterable[Step], on_progress: Callable[[float], object] = lambda _: None
    ) -> Review:
        """Review a game, calling `on_progress` with the share done after each deal."""
        async with self._one_at_a_time:
            self.worker.start()
            try:
                await asyncio.wait_for(self.worker.warm.wait(), PATIENCE)
                return await self._review(by_deal(steps), on_progress)
            except (WorkerFailed, TimeoutError) as error:
                raise ReviewFailed(repr(error)) from error

    async def close(self) -> None:
        await self.worker.close()

    async def _review(
        self, deals: list[list[Step]], on_progress: Callable[[float], object]
    ) -> Review:
        start = 0.5
        verdicts: list[Verdict] = []
        chances: list[Moment] = []
        for number, steps in enumerate(deals):
            judged = await self.worker.call("judge_deal", number, steps, timeout=PATIENCE)
            start = start if number else judged[0]
            verdicts += judged[1]
            chances += judged[2]
            on_progress((number + 1) / len(deals))
        return Review.of(start, verdicts, chances)


def by_deal(steps: Iterable[Step]) -> list[list[Step]]:
    """Each deal's steps, without the earlier deals that a game carries along."""
    return [
        [step._replace(game=step.game._replace(past=())) for step in deal]
        for _, deal in groupby(steps, key=lambda step: step.game.number)
    ]
