"""From the terms of app.rules to those of the simulation."""

from functools import lru_cache
from typing import Any, cast

import numpy as np

from app.bots.engine import sim
from app.bots.engine.compiled import blank
from app.bots.engine.sim import Sim
from app.bots.engine.stakes import Stakes
from app.bots.engine.tables import NUMBER, TRUMPS, mask
from app.rules.cards import BENNY, SEATS, Card, Seat, left_of, printed_suit
from app.rules.deal import Deal
from app.rules.house import Rules
from app.rules.moves import Move

_PLAIN_ACTIONS = {"pass": sim.PASS, "defend": sim.DEFEND_ALONE, "redeal": sim.REDEAL}
ROOM = 24  # Enough for the solver to keep a copy for each card.


def action_of(move: Move, upcard: Card) -> int:
    if move.verb in ("order", "call"):
        return sim.NAME + 2 * TRUMPS.index(move.suit or printed_suit(upcard)) + move.alone
    if move.verb == "under":
        return -mask(move.cards)
    if move.cards:
        return NUMBER[move.cards[0]]
    return _PLAIN_ACTIONS.get(move.verb, sim.FACE_DOWN)


@lru_cache(maxsize=256)
def _house(rules: Rules) -> Any:
    deals = blank(Sim, 1)
    deal = deals[0]
    for option in Sim.__annotations__.keys() & Rules.model_fields.keys():
        setattr(deal, option, getattr(rules, option))
    deal.left_of_loner = rules.loner_lead == "left_of_loner"
    deal.pack = mask(rules.pack)
    deal.maker = sim.NOBODY
    return deals


def undealt(rules: Rules, dealer: Seat, upcard: Card, stakes: Stakes) -> list[Sim]:
    """A deal at its first turn with empty hands, and after it room for copies."""
    house = _house(rules)
    deals = cast(list[Sim], np.zeros(ROOM, house.dtype))
    deals[0] = house[0]
    deal = deals[0]
    deal.worth[:] = stakes.worth
    deal.winning_endings[:] = stakes.winning_endings(0), stakes.winning_endings(1)
    deal.dealer, deal.upcard = dealer, NUMBER[upcard]
    deal.phase, deal.turn = (sim.BENNY, dealer) if upcard == BENNY else (sim.ORDER, left_of(dealer))
    return deals


def with_open_hands(real: Deal, stakes: Stakes) -> list[Sim]:
    """A real deal as it stands, hidden cards and all. No bot may choose by this."""
    deals = undealt(real.rules, real.dealer, real.upcard, stakes)
    deal = deals[0]
    deal.hands[:] = [mask(real.dealt(seat)) for seat in SEATS]
    deal.kitty = mask(real.kitty)
    for _, move in real.moves:
        sim.act(deal, action_of(move, real.upcard))
    return deals
