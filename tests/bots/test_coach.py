import re

import pytest

from app.bots import coach, strong
from app.bots.engine.position import Position
from app.bots.tips import TIPS
from app.rules.moves import parse_move
from app.rules.view import view
from tests.bots.houses import every_house, turns
from tests.notation import game_of

ORDERED = "order, discard 9s"  # Seat 0 makes hearts.
DEFENDING = "pass, order, discard 9s"
BOWERS_FELL = f"{ORDERED}, play Jh, play Jd, play Th, play 9h"


@pytest.mark.parametrize(
    ("hands", "moves", "move", "tip"),
    [
        ("Qh Th Ac Kd 9d / /", ORDERED, "play Qh", 1),
        ("Qh Th Ac Kd 9d / /", ORDERED, "play Th", None),
        ("Qh Th Ac Kd 9d / /", ORDERED, "play Ac", None),
        ("Qh Th Ac Kd 9d / /", DEFENDING, "play Ac", 2),
        ("Qh Th Ac Kd 9d / /", DEFENDING, "play Kd", None),
        ("Qh Th Ac Kd 9d / /", DEFENDING, "play Qh", None),
        ("Jh Kh Ac Kd 9d / /", "", "order", 3),
        ("Jh Qh Th Ac As / /", "", "order", None),
        ("9c / Th Td Qd Kd Ad / Tc", f"{ORDERED}, play 9c, play Th, play Tc", "play Ts", 4),
        ("Ac / 9c / Th Td Qd Kd Ad", f"{ORDERED}, play Ac, play 9c", "play Td", 5),
        ("Ac / 9c / Th Td Qd Kd Ad", f"{ORDERED}, play Ac, play 9c", "play Th", None),
        ("Ac / 9c Kc /", f"{ORDERED}, play Ac", "play 9c", 6),
        ("Ac / 9c Kc /", f"{ORDERED}, play Ac", "play Kc", None),
        ("Qc / 9c Kc /", f"{ORDERED}, play Qc", "play 9c", None),
        ("Jh Ac / Jd / Th", BOWERS_FELL, "play Ac", 7),
    ],
)
def test_a_tip_is_named_only_when_the_move_follows_it(hands, moves, move, tip):
    game = game_of(f"{hands} / 9s Ts Js Qs Ah", "9h", moves)
    seen, move = view(game, game.deal.turn), parse_move(move)
    assert move in seen.private.legal
    reason = coach.reason(seen, move, {move: 0.7})
    assert re.findall(r"tip (\d)", reason) == ([str(tip)] if tip else [])
    assert not tip or TIPS[tip - 1][1:-1] in reason


def test_a_sacrifice_is_explained_as_one():
    _, reason = strong.hint(view(game_of("9c Tc 9s Ts Qd", "Jh", score=(9, 6)), 0))
    assert "their loner would end the game" in reason


@every_house
def test_any_move_gets_one_sentence(house):
    for game in turns(house, 100):
        position = Position(view(game, game.deal.turn))
        for move in position.view.private.legal:
            assert re.fullmatch(r"[A-Z][^.]{20,200}\.", strong.explain(position, move))
