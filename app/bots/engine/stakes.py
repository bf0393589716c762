"""What each ending of a deal does to the chance of winning the game."""

from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.bots.engine.tables import SWINGS, THROWN_IN
from app.rules.cards import Seat, Team, team_of
from app.rules.house import Rules
from app.rules.scoring import Score, is_over, leader

Values: TypeAlias = NDArray[np.float64]

# A rough estimate of how often a scored deal swings each way for the dealer's team.
_WITH_LONERS = {-4: 0.02, -2: 0.16, -1: 0.22, 1: 0.36, 2: 0.19, 4: 0.05}
_WITHOUT_LONERS = {-2: 0.18, -1: 0.22, 1: 0.36, 2: 0.24}
_LONGEST_TIEBREAK = 24  # Points past the target at which "win by two" is taken to be a toss-up.


class Stakes(NamedTuple):
    """For team 0. The arrays go by ending."""

    now: float  # The chance of winning before this deal's cards are seen. A tie is half a win.
    chance: Values
    worth: Values  # The same chances, scaled so that they read as points.
    per_point: float  # The scale: how much chance a point is. Zero once the result is certain.

    def chance_at(self, points: float) -> float:
        chance = float(self.chance[0] + (points - self.worth[0]) * self.per_point)
        return min(max(chance, 0), 1)

    def winning_endings(self, team: Team) -> int:
        """How many of a team's three ways to score would win it the game."""
        chances = self.chance.tolist()
        doubts = chances[:THROWN_IN] if team else [1 - each for each in chances[THROWN_IN + 1 :]]
        return sum(doubt < 1e-9 for doubt in doubts) if self.per_point else 0

    def redeal_bonus(self) -> float:
        """The points by which a new deal by the same dealer beats one by the next."""
        return float(self.now - self.chance[THROWN_IN]) / self.per_point if self.per_point else 0.0


@lru_cache(maxsize=4096)
def stakes(rules: Rules, score: Score, deals_played: int, dealer: Seat) -> Stakes:
    now = win_chance(rules, score, deals_played, team_of(dealer))
    next_dealers = 1 - team_of(dealer)
    chance = np.array(
        [
            win_chance(rules, _after(score, swing), deals_played + 1, next_dealers)
            for swing in SWINGS
        ]
    )
    chance[THROWN_IN] = now if rules.deals else win_chance(rules, score, 0, next_dealers)
    if _has_ended(rules, score, deals_played):
        chance[:] = now
    # Near the end points are unequal, so the one that matters most sets the scale.
    gains = range(THROWN_IN + 1, len(SWINGS))
    per_point, gain = max(((chance[i] - chance[-1 - i]) / (2 * SWINGS[i]), i) for i in gains)
    if per_point < 1e-6:
        return Stakes(now, chance, np.array(SWINGS, float), 0.0)
    level = (chance[gain] + chance[-1 - gain]) / 2
    return Stakes(now, chance, (chance - level) / per_point, float(per_point))


def win_chance(rules: Rules, score: Score, deals_played: int, dealers: Team) -> float:
    """Team 0's chance between equal teams, when `dealers` deal next."""
    if _has_ended(rules, score, deals_played):
        return {0: 1.0, 1: 0.0, None: 0.5}[leader(score)]
    if rules.target is None:
        assert rules.deals is not None
        by_lead = _by_lead(rules.going_alone, rules.deals - deals_played, dealers)
        return float(by_lead[np.clip(score[0] - score[1] + len(by_lead) // 2, 0, len(by_lead) - 1)])
    surplus = max(min(score) - rules.target, 0)
    race = Rules(target=rules.target, win_by_two=rules.win_by_two, going_alone=rules.going_alone)
    return _race(race, (score[0] - surplus, score[1] - surplus), dealers)


def _has_ended(rules: Rules, score: Score, deals_played: int) -> bool:
    """An imported game may go on past its end."""
    return is_over(rules, score, min(deals_played, rules.deals or 0))


def _after(score: Score, swing: int) -> Score:
    return score[0] + max(swing, 0), score[1] + max(-swing, 0)


def _swings(going_alone: bool, dealers: Team) -> dict[int, float]:
    usual = _WITH_LONERS if going_alone else _WITHOUT_LONERS
    return {-swing if dealers else swing: share for swing, share in usual.items()}


@cache
def _race(rules: Rules, score: Score, dealers: Team) -> float:
    assert rules.target is not None
    if is_over(rules, score, 0):
        return float(leader(score) == 0)
    if min(score) > rules.target + _LONGEST_TIEBREAK:
        return 0.5
    swings = _swings(rules.going_alone, dealers)
    return sum(share * _race(rules, _after(score, s), 1 - dealers) for s, share in swings.items())


@cache
def _by_lead(going_alone: bool, deals_left: int, dealers: Team) -> Values:
    """The chance for each lead, from one that is certain to lose to one that is certain to win."""
    if not deals_left:
        return np.array([0, 0.5, 1])
    most = SWINGS[-1]
    later = np.pad(_by_lead(going_alone, deals_left - 1, 1 - dealers), 2 * most, "edge")
    swings = _swings(going_alone, dealers)
    return np.correlate(later, [swings.get(swing, 0) for swing in range(-most, most + 1)])
