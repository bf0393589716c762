"""What holds for every game, under random combinations of the house rules."""

import random
from collections import Counter
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from app.rules.cards import ALL_CARDS, SEATS, partner_of
from app.rules.deal import after, new_deal
from app.rules.legal import legal_moves, why_not
from app.rules.moves import PASS, PLAY, Move, parse_move
from app.rules.scoring import result
from app.rules.view import public_view, view
from tests.notation import house_rules, random_game

games = st.builds(lambda house, seed: list(random_game(house, seed)), house_rules(), st.integers())


def out_of_sight(deal):
    """The cards that are in no hand and have not been played."""
    moves = [move for _, move in deal.moves]
    buried = [card for move in moves if move.verb in ("discard", "under") for card in move.cards]
    kitty = () if any(move.verb == "under" for move in moves) else deal.kitty
    return [*buried, *kitty, *([] if deal.upcard_taken else [deal.upcard])]


@settings(max_examples=150)
@given(games)
def test_every_game_ends_and_until_then_somebody_has_a_move_and_cards_are_conserved(positions):
    assert positions[-1].over
    for game in positions:
        deal = game.deal
        assert bool(legal_moves(deal)) == (deal.phase != "over")
        held = [card for hand in deal.hands for card in hand]
        played = [move.cards[0] for _, move in deal.moves if move.verb == "play"]
        assert Counter(held + played + out_of_sight(deal)) == Counter(game.rules.pack)
        assert deal.phase != "play" or deal.turn not in deal.idle


@settings(max_examples=50)
@given(games)
def test_the_score_is_the_sum_of_the_deals_and_a_replay_gives_the_same_state(positions):
    game = positions[-1]
    points = [result(deal).points for deal in game.deals]
    assert game.score == tuple(map(sum, zip(*points, strict=True)))
    assert all(min(each) == 0 and max(each) in (0, 1, 2, 4) for each in points)
    for deal in game.deals:
        replayed = new_deal(game.rules, deal.dealer, deal.deck)
        for _, move in deal.moves:
            replayed = after(replayed, parse_move(str(move)))
        assert replayed == deal
    assert not any(earlier.over for earlier, _ in pairwise(positions))


def seen_by(deal, seat):
    """Every card that this seat has had sight of, worked out from the moves alone."""
    seen = {deal.upcard, *(() if deal.phase == "benny" else deal.dealt(seat))}
    for mover, move in deal.moves:
        if move.verb == "play" or (move.verb == "give" and mover == partner_of(seat)):
            seen.update(move.cards)
        if move.verb == "under" and mover == seat:
            seen.update(deal.kitty)
    return seen


@settings(max_examples=60)
@given(games, st.integers())
def test_no_view_and_no_refusal_depends_on_a_card_that_the_seat_cannot_see(positions, seed):
    rng = random.Random(seed)
    tries = [PASS, Move("order"), Move("call", suit="s"), *(PLAY[card] for card in ALL_CARDS)]
    for game in rng.sample(positions, min(40, len(positions))):
        deal, seat = game.deal, rng.choice(SEATS)
        hidden = sorted(set(deal.deck) - seen_by(deal, seat))
        swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))

        def swapped(cards, swap=swap):
            return tuple(swap.get(card, card) for card in cards)

        other = new_deal(game.rules, deal.dealer, swapped(deal.deck))
        for _, move in deal.moves:
            other = after(other, move._replace(cards=swapped(move.cards)))
        assert view(replace(game, deal=other), seat) == view(game, seat)
        assert public_view(other) == public_view(deal)
        for move in tries if deal.turn == seat else ():
            assert move in legal_moves(deal) or why_not(other, move) == why_not(deal, move)
