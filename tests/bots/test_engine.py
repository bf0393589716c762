"""The fast model of the game, held to app.rules."""

import random
from functools import reduce

import numpy as np
import pytest

from app.bots.engine import sim
from app.bots.engine.position import Position
from app.bots.engine.solver import makers_tricks
from app.bots.engine.stakes import stakes, win_chance
from app.bots.engine.tables import SWINGS, mask
from app.bots.engine.translate import action_of, with_open_hands
from app.bots.engine.worlds import WORLD
from app.rules.cards import RANKINGS, SEATS, team_of
from app.rules.deal import after, new_deal
from app.rules.legal import legal_moves
from app.rules.moves import PASS, Move
from app.rules.scoring import result
from app.rules.view import view
from tests.bots.houses import every_house, turns
from tests.notation import cards, game_of, rules


def opened(deal):
    return with_open_hands(deal, stakes(deal.rules, (0, 0), 0, deal.dealer))


@every_house
def test_the_simulation_follows_the_rules(house):
    for game in turns(house, 700):
        real, fast = game.deal, opened(game.deal)[0]
        moves = [move for move in legal_moves(real) if move.verb not in ("under", "redeal")]
        assert fast.turn == real.turn
        assert fast.hands.tolist() == [mask(hand) for hand in real.hands]
        assert sim.choices(fast) == sum(1 << action_of(move, real.upcard) for move in moves)
        if (end := after(real, moves[0])).phase == "over":
            points, tricks = result(end).points, result(end).tricks[team_of(end.maker or 0)]
            fast = opened(end)[0]
            assert (fast.phase, makers_tricks([fast])) == (sim.OVER, tricks)
            assert SWINGS[sim.ending_with(fast, tricks)] == points[0] - points[1]


def brute_force(deal, known):
    """The makers' tricks from here on, trying every legal card."""
    if deal.phase == "over":
        return 0
    key = (deal.hands, deal.trick, deal.turn)
    if key not in known:
        makers, outcomes = team_of(deal.maker), []
        for move in legal_moves(deal):
            then = after(deal, move)
            won = not then.trick and team_of(then.tricks[-1].winner) == makers
            outcomes.append(won + brute_force(then, known))
        known[key] = max(outcomes) if team_of(deal.turn) == makers else min(outcomes)
    return known[key]


@pytest.mark.parametrize("pack", [{}, {"deck": 32}, {"benny": True}], ids=str)
@pytest.mark.parametrize("trump", [trump for trump in RANKINGS if trump])
def test_the_solver_agrees_with_brute_force(trump, pack):
    house = rules(**(pack | ({"no_trump": True, "benny": False} if trump == "n" else {})))
    rng = random.Random(f"{trump}{pack}")
    for played in (0, 4, 5, 6, 7, 8, 9, 10, 11):
        deck = ()
        while not deck or deck[20] == "B" or deck[20][1] == trump:
            deck = tuple(rng.sample(house.pack, len(house.pack)))
        call = Move("call", suit=trump, alone=played in (0, 7))
        deal = reduce(after, [PASS] * rng.randint(4, 7) + [call], new_deal(house, 3, deck))
        for _ in range(played):
            deal = after(deal, rng.choice(legal_moves(deal)))
        taken = sum(team_of(trick.winner) == team_of(deal.maker) for trick in deal.tricks)
        assert makers_tricks(opened(deal)) == taken + brute_force(deal, {})


@every_house
def test_a_guess_at_the_hidden_cards_fits_all_that_was_seen(house):
    for game in turns(house, 200):
        real = game.deal
        position = Position(view(game, real.turn))
        assert (
            position.try_out(legal_moves(real)[:1], 1, game.number).points.any() or not real.trump
        )
        hands = position._deals[WORLD].hands.tolist()
        held = sum(hands)
        assert held.bit_count() == sum(hand.bit_count() for hand in hands)
        assert not held & int(position.now.played)
        assert [hand.bit_count() for hand in hands] == [len(hand) for hand in real.hands]
        assert not any(hands[seat] & int(position.now.lacks[seat]) for seat in SEATS)


def test_a_loner_is_taken_to_hold_the_high_trumps():
    def bowers_guessed(moves):
        position = Position(view(game_of("9c Tc 9s Ts 9d / Qs", "9h", moves), 0))
        guessed = 0
        for seed in range(60):
            position.try_out(position.view.private.legal[:1], 20, seed)
            guessed += (int(position._deals[WORLD].hands[1]) & mask(cards("Jh Jd"))).bit_count()
        return guessed

    assert bowers_guessed("pass, order alone") > 1.5 * bowers_guessed("pass, pass, pass, pass")


@pytest.mark.parametrize(
    "options", [{}, {"target": 21, "win_by_two": True}, {"deals": 100}], ids=str
)
def test_the_chance_of_winning_is_fair_and_rises_with_the_score(options):
    house = rules(**options)
    chances = [win_chance(house, (ours, 4), 7, 0) for ours in range(10)]
    assert chances == sorted(set(chances))
    assert chances == pytest.approx([1 - win_chance(house, (4, them), 7, 1) for them in range(10)])
    assert chances[4] > 0.5  # The dealer has the edge.


def test_points_are_worth_what_they_do_for_the_game():
    def worth(score, played=0, **options):
        return stakes(rules(**options), score, played, 0).worth

    assert worth((0, 0), target=21) == pytest.approx(SWINGS, abs=0.2)
    assert np.delete(worth((9, 9)), 3).tolist() == [-1, -1, -1, 1, 1, 1]
    deuce = worth((40, 40), win_by_two=True)
    assert deuce[-1] == deuce[-2] > deuce[-3]
    assert stakes(rules(deals=8), (7, 5), 7, 0).chance.tolist()[:3] == [0, 0.5, 1]
    assert worth((12, 3)).tolist() == list(SWINGS)  # An import that went on after the win.
