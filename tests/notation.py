"""A short notation, so that a test reads like a hand on the table."""

import random

from app.rules.cards import Card
from app.rules.game import deal_again, new_game, next_dealer, play
from app.rules.house import Options, resolve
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
