"""Moves, and their one spelling: in messages, logs, records and tests alike."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from app.rules.cards import ALL_CARDS, RANKINGS, Card, Cards, Trump

Verb: TypeAlias = Literal[
    "pass", "order", "call", "defend", "redeal", "under", "discard", "give", "play"
]
FACE_DOWN: frozenset[Verb] = frozenset({"under", "discard", "give"})


class Move(NamedTuple):
    verb: Verb
    cards: Cards = ()
    suit: Trump | None = None
    alone: bool = False

    def __str__(self) -> str:
        return spell(self)

    def as_others_see_it(self) -> "Move":
        return Move(self.verb) if self.verb in FACE_DOWN else self


PASS = Move("pass")
REDEAL = Move("redeal")
DEFEND_ALONE = Move("defend", alone=True)
PLAY = {card: Move("play", (card,)) for card in ALL_CARDS}


class MalformedMove(ValueError):
    """Text that is no move in any position."""


def go_under(cards: Cards) -> Move:
    return Move("under", tuple(sorted(cards, key=ALL_CARDS.index)))


@cache
def spell(move: Move) -> str:
    words = (move.verb, *move.cards, move.suit, "alone" if move.alone else None)
    return " ".join(word for word in words if word)


@lru_cache(maxsize=1024)
def parse_move(text: str) -> Move:
    """Read a move such as "play Jd" or "call h alone", in any case and spacing."""
    words = text.lower().split()
    match words:
        case ["pass"]:
            return PASS
        case ["redeal"]:
            return REDEAL
        case ["defend", "alone"]:
            return DEFEND_ALONE
        case ["order"] | ["order", "alone"]:
            return Move("order", alone=words[-1] == "alone")
        case ["call", suit] | ["call", suit, "alone"] if suit in _TRUMPS:
            return Move("call", suit=_TRUMPS[suit], alone=words[-1] == "alone")
        case [verb, card] if verb in _ONE_CARD_VERBS and card in _CARDS:
            return Move(_ONE_CARD_VERBS[verb], (_CARDS[card],))
        case ["under", *cards] if len(cards) == len(_CARDS.keys() & cards) == 3:
            return go_under(tuple(_CARDS[card] for card in cards))
    raise MalformedMove('That is not a move. Moves look like "pass", "call h" or "play Jd".')


_CARDS: dict[str, Card] = {card.lower(): card for card in ALL_CARDS}
_TRUMPS: dict[str, Trump] = {ranking.trump: ranking.trump for ranking in RANKINGS.values()}
_ONE_CARD_VERBS: dict[str, Verb] = {"play": "play", "discard": "discard", "give": "give"}
