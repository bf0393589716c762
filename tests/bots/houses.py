"""Tables that have every house rule among them, and the turns of games played at them."""

from itertools import islice

import pytest

from app.rules.house import PRESETS
from tests.notation import random_game, rules

HOUSES = {
    **PRESETS,
    "partners best": rules(partners_best=True, discard_upcard=True, defend_alone=True),
    "go under": rules("canadian", farmers_hand="go_under", natural_trump=True, win_by_two=True),
    "no trump": rules("tournament", no_trump=True, deck=28, super_euchre=True, deals=6),
    "big pack": rules("british", deck=32, partners_best=True, natural_trump=True, target=21),
    "redeal": rules("basic", farmers_hand="ace_no_face", no_trump=True, target=5),
}
every_house = pytest.mark.parametrize("house", HOUSES.values(), ids=HOUSES)


def turns(house, count):
    """Positions from random games, in each of which it is somebody's turn."""
    games = (game for seed in range(count) for game in random_game(house, seed))
    return islice((game for game in games if game.deal.turn is not None), count)
