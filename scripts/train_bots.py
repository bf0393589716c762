"""Rebuild the bots' weights from a seed, by self-play alone.

    python -m scripts.train_bots

The networks play deals among themselves. At a turn, every legal action is played out on the same
cards: the bidding network learns to forecast those endings, and the card network to prefer the
cards that did best.
"""

import argparse
import math
import random
import time
from pathlib import Path
from typing import Any, get_args

import numpy as np

from app.bots.engine import sim
from app.bots.engine.compiled import aligned, compiled, count, entry_point, inlined
from app.bots.engine.features import describe_bid, describe_card, describe_turn
from app.bots.engine.instinct import (
    ALONE,
    CARD_SCALE,
    HIDDEN,
    PASSING,
    WITH_PARTNER,
    Mind,
    Net,
    forecast,
    pick,
    play_out,
    score,
    sense,
)
from app.bots.engine.position import WEIGHTS, parts
from app.bots.engine.sim import Sim, act, choices, for_team, is_settled, naming
from app.bots.engine.stakes import stakes
from app.bots.engine.tables import ENDINGS, JOKER, NO_TRUMP, SWINGS
from app.bots.engine.translate import undealt
from app.bots.engine.worlds import any_of
from app.rules.house import PRESETS, Preset, Rules

TABLES, DEALS_A_TABLE = 32, 64  # One step of learning.
LEARNING_RATE, WEIGHT_DECAY = 0.004, 0.02
REPORT_EVERY = 500
# Few deals reach round two, so the commoner turns are learned from only now and then.
ROUND_ONE_SHARE, CARD_SHARE = 0.25, 0.2
SCORES = (*range(10), 2, 3, 4, 8, 9)


@compiled
def shuffle(deal: Sim) -> None:
    """Deal at random, to seats of whom some are timid or rash, as people are."""
    cards = deal.pack
    for place in range(20):
        card = 1 << any_of(cards)
        deal.hands[place & 3] |= card
        cards ^= card
    deal.upcard = any_of(cards)
    if deal.upcard == JOKER:
        deal.phase, deal.turn = sim.BENNY, deal.dealer
    for seat in range(4):
        deal.caution[seat] = random.gauss(0.1, 0.4) if random.random() < 0.5 else 0


@compiled
def try_out(deals: list[Sim], mind: Mind, action: int) -> int:
    """The mover's ending after this action in deals[1]."""
    deals[2] = deals[1]
    act(deals[2], action)
    return for_team(deals[1].turn, play_out(deals[2], mind, 0.0))


@compiled
def blame(net: Net, slope: Net, mind: Mind, features: tuple[int, ...], outputs: int) -> None:
    """Backpropagate the errors in `mind.forecast`, given the activations in `mind.hidden`."""
    for unit in range(HIDDEN):
        mind.hidden[unit], mind.shared[unit] = max(mind.hidden[unit], 0), 0
    for index in range(outputs):
        error = mind.forecast[index]
        for unit in range(HIDDEN):
            slope.out[index, unit] += error * mind.hidden[unit]
            mind.shared[unit] += error * net.out[index, unit]
    for unit in range(HIDDEN):
        mind.shared[unit] *= mind.hidden[unit] > 0
    for index in range(len(features)):
        for unit in range(HIDDEN):
            slope.rows[index, features[index], unit] += mind.shared[unit]


@inlined
def learn_bid(deals: list[Sim], mind: Mind, slope: Mind, legal: int) -> None:
    deal = deals[1]
    defending = deal.phase == sim.DEFEND
    passing = try_out(deals, mind, sim.PASS) if legal >> sim.PASS & 1 else -1
    for trump in range(NO_TRUMP + 1):
        lone = sim.DEFEND_ALONE if defending else naming(trump, 1)
        if not (trump == deal.trump if defending else legal >> naming(trump, 0) & 0b11):
            continue
        together = -1 if defending else try_out(deals, mind, naming(trump, 0))
        alone = try_out(deals, mind, lone) if legal >> lone & 1 else -1
        forecast(deal, mind, trump)
        for way, ending in ((PASSING, passing), (WITH_PARTNER, together), (ALONE, alone)):
            for other in range(ENDINGS):
                error = mind.forecast[way * ENDINGS + other] - (other == ending)
                mind.forecast[way * ENDINGS + other] = error if ending >= 0 else 0
        blame(mind.bids, slope.bids, mind, describe_bid(deal, trump), 3 * ENDINGS)


@inlined
def learn_card(deals: list[Sim], mind: Mind, slope: Mind, legal: int) -> None:
    """A policy gradient, with enough entropy that an output stays in proportion to points."""
    deal, gains = deals[1], slope.scores
    for card in range(JOKER + 1):
        if legal >> card & 1:
            gains[card] = SWINGS[try_out(deals, mind, card)]
    score(deal, mind, legal)
    top, total, mean = -1e9, 0.0, 0.0
    for card in range(JOKER + 1):
        if legal >> card & 1:
            top = max(top, mind.scores[card])
    for card in range(JOKER + 1):
        if legal >> card & 1:
            gains[card] -= mind.scores[card]
            mind.scores[card] = math.exp((mind.scores[card] - top) / CARD_SCALE) + 0.01
            total += mind.scores[card]
            mean += mind.scores[card] * gains[card]
    for card in range(JOKER + 1):
        if legal >> card & 1:
            features = describe_turn(deal) + describe_card(deal, card)
            sense(mind.cards.rows, mind.hidden, features)
            mind.forecast[0] = mind.scores[card] / total * (mean / total - gains[card])
            blame(mind.cards, slope.cards, mind, features, 1)


@entry_point
def practise(deals: list[Sim], mind: Mind, slope: Mind, seed: int) -> None:
    random.seed(seed)
    for _ in range(DEALS_A_TABLE):
        deals[1] = deals[0]
        deal = deals[1]
        shuffle(deal)
        study_cards = random.random() < CARD_SHARE
        while not is_settled(deal) and (study_cards or deal.phase < sim.PICK_UP):
            legal = choices(deal)
            if count(legal) > 1 and deal.phase >= sim.PICK_UP:
                learn_card(deals, mind, slope, legal)
            elif count(legal) > 1 and (
                deal.phase != sim.ORDER or random.random() < ROUND_ONE_SHARE
            ):
                learn_bid(deals, mind, slope, legal)
            act(deal, pick(deal, mind, 0.1))


def some_rules(rng: random.Random) -> Rules:
    """Mostly the presets, and otherwise any mixture of house rules."""
    if rng.random() < 0.75:
        return PRESETS[rng.choices(get_args(Preset), weights=(1, 3, 6, 1, 1))[0]]
    switches = ("stick_the_dealer", "canadian_loner", "defend_alone", "super_euchre")
    switches_too = ("partners_best", "natural_trump", "discard_upcard")
    options: dict[str, Any] = {name: rng.random() < 0.35 for name in switches + switches_too}
    options |= rng.choice([{"benny": True}, {"no_trump": True}, {"no_trump": True}, {}])
    options["deck"] = rng.choice([24, 24, 28, 32])
    options["loner_lead"] = rng.choice(["left_of_dealer", "left_of_loner"])
    return Rules(going_alone=True, **options)


def train(seed: int, steps: int) -> dict[str, Any]:
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    mind, slope = aligned(Mind), aligned(Mind)
    for net in (mind.bids, mind.cards):
        net.rows[0] = noise.normal(0.1, 0.2, HIDDEN)  # Rows that are never used stay zero.
        net.out[:] = noise.normal(0, 0.1, net.out.shape)
    weights, slopes = parts(mind), parts(slope)
    moments = {name: (np.zeros_like(each), np.zeros_like(each)) for name, each in weights.items()}
    for step in range(1, steps + 1):
        for _ in range(TABLES):
            rules = some_rules(rng)
            at_stake = stakes(rules, (rng.choice(SCORES), rng.choice(SCORES)), 0, 0)
            deals = undealt(rules, 0, rules.pack[0], at_stake)
            practise(deals, mind, slope, rng.getrandbits(31))
        rate = LEARNING_RATE * min(step / 20, 1) * (1 - step / steps)
        for name, (mean, square) in moments.items():  # AdamW.
            mean += 0.2 * (slopes[name] - mean)
            square += max(0.005, 1 / step) * (slopes[name] ** 2 - square)
            mean[np.abs(mean) < 1e-20] = 0  # Subnormal numbers are slow.
            weights[name] -= rate * (mean / (np.sqrt(square) + 0.3) + WEIGHT_DECAY * weights[name])
            slopes[name][:] = 0
        if (steps - step) % REPORT_EVERY == 0:
            print(f"{step * TABLES * DEALS_A_TABLE:,} deals, {time.process_time():.0f} s of CPU")
    return {name: each.astype(np.float16) for name, each in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bots' weights by self-play.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=7500)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    np.savez_compressed(args.out, **train(args.seed, args.steps))


if __name__ == "__main__":
    main()
