"""Perfect play with all hands open. The review shows it as hindsight."""

import numpy as np

from app.bots.engine.compiled import Ints, compiled, entry_point, first
from app.bots.engine.sim import OVER, Sim, act, choices
from app.bots.engine.tables import BEATEN_BY, IN_SUIT, SUIT


def makers_tricks(deals: list[Sim]) -> int:
    """How many tricks the makers end with, from deals[0], where the bidding is over."""
    untried = np.zeros(len(deals), np.int64)
    tricks = int(deals[0].tricks[deals[0].maker & 1])
    while tricks < 5 and deals[0].phase != OVER and _can_take(deals, untried, tricks + 1):
        tricks += 1
    return tricks


@compiled
def _distinct(deal: Sim) -> int:
    """The legal cards, less each one that is as good as the next one up."""
    legal = cards = choices(deal)
    live = deal.hands[0] | deal.hands[1] | deal.hands[2] | deal.hands[3]
    others = live & ~legal | (1 << deal.best if deal.on_table else 0)
    distinct = 0
    while cards:
        card = first(cards)
        above = BEATEN_BY[deal.trump, card] & IN_SUIT[deal.trump, SUIT[deal.trump, card]]
        rivals, equalled = legal & above, False
        while rivals:
            equalled |= not others & above & ~BEATEN_BY[deal.trump, first(rivals)]
            rivals &= rivals - 1
        distinct |= 0 if equalled else 1 << card
        cards &= cards - 1
    return distinct


@entry_point
def _can_take(deals: list[Sim], untried: Ints, goal: int) -> bool:
    """Alpha-beta on a yes or no question. It keeps its own stack: Numba can't cache recursion."""
    makers, depth = deals[0].maker & 1, 0
    untried[0] = _distinct(deals[0])
    while True:
        card = first(untried[depth])
        untried[depth] ^= 1 << card
        deals[depth + 1] = deals[depth]
        deal = deals[depth + 1]
        act(deal, card)
        made: bool = deal.tricks[makers] >= goal
        if not made and 5 - deal.tricks[1 - makers] >= goal:
            depth += 1
            untried[depth] = _distinct(deal)
            continue
        # Back up past each player who got what they wanted, or has nothing else to try.
        while (deals[depth].turn & 1 == makers) == made or not untried[depth]:
            if depth == 0:
                return made
            depth -= 1
