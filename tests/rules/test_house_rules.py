"""Each option, and each corner where two meet. Seat 3 deals, so seat 0 speaks first."""

import pytest
from pydantic import ValidationError

from app.rules.cards import RANKINGS
from app.rules.game import deal_again, next_dealer, undo_point
from app.rules.house import PRESETS, Options, describe, preset_of
from app.rules.legal import why_not
from app.rules.moves import parse_move
from app.rules.scoring import result
from app.rules.view import view
from tests.notation import SWEEP, cards, game_of, legal, played_out, rules, then

ROUND_ONE = "pass, pass, pass, pass"
STUCK = f"{ROUND_ONE}, pass, pass, pass"


def where(game):
    return game.deal.phase, game.deal.turn


def test_the_presets():
    assert {name: house.changed() for name, house in PRESETS.items()} == {
        "basic": {},
        "standard": {"going_alone": True},
        "tournament": {"going_alone": True, "stick_the_dealer": True},
        "canadian": {"going_alone": True, "stick_the_dealer": True, "canadian_loner": True},
        "british": {
            "going_alone": True,
            "benny": True,
            "canadian_loner": True,
            "defend_alone": True,
            "loner_lead": "left_of_loner",
            "target": 11,
        },
    }
    assert preset_of(rules("basic", going_alone=True)) == "standard"
    assert preset_of(rules(target=7)) is None


@pytest.mark.parametrize(
    "options",
    [
        {"benny": True, "no_trump": True},
        {"farmers_hand": "go_under", "benny": True},
        {"farmers_hand": "go_under", "deck": 28},
        {"deals": 8, "win_by_two": True},
        {"deals": 8, "target": 10},
        {"going_alone": False, "loner_lead": "left_of_loner"},
        {"going_alone": False, "canadian_loner": True},
        {"going_alone": False, "defend_alone": True},
        {"going_alone": False, "partners_best": True},
        {"target": 4},
        {"target": None},
        {"deals": 101},
        {"deals": True},
        {"jokers": 2},
    ],
    ids=str,
)
def test_senseless_options_are_refused_by_name(options):
    with pytest.raises(ValidationError) as refused:
        rules(**options)
    [error] = refused.value.errors()
    assert all(name in f"{error['loc']} {error['msg']}" for name in options)


def test_a_presets_own_target_does_not_clash_with_deals():
    assert rules("british", deals=8).target is None


def test_every_option_has_a_title_and_one_sentence():
    for field in Options.model_fields.values():
        assert field.title
        assert field.description.count(".") == 1
    assert [title for title, _ in describe(rules("basic", deals=8, deck=28))] == [
        "Fixed number of deals: 8",
        "Cards in the deck: 28, with eights",
    ]


def test_target():
    assert played_out(game_of(SWEEP, moves="order", score=(3, 0), target=5)).over
    assert not played_out(game_of(SWEEP, moves="order", score=(9, 0), target=15)).over


@pytest.mark.parametrize(("score", "over"), [((8, 9), False), ((8, 8), True), ((12, 12), True)])
def test_win_by_two(score, over):
    assert played_out(game_of(SWEEP, moves="order", score=score, win_by_two=True)).over == over


def test_a_fixed_number_of_deals_has_no_target_and_may_end_in_a_tie():
    game = played_out(game_of(SWEEP, moves="order", score=(12, 12), deals=2))
    assert not game.over
    second = game_of(f"/ {SWEEP}", dealer=0).deal.deck
    game = played_out(then(deal_again(game, 0, second), "order"))
    assert (game.over, game.score) == (True, (14, 14))


def test_under_fixed_deals_a_thrown_in_deal_does_not_count_and_is_dealt_again():
    game = game_of(moves=f"{ROUND_ONE}, {ROUND_ONE}", deals=1)
    assert (game.over, next_dealer(game.deal)) == (False, 3)


@pytest.mark.parametrize(
    ("bids", "leader"),
    [("call c alone", 1), ("pass, call c alone", 2), ("pass, call c", 0)],
)
def test_the_loners_left_leads(bids, leader):
    game = game_of(moves=f"{ROUND_ONE}, {bids}", loner_lead="left_of_loner")
    assert where(game) == ("play", leader)


def test_the_loners_left_is_skipped_if_it_sits_out_for_a_lone_defender():
    bids = f"{ROUND_ONE}, call c alone, pass, defend alone"
    assert where(game_of(moves=bids, loner_lead="left_of_loner", defend_alone=True)) == ("play", 3)


def test_canadian_loner_binds_the_dealers_partner_in_round_one_only():
    game = game_of(moves="pass", preset="canadian")
    assert legal(game) == {"pass", "order alone"}
    assert "must go alone" in why_not(game.deal, parse_move("order"))
    assert "order" in legal(then(game, "pass"))
    assert "call c" in legal(then(game, "pass, pass, pass, pass"))


def test_defenders_are_asked_in_turn_before_any_discard():
    game = game_of(moves="order alone", defend_alone=True)
    assert (where(game), legal(game)) == (("defend", 1), {"pass", "defend alone"})
    assert where(then(game, "pass")) == ("defend", 3)
    assert len(then(game, "pass").deal.hands[3]) == 5
    assert where(then(game, "pass, pass")) == ("pick_up", 3)
    assert where(game_of(moves="order", defend_alone=True)) == ("pick_up", 3)


@pytest.mark.parametrize("partners_best", [False, True])
def test_the_first_yes_ends_the_asking_and_a_dealer_who_then_sits_out_takes_nothing(partners_best):
    game = game_of(
        moves="order alone, defend alone", defend_alone=True, partners_best=partners_best
    )
    deal = played_out(game).deal
    assert not deal.upcard_taken
    assert {len(trick.plays) for trick in deal.tricks} == {2}


def test_a_euchre_by_a_lone_defender_scores_four_and_bonuses_do_not_add_up():
    bids = "pass, order alone, defend alone"
    game = played_out(game_of(SWEEP, moves=bids, defend_alone=True, super_euchre=True))
    assert game.score == (4, 0)


def test_super_euchre_needs_all_five():
    assert played_out(game_of(SWEEP, moves="pass, order", super_euchre=True)).score == (4, 0)
    four = "Jh Jd Ah Kh 9c / Ac Kc Qc Jc Tc / / Qh Th"
    assert played_out(game_of(four, moves="pass, order", super_euchre=True)).score == (2, 0)


def test_partners_best_comes_after_the_dealers_discard_and_is_face_down():
    game = game_of("/ / Jh / As", moves="order alone, discard As", partners_best=True)
    assert where(game) == ("give", 2)
    game = then(game, "give Jh")
    assert (where(game), len(legal(game))) == (("make_room", 0), 6)
    assert "discard Jh" in legal(game)
    assert all("Jh" not in repr(view(game, seat)) for seat in (1, 3))
    assert undo_point(game.deal, 2) is None


def test_under_partners_best_an_idle_dealer_picks_up_only_when_the_partner_ordered():
    game = game_of("/ / / As", moves="pass, order alone", partners_best=True)
    assert where(game) == ("pick_up", 3)
    assert "give 9h" in legal(then(game, "discard As"))
    called = game_of(moves=f"{ROUND_ONE}, pass, call c alone", partners_best=True)
    assert (where(called), len(called.deal.hands[3])) == (("give", 3), 5)


def test_a_lone_dealer_may_shed_the_upcard_to_make_room():
    bids = "pass, pass, pass, order alone, discard As, give Jh"
    assert "discard 9h" in legal(game_of("/ Jh / / As", moves=bids, partners_best=True))


def test_natural_trump_counts_neither_the_left_bower_nor_the_upcard():
    no_hearts = "Jd 9c Tc Qc Kc"
    game = game_of(no_hearts, natural_trump=True)
    assert legal(game) == {"pass"}
    assert "must hold a heart" in why_not(game.deal, parse_move("order"))
    assert legal(game_of(f"/ / / {no_hearts}", moves="pass, pass, pass", natural_trump=True)) == {
        "pass"
    }
    round_two = game_of(
        no_hearts, moves=ROUND_ONE, preset="basic", natural_trump=True, no_trump=True
    )
    assert legal(round_two) == {"pass", "call c", "call d", "call n"}


def test_a_stuck_dealer_with_only_the_turned_down_suit_has_a_call():
    options = {"preset": "basic", "stick_the_dealer": True, "natural_trump": True}
    assert legal(game_of("/ / / Ah Kh Qh Jh Th", moves=STUCK, **options)) == {
        "call c",
        "call d",
        "call s",
    }
    assert legal(game_of("/ / / Ah Kh Qh Jh Tc", moves=STUCK, **options)) == {"call c"}


def test_discard_upcard():
    assert "discard 9h" in legal(game_of(moves="order", discard_upcard=True))


def test_going_under_swaps_three_for_the_kitty_once_a_deal_and_then_bids():
    game = game_of("9c 9d Ts As Ks / 9s Tc Td", kitty="Jh Jd Ah", farmers_hand="go_under")
    assert {move for move in legal(game) if "under" in move} == {"under 9c 9d Ts"}
    assert "under 9s Tc Td" in legal(then(game, "pass"))
    game = then(game, "under Ts 9d 9c")
    assert (where(game), set(game.deal.hands[0])) == (("order", 0), set(cards("Jh Jd Ah As Ks")))
    assert "9c" not in repr(view(game, 1))
    assert not any("under" in move for move in legal(then(game, "pass")))
    assert undo_point(game.deal, 0) is None


def test_a_farmers_hand_is_claimed_before_the_first_bid_or_never():
    for rule in ("go_under", "redeal"):
        game = game_of("9c 9d 9s Tc Td", moves=ROUND_ONE, farmers_hand=rule)
        assert {move.split()[0] for move in legal(game)} == {"pass", "call"}


@pytest.mark.parametrize(
    ("hand", "rule", "may"),
    [
        ("9c 9d 9s Tc Td", "redeal", True),
        ("9c 9d 9s Tc Td", "ace_no_face", True),
        ("9c 9d 9s Tc Td", "off", False),
        ("9c 9d 9s Tc Ad", "redeal", False),
        ("9c 9d 9s Tc Ad", "ace_no_face", True),
        ("9c 9d 9s Tc Kd", "ace_no_face", False),
        ("9c 9d 9s Ac Ad", "ace_no_face", False),
    ],
)
def test_who_may_claim_a_redeal(hand, rule, may):
    assert ("redeal" in legal(game_of(hand, farmers_hand=rule))) == may


def test_a_redeal_is_by_the_same_dealer():
    game = game_of("9c 9d 9s Tc Td", moves="redeal", farmers_hand="redeal")
    assert (result(game.deal).outcome, next_dealer(game.deal)) == ("redeal", 3)


@pytest.mark.parametrize(("deck", "lowest"), [(24, "9"), (28, "8"), (32, "7")])
def test_a_larger_deck_leaves_hands_at_five(deck, lowest):
    deal = game_of(deck=deck).deal
    assert (len(deal.kitty), {len(hand) for hand in deal.hands}) == (deck - 21, {5})
    assert RANKINGS["h"].sort(deal.deck)[-1][0] == lowest


def test_the_benny_beats_the_right_bower_and_follows_trump():
    hands = "Jh / B 9c Tc Qc Kc / Th / As Qh"
    game = game_of(hands, moves="order, discard As, play Jh", benny=True)
    assert legal(game) == {"play B"}
    assert then(game, "play B, play Th, play Qh").deal.tricks[0].winner == 1


def test_a_turned_up_benny_is_called_by_the_dealer_before_any_hand_is_shown():
    game = game_of("/ / / Ah Kh Qh Jh Th", up="B", benny=True, natural_trump=True)
    assert where(game) == ("benny", 3)
    assert legal(game) == {f"call {suit}{alone}" for suit in "cdhs" for alone in ("", " alone")}
    assert all(view(game, seat).private.hand == view(game, seat).dealt == () for seat in range(4))
    game = then(game, "call s")
    assert (where(game), game.deal.maker, game.deal.hands[3][0]) == (("pick_up", 3), 3, "B")
    assert "discard B" not in legal(game)
    assert undo_point(game.deal, 3) is None


def test_no_trump_has_no_bowers_and_no_ruffs():
    assert "call n" not in legal(game_of(no_trump=True))
    hands = "Jd / Qd / Jh Ah Kh Qh Th / 9d"
    game = game_of(
        hands, moves=f"{ROUND_ONE}, call n, play Jd, play Qd, play Jh, play 9d", no_trump=True
    )
    assert game.deal.tricks[0].winner == 1
