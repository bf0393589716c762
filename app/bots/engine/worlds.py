"""Guess the hidden cards many times over, and play each choice out in every guess."""

import math
import random
from typing import Annotated

from app.bots.engine.compiled import Floats, Ints, compiled, count, entry_point, first, inlined
from app.bots.engine.instinct import Mind, play_out, score
from app.bots.engine.sim import FACE_DOWN, PICK_UP, Sim, act, choices

START, NOW, WORLD, TRIAL = range(4)  # What each copy of the deal is for.
KITTY = 4  # The pile that comes after the four hands.

# Others may not think as the networks do. A move that looks this many points worse is taken to be
# e times rarer, and some moves are taken to be made for no reason at all.
BID_SLACK, CARD_SLACK = 0.25, 0.05
ODD_BIDS, ODD_CARDS = 0.02, 0.1
_MOST_DRAWS_A_WORLD = 8


class Clues:
    """What one seat knows of where the cards are."""

    seat: int
    hidden: int  # The cards that it can't place.
    known: Annotated[Ints, 5]  # By pile: the cards that are surely there,
    missing: Annotated[Ints, 5]  # how many more it has,
    possible: Annotated[Ints, 5]  # and which cards those can be.
    order: Annotated[Ints, 5]  # The piles, the hardest to fill first.
    moves: int
    history: Annotated[Ints, 40]


@compiled
def any_of(cards: int) -> int:
    for _ in range(int(random.random() * count(cards))):
        cards &= cards - 1
    return first(cards)


@compiled
def _draw(world: Sim, clues: Clues) -> float:
    """Place the hidden cards. The weight returned makes all possible layouts equally likely."""
    rest, weight = clues.hidden, 1.0
    for index in range(5):
        pile = clues.order[index]
        cards = clues.known[pile]
        for _ in range(clues.missing[pile]):
            candidates = rest & clues.possible[pile]
            if not candidates:
                return 0.0
            weight *= count(candidates) / count(rest)
            card = 1 << any_of(candidates)
            cards, rest = cards | card, rest ^ card
        if pile != KITTY:
            world.hands[pile] = cards
    world.kitty = rest
    if world.upcard_taken and world.dealer != clues.seat and rest:
        world.buried[world.dealer] = 1 << any_of(rest)
    return weight


@inlined
def _chance_of(deal: Sim, mind: Mind, action: int) -> float:
    legal = choices(deal)
    if not legal >> action & 1:  # A hand that went under or passed a card is only roughly known.
        return ODD_BIDS
    options = count(legal)
    if options == 1:
        return 1.0
    slack, odd = (CARD_SLACK, ODD_CARDS) if deal.phase >= PICK_UP else (BID_SLACK, ODD_BIDS)
    score(deal, mind, legal)
    total = 0.0
    while legal:
        total += math.exp(min((mind.scores[first(legal)] - mind.scores[action]) / slack, 30.0))
        legal &= legal - 1
    return (1 - odd) / total + odd / options


@inlined
def _weigh(deals: list[Sim], mind: Mind, clues: Clues, weight: float, floor: float) -> float:
    """Scale a world's weight by how well it explains the others' moves, giving up below `floor`."""
    deals[TRIAL] = deals[START]
    world, replay = deals[WORLD], deals[TRIAL]
    for seat in range(4):
        replay.hands[seat] = world.hands[seat] | world.spent[seat]
    discard, dealer = FACE_DOWN, world.dealer
    if world.upcard_taken and world.buried[dealer] and replay.hands[dealer] >> world.upcard & 1:
        discard = first(world.buried[dealer])
        replay.hands[dealer] ^= 1 << discard | 1 << world.upcard
    for index in range(clues.moves):
        if weight <= floor:
            return 0.0
        action = discard if replay.phase == PICK_UP else clues.history[index]
        if replay.turn != clues.seat and action != FACE_DOWN:
            weight *= _chance_of(replay, mind, action)
        act(replay, action)
    return weight if weight > floor else 0.0


@entry_point
def simulate(
    deals: list[Sim],
    mind: Mind,
    clues: Clues,
    actions: Ints,
    whim: float,
    seed: int,
    weights: Floats,
    endings: Ints,
) -> int:
    """Fill in a weight and each action's ending for many worlds, and return how many."""
    random.seed(seed)
    kept, total = 0, 0.0
    for draws in range(_MOST_DRAWS_A_WORLD * len(weights)):
        deals[WORLD] = deals[NOW]
        # Light worlds are mostly dropped unplayed, and the survivors count for more.
        par = 1.5 * total / max(draws, 1)
        weight = _weigh(deals, mind, clues, _draw(deals[WORLD], clues), par * random.random())
        if not weight:
            continue
        weights[kept] = max(weight, par)
        total += weights[kept]
        for index in range(len(actions)):
            deals[TRIAL] = deals[WORLD]
            act(deals[TRIAL], actions[index])
            endings[kept, index] = play_out(deals[TRIAL], mind, whim)
        kept += 1
        if kept == len(weights):
            break
    return kept
