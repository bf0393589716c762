"""A game's review, as it is stored and shown.

`deal` and `index` count from 0: the deal in the game, and the move in that deal. Points are a
change in the chance of winning, scaled so that they read like a deal's points at that score.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import fmean
from typing import Literal, Self, TypeAlias

from pydantic import BaseModel

from app.rules.cards import SEATS, Seat, team_of

Grade: TypeAlias = Literal["inaccuracy", "mistake", "blunder"]
LEAST_LOSS: dict[Grade, float] = {"blunder": 0.6, "mistake": 0.25, "inaccuracy": 0.1}  # Points.
SURE = 3  # Standard errors by which a move must trail another before it is called worse.

_TURNING_POINTS = 3
_WORST_LOSS = 2  # Points. One disaster counts no more than this against accuracy.
_ACCURACY_DECAY = 8  # Accuracy falls by a factor of e for each 1/8 point lost per decision.


class Choice(BaseModel):
    """One legal move, valued for the mover's team."""

    move: str
    points: float  # From what the mover could see,
    chance: float  # and likewise the chance of winning the game.
    hindsight: int | None  # The deal's real points with all hands open, if they are all known.


class Verdict(BaseModel):
    """One decision that had more than one legal move."""

    deal: int
    index: int
    seat: Seat
    move: str
    graded: bool  # If not, it has values but no grade, and counts toward nobody's accuracy.
    choices: list[Choice]  # Best first.
    better: str | None  # The best move, if it beats the one made by more than noise.
    reason: str  # For the better move if there is one, or else for the move made.
    loss: float  # Points behind the best choice.
    chance_lost: float
    noise: float  # The standard error of the loss.
    grade: Grade | None
    hindsight_better: str | None  # What would have scored more with all hands open.


class Performance(BaseModel):
    decisions: int
    accuracy: float | None  # From 0 to 100, or None with nothing to grade.
    inaccuracies: int
    mistakes: int
    blunders: int

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> Self:
        """Sum up any verdicts, such as those of one person who held a seat for part of a game."""
        graded = [verdict for verdict in verdicts if verdict.graded]
        grades = Counter(verdict.grade for verdict in graded)
        losses = [min(max(verdict.loss - verdict.noise, 0), _WORST_LOSS) for verdict in graded]
        return cls(
            decisions=len(graded),
            accuracy=round(100 * math.exp(-_ACCURACY_DECAY * fmean(losses)), 1) if graded else None,
            inaccuracies=grades["inaccuracy"],
            mistakes=grades["mistake"],
            blunders=grades["blunder"],
        )


class Moment(BaseModel):
    """The chance that seats 0 and 2 win, as a spectator who sees every hand would put it."""

    deal: int
    index: int  # How many of the deal's moves have been made.
    chance: float


class TurningPoint(BaseModel):
    deal: int
    index: int  # The move that did most to swing it, or 0 where the cards as dealt did.
    swing: float  # What the whole deal did to the chance that seats 0 and 2 win.


class Review(BaseModel):
    verdicts: list[Verdict]
    players: list[Performance]  # By seat.
    start: float  # The chance that seats 0 and 2 win, before any card is dealt.
    chances: list[Moment]
    turning_points: list[TurningPoint]  # In the order of play.
    # These two add up to the way from `start` to the last of `chances`.
    play: float  # The chance that the other team's moves threw away, less what this team's did.
    cards: float  # The rest, which is luck.

    @classmethod
    def of(cls, start: float, verdicts: list[Verdict], chances: list[Moment]) -> Self:
        play = sum(v.chance_lost if team_of(v.seat) else -v.chance_lost for v in verdicts)
        end = chances[-1].chance if chances else start
        return cls(
            verdicts=verdicts,
            players=[Performance.of(v for v in verdicts if v.seat == seat) for seat in SEATS],
            start=start,
            chances=chances,
            turning_points=_turning_points(start, chances),
            play=round(play, 4),
            cards=round(end - start - play, 4),
        )


def grade_of(loss: float, noise: float) -> Grade | None:
    if loss <= SURE * noise:
        return None
    return next((grade for grade, least in LEAST_LOSS.items() if loss >= least), None)


def _turning_points(before: float, chances: Sequence[Moment]) -> list[TurningPoint]:
    points = []
    for deal, moments in groupby(chances, key=lambda moment: moment.deal):
        path = [Moment(deal=deal, index=0, chance=before), *moments]
        if swing := round(path[-1].chance - before, 4):
            _, peak = max(
                pairwise(path), key=lambda step: (step[1].chance - step[0].chance) * swing
            )
            points.append(TurningPoint(deal=deal, index=max(peak.index - 1, 0), swing=swing))
        before = path[-1].chance
    largest = sorted(points, key=lambda point: -abs(point.swing))[:_TURNING_POINTS]
    return sorted(largest, key=lambda point: point.deal)
