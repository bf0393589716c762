"""What a deal is worth, and when a game is won."""

from typing import Literal, NamedTuple, TypeAlias

from app.rules.cards import Team, team_of
from app.rules.deal import Deal
from app.rules.house import Rules

Score: TypeAlias = tuple[int, int]  # Seats 0 and 2, then seats 1 and 3.
Outcome: TypeAlias = Literal[
    "passed_out", "redeal", "made", "march", "lone_march", "euchre", "lone_euchre", "super_euchre"
]
# Points for the makers, and for the defenders.
POINTS: dict[Outcome, tuple[int, int]] = {
    "passed_out": (0, 0),
    "redeal": (0, 0),
    "made": (1, 0),
    "march": (2, 0),
    "lone_march": (4, 0),
    "euchre": (0, 2),
    "lone_euchre": (0, 4),
    "super_euchre": (0, 4),
}


class Result(NamedTuple):
    outcome: Outcome
    points: Score
    tricks: Score


def outcome(rules: Rules, makers_tricks: int, *, alone: bool, defended_alone: bool) -> Outcome:
    if makers_tricks == 5:
        return "lone_march" if alone else "march"
    if makers_tricks >= 3:
        return "made"
    if defended_alone:
        return "lone_euchre"
    return "super_euchre" if makers_tricks == 0 and rules.super_euchre else "euchre"


def result(deal: Deal) -> Result:
    """The result of a deal that is over."""
    if deal.maker is None:
        claimed = deal.moves[-1][1].verb == "redeal"
        return Result("redeal" if claimed else "passed_out", (0, 0), (0, 0))
    makers = team_of(deal.maker)
    taken = sum([team_of(trick.winner) for trick in deal.tricks])
    tricks = (5 - taken, taken)
    how = outcome(
        deal.rules, tricks[makers], alone=deal.alone, defended_alone=deal.lone_defender is not None
    )
    return Result(how, (POINTS[how][makers], POINTS[how][1 - makers]), tricks)


def is_over(rules: Rules, score: Score, deals_played: int) -> bool:
    """Whether a game ends at this score. Deals that were thrown in don't count as played."""
    if rules.target is None:
        return deals_played == rules.deals
    margin = 2 if rules.win_by_two else 1
    return max(score) >= rules.target and abs(score[0] - score[1]) >= margin


def leader(score: Score) -> Team | None:
    return None if score[0] == score[1] else score.index(max(score))
