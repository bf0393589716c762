"""Random deals, played in step with OpenSpiel's independent Euchre.

EUCHRE_OPENSPIEL_DEALS=20000 plays that many under each set of rules.
"""

import os
import random
from collections import Counter

import pytest

from app.rules.cards import SUITS
from app.rules.deal import after, new_deal
from app.rules.legal import legal_moves
from app.rules.scoring import result
from tests.notation import rules

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")

DEALS = int(os.environ.get("EUCHRE_OPENSPIEL_DEALS", 700))
PASS, FIRST_SUIT, ALONE, WITH_PARTNER = 24, 25, 29, 30


def number(card):
    return "9TJQKA".index(card[0]) * 4 + SUITS.index(card[1])


def action(deal, move):
    if move.cards:
        return number(move.cards[0])
    return PASS if move.verb == "pass" else FIRST_SUIT + SUITS.index(move.suit or deal.upcard[1])


def answer_who_plays(state, deal):
    """OpenSpiel asks who goes alone after the discard, and it asks defenders against any maker."""
    while not state.is_terminal() and ALONE in state.legal_actions():
        seat = state.current_player()
        alone = deal.alone if seat == deal.maker else seat == deal.lone_defender
        state.apply_action(ALONE if alone else WITH_PARTNER)


@pytest.mark.parametrize(
    "options",
    [{}, {"stick_the_dealer": True}, {"stick_the_dealer": True, "defend_alone": True}],
    ids=["standard", "tournament", "lone defence"],
)
def test_the_turn_the_legal_moves_and_the_score_agree(options):
    house, rng, outcomes = rules(**options), random.Random(1), Counter()
    parameters = {
        "stick_the_dealer": house.stick_the_dealer,
        "allow_lone_defender": house.defend_alone,
    }
    theirs = pyspiel.load_game("euchre", parameters)
    for _ in range(DEALS):
        deal = new_deal(house, rng.randrange(4), tuple(rng.sample(house.pack, 24)))
        state = theirs.new_initial_state()
        state.apply_action(deal.dealer)
        for index in range(20):
            state.apply_action(number(deal.dealt((deal.dealer + index) % 4)[index // 4]))
        state.apply_action(number(deal.upcard))

        while moves := legal_moves(deal):
            move = moves[0] if rng.random() < 0.6 else rng.choice(moves)
            if deal.phase == "play" and not deal.tricks and not deal.trick:
                if deal.trump == deal.upcard[1] and not deal.upcard_taken:
                    state.apply_action(state.legal_actions()[0])  # Its idle dealer still discards.
                answer_who_plays(state, deal)
            if deal.phase != "defend":
                assert state.current_player() == deal.turn
                assert set(state.legal_actions()) == {action(deal, each) for each in moves}
                state.apply_action(action(deal, move))
            deal = after(deal, move)

        outcome, points, _ = result(deal)
        assert state.is_terminal()
        assert state.returns()[0] == points[0] - points[1]
        outcomes[outcome] += 1
    assert {"made", "march", "euchre"} <= outcomes.keys()
    assert ("lone_euchre" in outcomes) == house.defend_alone
