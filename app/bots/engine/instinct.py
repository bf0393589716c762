"""Two small networks that choose at a glance: one for bids, and one for cards."""

import math
import random
from typing import Annotated, Any

import numpy as np

from app.bots.engine.compiled import Floats, compiled, entry_point, first, inlined
from app.bots.engine.features import describe_bid, describe_card, describe_turn
from app.bots.engine.sim import (
    DEFEND,
    DEFEND_ALONE,
    PASS,
    PICK_UP,
    Sim,
    act,
    choices,
    ending_with,
    for_team,
    is_settled,
    naming,
)
from app.bots.engine.tables import ENDINGS, NO_TRUMP

HIDDEN = 64
PASSING, WITH_PARTNER, ALONE = range(3)  # The bidding network forecasts the endings of each.
CARD_SCALE = 0.02  # Points for each unit of the card network's output.
LONER_MARGIN = 0.03  # Points. It keeps the partner in the deal when going alone gains nothing.
_ZERO: Any = np.float32(0)  # A plain 0 would widen the sums to 64 bits.


class Net:
    """One hidden layer, whose input is the sum of a row for each feature's value."""

    rows: Annotated[Floats, 22, 128, HIDDEN]
    out: Annotated[Floats, 3 * ENDINGS, HIDDEN]


class Mind:
    bids: Net
    cards: Net
    # The rest is room to work in.
    shared: Annotated[Floats, HIDDEN]
    hidden: Annotated[Floats, HIDDEN]
    forecast: Annotated[Floats, 3 * ENDINGS]
    scores: Annotated[Floats, 64]  # By action, in points.


@compiled
def sense(rows: Floats, hidden: Floats, features: tuple[int, ...]) -> None:
    for unit in range(HIDDEN):
        hidden[unit] = 0
    for index in range(len(features)):
        row = rows[index, features[index]]
        for unit in range(HIDDEN):
            hidden[unit] += row[unit]


@compiled
def _input(rows: Floats, features: tuple[int, ...], first_feature: int, unit: int) -> float:
    """One unit's part of `sense`. For a dozen features or fewer, this way round is faster."""
    total: float = _ZERO
    for index, value in enumerate(features):
        total += rows[first_feature + index, value, unit]
    return total


@compiled
def _output(out: Floats, hidden: Floats, index: int) -> float:
    total: float = _ZERO
    for unit in range(HIDDEN):
        total += max(hidden[unit], _ZERO) * out[index, unit]
    return total


@entry_point
def forecast(deal: Sim, mind: Mind, trump: int) -> None:
    """The chance of each ending for the mover's team, after each way to bid with this trump."""
    sense(mind.bids.rows, mind.hidden, describe_bid(deal, trump))
    for way in range(3):
        total = 0.0
        for index in range(way * ENDINGS, (way + 1) * ENDINGS):
            mind.forecast[index] = math.exp(_output(mind.bids.out, mind.hidden, index))
            total += mind.forecast[index]
        for index in range(way * ENDINGS, (way + 1) * ENDINGS):
            mind.forecast[index] /= total


@compiled
def _expected(deal: Sim, mind: Mind, way: int) -> float:
    total = 0.0
    for ending in range(ENDINGS):
        total += mind.forecast[way * ENDINGS + ending] * deal.worth[for_team(deal.turn, ending)]
    caution: float = deal.caution[deal.turn]
    return (-total if deal.turn & 1 else total) - way * caution


@inlined
def _score_bids(deal: Sim, mind: Mind, legal: int) -> None:
    if deal.phase == DEFEND:
        forecast(deal, mind, deal.trump)
        mind.scores[PASS] = _expected(deal, mind, PASSING)
        mind.scores[DEFEND_ALONE] = _expected(deal, mind, ALONE) - LONER_MARGIN
        return
    best = -1e9
    for trump in range(NO_TRUMP + 1):
        if legal >> naming(trump, 0) & 0b11:
            forecast(deal, mind, trump)
            call = mind.scores[naming(trump, 0)] = _expected(deal, mind, WITH_PARTNER)
            mind.scores[naming(trump, 1)] = _expected(deal, mind, ALONE) - LONER_MARGIN
            if call > best:  # The call and the pass that matter then share their errors.
                best, mind.scores[PASS] = call, _expected(deal, mind, PASSING)


@inlined
def _score_cards(deal: Sim, mind: Mind, legal: int) -> None:
    turn, rows, shared, hidden = describe_turn(deal), mind.cards.rows, mind.shared, mind.hidden
    for unit in range(HIDDEN):
        shared[unit] = _input(rows, turn, 0, unit)
    while legal:
        card = describe_card(deal, first(legal))
        for unit in range(HIDDEN):
            hidden[unit] = shared[unit] + _input(rows, card, len(turn), unit)
        mind.scores[first(legal)] = CARD_SCALE * _output(mind.cards.out, hidden, 0)
        legal &= legal - 1


@entry_point
def score(deal: Sim, mind: Mind, legal: int) -> None:
    """Put how good each legal action looks into `mind.scores`."""
    if deal.phase >= PICK_UP:
        _score_cards(deal, mind, legal)
    else:
        _score_bids(deal, mind, legal)


@inlined
def pick(deal: Sim, mind: Mind, whim: float) -> int:
    """The action that looks best, after adding up to `whim` points to each at random."""
    legal = choices(deal)
    best, best_score = first(legal), -1e9
    if legal & (legal - 1):
        score(deal, mind, legal)
        while legal:
            value = mind.scores[first(legal)] + (whim * random.random() if whim else 0)
            if value > best_score:
                best, best_score = first(legal), value
            legal &= legal - 1
    return best


@inlined
def play_out(deal: Sim, mind: Mind, whim: float) -> int:
    """Let every seat follow its instinct, and return team 0's ending."""
    while not is_settled(deal):
        act(deal, pick(deal, mind, whim))
    return ending_with(deal, deal.tricks[deal.maker & 1])
