import pytest

from app.bots import casual
from app.rules.view import view
from tests.bots.houses import every_house, turns
from tests.notation import game_of

ORDERED = "order, discard 9s"  # Seat 0 makes hearts.


def choice(*args, **options):
    game = game_of(*args, **options)
    return str(casual.choose(view(game, game.deal.turn)))


@pytest.mark.parametrize(
    ("hands", "up", "moves", "expected"),
    [
        ("Ah Kh 9c Tc 9s", "9h", "", "order"),
        ("Jh Qh Th Ac As", "9h", "", "pass"),
        ("Jh Jd Ah Kh Qh", "9h", "", "order"),
        ("/ / / Kh 9c Tc 9s Ts", "Jh", "pass, pass, pass", "order"),
        ("/ Kh 9c Tc 9s Ts", "Jh", "pass", "pass"),
        ("Js Jc 9s Td 9d", "9h", "pass, pass, pass, pass", "call s"),
        ("/ / / 9c Tc Qc As 9d", "9h", "pass, " * 7, "call c"),
        ("/ / / Th Ac Ks Qd Ad", "9h", "order", "discard Qd"),
    ],
)
def test_it_bids_and_discards_by_the_book(hands, up, moves, expected):
    assert choice(hands, up, moves, preset="tournament") == expected


@pytest.mark.parametrize(
    ("hands", "plays", "expected"),
    [
        ("Th Qh Ac As Ad / /", "", "Qh"),
        ("Tc Qc Ac Ks Qd / /", "", "Ac"),
        ("9c / Ac Kc Jh Qd Td / Tc", "9c Ac Tc Qc", "Kc"),
        ("Ac / 9c Kc Jh Qd Td /", "Ac", "9c"),
        ("9c / Tc Kc Jh Qd Td /", "9c", "Kc"),
        ("9c / Jh Th Qd Td Ks /", "9c", "Th"),
        ("Ac / 9c / Jh Th Td Ks As", "Ac 9c", "Td"),
        ("Kc / 9c / Jh Th Td Ks As", "Kc 9c", "Th"),
        ("Jd / Th / Jh Qh Td Ks As", "Jd Th", "Qh"),
    ],
)
def test_it_plays_by_the_tips(hands, plays, expected):
    moves = ", ".join([ORDERED, *(f"play {card}" for card in plays.split())])
    dealer = "9s Qc" if "Qc" in plays else "9s"
    assert choice(f"{hands} / {dealer}", "9h", moves) == f"play {expected}"


def test_last_to_play_it_wins_as_cheaply_as_it_can():
    moves = f"{ORDERED}, play Qc, play 9c, play Tc"
    assert choice("Qc / 9c / Tc / 9s Kc Ac", "9h", moves) == "play Kc"


@every_house
def test_its_moves_are_legal_and_never_alone(house):
    for game in turns(house, 600):
        seen = view(game, game.deal.turn)
        move = casual.choose(seen)
        assert move in seen.private.legal
        assert not move.alone
