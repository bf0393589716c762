"""A real deal seen with every hand open: for the review's chart and its hindsight, never a bot."""

import numpy as np

from app.bots.engine import instinct, sim
from app.bots.engine.compiled import FAST, blank
from app.bots.engine.position import trained
from app.bots.engine.solver import makers_tricks
from app.bots.engine.stakes import Stakes
from app.bots.engine.tables import SWINGS
from app.bots.engine.translate import action_of, with_open_hands
from app.bots.engine.worlds import NOW, START, Clues, simulate
from app.rules.deal import Deal
from app.rules.moves import Move

PLAYOUTS = 100 if FAST else 2
WHIM = 0.08  # Points. Enough that each close decision goes both ways.


def chance_after(real: Deal, move: Move, stakes: Stakes) -> float:
    """Team 0's chance of the game after a move, if good players go on without seeing all."""
    deals = with_open_hands(real, stakes)
    deals[NOW] = deals[START]
    clues = blank(Clues, 1)[0]
    clues.seat, clues.hidden = real.dealer, deals[NOW].kitty
    clues.order[:], clues.known[:4] = range(5), deals[NOW].hands
    actions = np.array([action_of(move, real.upcard)], np.int64)
    weights, endings = np.empty(PLAYOUTS, np.float32), np.empty((PLAYOUTS, 1), np.int64)
    kept = simulate(deals, trained(), clues, actions, WHIM, 0, weights, endings)
    return float(stakes.chance[endings[:kept]].mean())


def hindsight(real: Deal, move: Move, stakes: Stakes) -> int:
    """Team 0's net points after a move, with any bids left by instinct and then perfect play."""
    deals, mind = with_open_hands(real, stakes), trained()
    deal = deals[0]
    sim.act(deal, action_of(move, real.upcard))
    while deal.phase < sim.PLAY:
        legal = sim.choices(deal)
        instinct.score(deal, mind, legal)
        actions = [action for action in range(len(mind.scores)) if int(legal) >> action & 1]
        sim.act(deal, max(actions, key=mind.scores.__getitem__))
    return SWINGS[sim.ending_with(deal, makers_tricks(deals))]
