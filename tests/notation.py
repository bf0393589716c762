"""A short notation, so that a test reads like a hand on the table."""

import random

from hypothesis import strategies as st

from app.rules.cards import Card
from app.rules.game import deal_again, new_game, next_dealer, play
from app.rules.house import Options, Rules, resolve
from app.rules.legal import legal_moves
from app.rules.moves import parse_move


def cards(text):
    return tuple(map(Card, text.split()))


def rules(preset="standard", **options):
    return resolve(preset, Options(**options))


def stacked(pack, hands, up, kitty=""):
    """A deck that deals these hands ("Jd 9c / Ah / / ") and fills the gaps from the pack."""
    parts = [*(cards(hand) for hand in (hands + "///").split("/")[:4]), cards(f"{up} {kitty}")]
    rest = [card for card in pack if not any(card in part for part in parts)]
    deck = []
    for part in parts[:4]:
        deck += [*part, *(rest.pop(0) for _ in range(5 - len(part)))]
    return (*deck, *parts[4], *rest)


def game_of(hands="", up="9h", moves="", *, dealer=3, kitty="", score=(0, 0), **options):
    """A game after some moves. Seat 3 deals unless told otherwise, so seat 0 speaks first."""
    house = rules(**options)
    return then(new_game(house, dealer, stacked(house.pack, hands, up, kitty), score), moves)


def then(game, moves):
    """Make legal moves, as in "pass, order, discard 9c"."""
    for move in map(parse_move, filter(str.strip, moves.split(","))):
        assert move in legal_moves(game.deal), f"{move} is not among {legal(game)}"
        game = play(game, move)
    return game


def legal(game):
    return {str(move) for move in legal_moves(game.deal)}


def random_game(house, seed):
    """Every position of a game of random moves, those where a deal has just ended included."""
    rng = random.Random(seed)

    def deck():
        return tuple(rng.sample(house.pack, len(house.pack)))

    game = new_game(house, rng.randrange(4), deck())
    yield game
    while not game.over:
        if game.deal.phase == "over":
            game = deal_again(game, next_dealer(game.deal), deck())
        else:
            moves = legal_moves(game.deal)
            # Passing is one move among many, so without help round two would be rare.
            passes = moves[0].verb == "pass" and rng.random() < 0.6
            game = play(game, moves[0] if passes else rng.choice(moves))
        yield game


SWEEP = "Jh Jd Ah Kh Qh"  # With hearts as trump, this hand takes all five tricks.


def played_out(game):
    """Finish the deal. Each seat plays its first legal card, and discards or gives its last."""
    while moves := legal_moves(game.deal):
        game = play(game, moves[0] if game.deal.phase in ("play", "defend") else moves[-1])
    return game


@st.composite
def house_rules(draw):
    """Any combination of options that makes sense, in a game that is short."""
    switches = [name for name, field in Options.model_fields.items() if field.annotation is bool]
    options = {name: draw(st.booleans()) for name in switches} | {
        "loner_lead": draw(st.sampled_from(["left_of_dealer", "left_of_loner"])),
        "farmers_hand": draw(st.sampled_from(["off", "go_under", "redeal", "ace_no_face"])),
        "deck": draw(st.sampled_from([24, 28, 32])),
        "target": draw(st.integers(5, 11)),
    }
    if draw(st.booleans()):
        options |= {"deals": draw(st.integers(1, 6)), "target": None, "win_by_two": False}
    if options["farmers_hand"] == "go_under":
        options |= {"deck": 24, "benny": False}
    options["no_trump"] &= not options["benny"]
    loner_options = [options[name] for name in ("canadian_loner", "defend_alone", "partners_best")]
    options["going_alone"] |= any(loner_options) or options["loner_lead"] == "left_of_loner"
    return Rules(**options)
