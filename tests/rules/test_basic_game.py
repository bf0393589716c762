"""The basic game, going alone and stick the dealer. Seat 3 deals, so seat 0 speaks first."""

import pytest

from app.rules.cards import RANKINGS
from app.rules.game import next_dealer, undo_point
from app.rules.legal import why_not
from app.rules.moves import MalformedMove, parse_move
from app.rules.scoring import result
from app.rules.view import view
from tests.notation import SWEEP, cards, game_of, legal, played_out, then

ROUND_ONE = "pass, pass, pass, pass"


def why(game, move):
    assert move not in legal(game)
    return why_not(game.deal, parse_move(move))


def hearts(led, hand):
    """Hearts are trump, seat 0 has led this card, and seat 1 holds this hand."""
    return game_of(f"{led} / {hand} / / As", "Qh", f"order, discard As, play {led}")


def test_trump_ranks_from_the_bowers_down_and_the_left_bower_sorts_with_it():
    assert RANKINGS["h"].sort(cards("9h Ad Jd Qh Ah Jh Th Kh")) == cards("Jh Jd Ah Kh Qh Th 9h Ad")


def test_a_led_left_bower_calls_for_trump():
    assert legal(hearts("Jd", "9h Ad 9c Tc Qc")) == {"play 9h"}


def test_the_left_bower_does_not_follow_its_printed_suit_and_so_may_ruff_it():
    game = game_of("Ad / Jd 9c Tc Qc Kc / 9d / As Td", "Qh", "order, discard As, play Ad")
    assert {"play Jd", "play 9c"} <= legal(game)
    assert then(game, "play Jd, play 9d, play Td").deal.tricks[0].winner == 1


def test_a_high_card_of_another_suit_does_not_win():
    hands = "9c / Ad Kd Qd Td 9d / Tc / As Ks Qs Js Ts"
    game = game_of(hands, "Qh", "order, discard Ts, play 9c, play Ad, play Tc, play As")
    assert game.deal.turn == game.deal.tricks[0].winner == 2


@pytest.mark.parametrize(
    ("led", "hand", "move", "reason"),
    [
        (
            "Ah",
            "Jd 9c Tc Qc Kc",
            "play 9c",
            "Hearts were led, and your jack of diamonds is a heart.",
        ),
        (
            "Ad",
            "Jd 9d Tc Qc Kc",
            "play Jd",
            "Diamonds were led, and your jack of diamonds is a heart.",
        ),
        ("Ac", "Jd 9d Tc Qc Kc", "play 9d", "Clubs were led, so you must play a club."),
        ("Ac", "Jd 9d Tc Qc Kc", "play Ks", "You don't hold the king of spades."),
        ("Ac", "Jd 9d Tc Qc Kc", "pass", "It is your turn to play a card."),
    ],
)
def test_an_illegal_card_is_explained(led, hand, move, reason):
    assert why(hearts(led, hand), move) == reason


def test_the_dealer_takes_the_upcard_and_discards_another():
    game = game_of("/ / / 9c Tc Jc Qc Kc", "9h", "order")
    assert (game.deal.turn, len(game.deal.hands[3])) == (3, 6)
    assert legal(game) == {f"discard {card}" for card in cards("9c Tc Jc Qc Kc")}
    assert "discard another" in why(game, "discard 9h")


def test_round_two_offers_every_suit_but_the_one_turned_down():
    game = game_of(moves=ROUND_ONE, preset="basic")
    assert legal(game) == {"pass", "call c", "call d", "call s"}
    assert why(game, "call h") == "Hearts were turned down, so name another suit."
    assert why(game, "call c alone") == "This table plays without going alone."
    assert then(game, "pass, call c").deal.phase == "play"


def test_eight_passes_score_nothing_and_the_deal_moves_left():
    game = game_of(moves=f"{ROUND_ONE}, {ROUND_ONE}")
    assert (result(game.deal).outcome, game.score, next_dealer(game.deal)) == (
        "passed_out",
        (0, 0),
        0,
    )


def test_a_stuck_dealer_may_not_pass():
    game = game_of(moves=f"{ROUND_ONE}, pass, pass, pass", preset="tournament")
    assert "sticks the dealer" in why(game, "pass")


@pytest.mark.parametrize(
    ("bids", "outcome", "score"),
    [
        ("order", "march", (2, 0)),
        ("order alone", "lone_march", (4, 0)),
        ("pass, order", "euchre", (2, 0)),
        ("pass, order alone", "euchre", (2, 0)),
    ],
)
def test_what_five_tricks_score(bids, outcome, score):
    game = played_out(game_of(SWEEP, moves=bids))
    assert (result(game.deal).outcome, game.score) == (outcome, score)


@pytest.mark.parametrize("bid", ["order", "order alone"])
def test_three_or_four_tricks_score_one(bid):
    game = played_out(game_of("Jh Jd Ah Kh 9c / Ac Kc Qc Jc Tc / / Qh Th", moves=bid))
    assert (result(game.deal).tricks, game.score) == ((4, 1), (1, 0))


def test_the_first_team_to_ten_wins():
    assert played_out(game_of(SWEEP, moves="order", score=(8, 9))).over
    assert not played_out(game_of(SWEEP, moves="order", score=(7, 9))).over


@pytest.mark.parametrize(
    "bids", ["pass, pass, order alone", f"{ROUND_ONE}, pass, pass, call c alone"]
)
def test_against_a_loner_on_the_dealers_right_the_dealers_partner_leads(bids):
    deal = played_out(game_of(moves=bids)).deal
    assert deal.tricks[0].plays[0][0] == 1
    assert all(seat != 0 for trick in deal.tricks for seat, _ in trick.plays)


def test_a_lone_deal_ends_while_the_partner_still_holds_five_cards():
    deal = played_out(game_of(SWEEP, moves="order alone")).deal
    assert (deal.phase, len(deal.hands[2])) == ("over", 5)


def test_a_dealer_whose_partner_orders_alone_does_not_pick_up():
    deal = game_of(moves="pass, order alone").deal
    assert (deal.phase, deal.turn, deal.upcard_taken) == ("play", 0, False)


def test_a_foregone_conclusion_is_still_played_card_by_card():
    deal = played_out(game_of(SWEEP, moves="order")).deal
    assert sum(move.verb == "play" for _, move in deal.moves) == 20


def test_only_the_dealer_knows_the_discard():
    game = game_of("/ / / As", moves="order, discard As")
    assert [str(move) for move in view(game, 3).face_down] == ["discard As"]
    assert all("As" not in repr(view(game, seat)) for seat in (0, 1, 2))


def test_an_undo_goes_back_to_your_last_move_of_this_deal():
    deal = game_of(moves="pass, pass, order").deal
    assert [undo_point(deal, seat) for seat in range(4)] == [0, 1, 2, None]


@pytest.mark.parametrize("text", ["", "play", "play 1c", "call x", "pass alone", "under 9c 9c Tc"])
def test_text_that_is_no_move(text):
    with pytest.raises(MalformedMove):
        parse_move(text)
