"""Card order and points as arrays, all derived from app.rules."""

from collections.abc import Iterable

import numpy as np

from app.rules.cards import ALL_CARDS, BENNY, RANKINGS, SAME_COLOUR, SUITS, Card, Trump
from app.rules.house import Rules
from app.rules.scoring import POINTS, outcome

TRUMPS: tuple[Trump, ...] = (*SUITS, "n")
NO_TRUMP = TRUMPS.index("n")
NUMBER = {card: number for number, card in enumerate(ALL_CARDS)}
JOKER = NUMBER[BENNY]


def mask(cards: Iterable[Card]) -> int:
    return sum(1 << NUMBER[card] for card in cards)


_ORDERS = [RANKINGS[trump] for trump in TRUMPS]
# By trump and card.
SUIT = np.array([[TRUMPS.index(order.suit[card]) for card in ALL_CARDS] for order in _ORDERS])
STRENGTH = np.array([[order.strength[card] for card in ALL_CARDS] for order in _ORDERS])
BEATEN_BY = np.array(
    [
        [mask(rival for rival in ALL_CARDS if order.beats(rival, card)) for card in ALL_CARDS]
        for order in _ORDERS
    ]
)
# By trump and suit.
IN_SUIT = np.array(
    [[mask(c for c in ALL_CARDS if order.suit[c] == suit) for suit in TRUMPS] for order in _ORDERS]
)
NEXT_SUIT = np.array([TRUMPS.index(SAME_COLOUR.get(trump, "n")) for trump in TRUMPS])
JACKS = mask(card for card in ALL_CARDS if card[0] == "J")
ACES = mask(card for card in ALL_CARDS if card[0] == "A")

# A deal's swing is a team's points less the other team's. An ending is an index into this.
SWINGS = tuple(sorted({sign * (won - lost) for won, lost in POINTS.values() for sign in (1, -1)}))
ENDINGS = len(SWINGS)
THROWN_IN = SWINGS.index(0)


def _ending(super_euchre: bool, loners: int, tricks: int) -> int:
    rules = Rules(super_euchre=super_euchre)
    won, lost = POINTS[outcome(rules, tricks, alone=loners > 0, defended_alone=loners > 1)]
    return SWINGS.index(won - lost)


# By the super euchre rule, the number of lone players, and the makers' tricks.
MAKERS_ENDING = np.array(
    [
        [[_ending(rule, loners, tricks) for tricks in range(6)] for loners in range(3)]
        for rule in (False, True)
    ]
)
