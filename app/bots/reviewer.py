"""Reviews as the server sees them. They have a worker of their own, so no table waits on one."""

from collections.abc import Callable, Iterable
from itertools import chain, groupby
from typing import NamedTuple

from msgspec.structs import replace

from app.bots.review import Review
from app.bots.worker import Worker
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


class Reviewer:
    def __init__(self) -> None:
        self.worker = Worker("app.bots.judge", stuck_after=PATIENCE)

    async def close(self) -> None:
        await self.worker.close()

    async def review(
        self, steps: Iterable[Step], on_progress: Callable[[float], object] = lambda _: None
    ) -> Review:
        """`on_progress` is told the share done after each deal. Raises WorkerFailed."""
        deals, judged = by_deal(steps), []
        for number, deal in enumerate(deals):
            judged.append(await self.worker.call_patiently("judge_deal", number, deal))
            on_progress(len(judged) / len(deals))
        starts, verdicts, chances = zip(*judged, strict=True)
        return Review.of(starts[0], list(chain(*verdicts)), list(chain(*chances)))


def by_deal(steps: Iterable[Step]) -> list[list[Step]]:
    """Each deal's steps, without the earlier deals that a game carries along."""
    return [
        [step._replace(game=replace(step.game, past=())) for step in deal]
        for _, deal in groupby(steps, key=lambda step: step.game.number)
    ]
