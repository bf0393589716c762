"""Club and expert: honest, sensible partners, and stronger than casual."""

import random
from statistics import fmean

import pytest
from msgspec.structs import replace

from app.bots import strong
from app.rules.deal import after, new_deal
from app.rules.house import PRESETS
from app.rules.legal import legal_moves
from app.rules.view import view
from bench.arena import points_a_deal, side_named
from tests.bots.houses import every_house, turns
from tests.notation import game_of

both_levels = pytest.mark.parametrize("level", ["club", "expert"])


def choice(level, *args, **options):
    game = game_of(*args, **options)
    return str(strong.choose(level, view(game, game.deal.turn)))


def with_hidden_cards_swapped(game, rng):
    """The same game to the mover's eyes, or None if the swap would have shown."""
    deal = game.deal
    touched = {card for _, move in deal.moves for card in move.cards}
    hidden = sorted(set(deal.deck) - {*deal.hands[deal.turn], deal.upcard, *touched})
    one, other = rng.sample(hidden, 2)
    deck = tuple({one: other, other: one}.get(card, card) for card in deal.deck)
    twin = new_deal(deal.rules, deal.dealer, deck)
    for _, move in deal.moves:
        if move not in legal_moves(twin):
            return None
        twin = after(twin, move)
    return replace(game, deal=twin)


@every_house
def test_moves_are_legal_and_ignore_hidden_cards(house):
    rng, compared = random.Random(1), 0
    for game in turns(house, 60):
        seen = view(game, game.deal.turn)
        moves = [strong.choose(level, seen) for level in ("club", "expert")]
        assert set(moves) <= set(seen.private.legal)
        if twin := with_hidden_cards_swapped(game, rng):
            compared += 1
            other = view(twin, game.deal.turn)
            assert [strong.choose(level, other) for level in ("club", "expert")] == moves
    assert compared > 25


@both_levels
@pytest.mark.parametrize(("ours", "expected"), [(0, "order alone"), (8, "order"), (9, "order")])
def test_it_goes_alone_only_if_that_helps_to_win(level, ours, expected):
    assert choice(level, "Jh Jd Ah Kh As", "9h", score=(ours, 5)) == expected


def test_at_nine_six_it_gives_away_two_points_to_stop_a_loner():
    hand = "9c Tc 9s Ts Qd"
    assert choice("expert", hand, "Jh", score=(9, 6)) == "order"
    assert choice("expert", hand, "Jh", score=(0, 0)) == "pass"


def test_against_nine_points_it_calls_what_it_would_otherwise_pass():
    """Their point wins the game, so a euchre costs nothing more."""
    rng = random.Random(2)
    others = [card for card in PRESETS["standard"].pack if card != "Ah"]
    hands = [" ".join(rng.sample(others, 5)) for _ in range(100)]
    calls = {
        score: sum(choice("expert", hand, "Ah", score=score) != "pass" for hand in hands)
        for score in [(0, 0), (9, 9)]
    }
    assert calls[9, 9] > 3 * calls[0, 0]


@both_levels
def test_it_keeps_the_guard_on_its_left_bower(level):
    assert choice(level, "/ / / Jd 9c 9s Ac Ad", "Th", "order") in ("discard 9s", "discard 9c")
    hands = "Tc Jh Ah / Ac / 9c / Jd 9s Ts Qs Td"
    moves = "order, discard Td, play Tc, play Ac, play 9c"
    assert choice(level, hands, "9h", moves)[-1] == "s"


@both_levels
def test_it_leads_no_trump_when_only_its_partner_can_have_one(level):
    hands = "Jh Ah Th Ks 9c / 9s Ts Tc Qc 9d / Qh / Js Qs Kc Td Qd"
    moves = "pass, pass, pass, pass, call h, play Jh, play 9d, play Qh, play Td"
    assert choice(level, hands, "Ad", moves) in ("play Ks", "play 9c")


@both_levels
def test_it_does_not_trump_its_partners_ace(level):
    hands = "Ac / 9c / Th Qh 9d Td Ks / 9s"
    assert choice(level, hands, "9h", "pass, order, discard 9s, play Ac, play 9c")[-1] != "h"


@both_levels
def test_it_uses_the_house_rules(level):
    junk = "9c Tc 9s Ts 9d"
    assert choice(level, junk, "Jh", farmers_hand="redeal") == "redeal"
    assert choice(level, junk, "Jh", farmers_hand="go_under").startswith("under")
    assert choice(level, "Ac Kc As Ad Ah", "9h", "pass, " * 4, no_trump=True).startswith("call n")
    gift = choice(
        level, "/ / Jh 9c Tc 9s Ts / Qs", "9h", "order alone, discard Qs", partners_best=True
    )
    assert gift == "give Jh"
    assert choice(level, f"/ {junk}", "9h", "order alone", defend_alone=True) == "pass"


@pytest.mark.parametrize("preset", PRESETS)
def test_expert_beats_casual(preset):
    sides = side_named("expert"), side_named("casual")
    assert fmean(points_a_deal(PRESETS[preset], *sides, pairs=40, seed=1)) > 0.1


def test_the_rates_of_calls_loners_and_euchres_stay_in_bounds():
    expert = side_named("expert")
    points_a_deal(PRESETS["tournament"], expert, side_named("club"), pairs=80, seed=2)
    counts = expert.counts
    assert 0.45 < counts["calls"] / counts["deals"] < 0.75
    assert 0.08 < counts["loners"] / counts["calls"] < 0.28
    assert 0.08 < counts["euchred"] / counts["calls"] < 0.28
