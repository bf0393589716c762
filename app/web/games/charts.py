"""The geometry of the line charts that `line_chart` in templates/games/parts.html draws."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from app.bots.review import Review
from app.records.record import Record
from app.records.statistics import Point
from app.rules.scoring import Score

Tick: TypeAlias = tuple[float, str]


class Chart(NamedTuple):
    """Places are given in the data's own units, and `x` and `y` turn them into percentages."""

    lines: Sequence[Sequence[tuple[float, float]]]
    width: float
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]  # The first and the last are the bottom and the top.

    def x(self, value: float) -> float:
        return round(100 * value / self.width, 2) if self.width else 50

    def y(self, value: float) -> float:
        (low, _), *_, (high, _) = self.y_ticks
        return round(100 * (high - value) / (high - low), 2)

    def points(self, line: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in line)


def _round_ticks(low: float, high: float) -> list[Tick]:
    """A few round numbers that span these."""
    steps = (size * 10**power for power in range(6) for size in (1, 2, 5))
    step = next(step for step in steps if math.ceil(high / step) - low // step <= 6)
    first = int(low // step)
    last = max(math.ceil(high / step), first + 1)
    return [(step * n, str(step * n)) for n in range(first, last + 1)]


def _some(ticks: Sequence[Tick]) -> Sequence[Tick]:
    """As many as fit across a phone."""
    return ticks[:: math.ceil(len(ticks) / 14)]


def score_chart(scores: Sequence[Score]) -> Chart:
    """From the score at the start, and after each deal."""
    lines = [[(deal, score[team]) for deal, score in enumerate(scores)] for team in (0, 1)]
    deals = _some([(deal, str(deal)) for deal in range(1, len(scores))])
    return Chart(lines, len(scores) - 1, deals, _round_ticks(0, max(scores[-1])))


def frame_numbers(record: Record) -> list[int]:
    """Where each deal starts among the positions of the replay, and then how many there are."""
    return [0, *accumulate(len(deal.moves) + 1 for deal in record.deals)]


def chance_chart(record: Record, review: Review) -> Chart:
    """Along the positions of the replay, so that a place on the chart is a place in the game."""
    starts = frame_numbers(record)
    line = [(starts[moment.deal] + moment.index, moment.chance) for moment in review.chances]
    deals = _some([((a + b) / 2, str(n)) for n, (a, b) in enumerate(pairwise(starts), 1)])
    ticks = [(0, "0%"), (0.5, "50%"), (1, "100%")]
    return Chart([[(0, review.start), *line]], starts[-1] - 1, deals, ticks)


def trend_chart(points: Sequence[Point]) -> Chart:
    """Game by game, with the dates of the first and the last."""
    values = [point.value for point in points]
    days = {n: datetime.fromtimestamp(points[n].at, UTC) for n in (0, len(points) - 1)}
    ends = [(n, f"{day.day} {day:%b %Y}") for n, day in days.items()]
    ticks = _round_ticks(min(values), max(values))
    return Chart([list(enumerate(values))], len(points) - 1, ends, ticks)
