"""Cards, seats, and how cards rank once trump is known."""

from collections.abc import Iterable
from typing import Literal, NewType, TypeAlias, cast

from app.rules.value import Value

Card = NewType("Card", str)  # Rank then suit, as in "Jd"; the joker is "B".
Cards: TypeAlias = tuple[Card, ...]
Suit: TypeAlias = Literal["c", "d", "h", "s"]
Trump: TypeAlias = Literal["c", "d", "h", "s", "n"]  # "n" is no trump.
Seat: TypeAlias = int  # 0 to 3, clockwise.
Team: TypeAlias = int  # 0 for seats 0 and 2, 1 for seats 1 and 3.

SEATS = (0, 1, 2, 3)
RANKS = "789TJQKA"
SUITS: tuple[Suit, ...] = ("c", "d", "h", "s")
SAME_COLOUR: dict[Trump, Suit] = {"c": "s", "s": "c", "d": "h", "h": "d"}
BENNY = Card("B")
ALL_CARDS: Cards = (*(Card(rank + suit) for rank in RANKS for suit in SUITS), BENNY)

SUIT_NAMES: dict[Trump, str] = {"c": "club", "d": "diamond", "h": "heart", "s": "spade"}
_RANK_WORDS = ("seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
RANK_NAMES = dict(zip(RANKS, _RANK_WORDS, strict=True))


def left_of(seat: Seat) -> Seat:
    return (seat + 1) % 4


def partner_of(seat: Seat) -> Seat:
    return (seat + 2) % 4


def team_of(seat: Seat) -> Team:
    return seat % 2


def clockwise_after(seat: Seat) -> tuple[Seat, ...]:
    """All four seats from this one's left, ending with itself."""
    return SEATS[seat + 1 :] + SEATS[: seat + 1]


def printed_suit(card: Card) -> Trump:
    """The suit on the card's face, which the joker lacks."""
    return "n" if card == BENNY else cast(Suit, card[1])


def card_name(card: Card) -> str:
    if card == BENNY:
        return "joker"
    return f"{RANK_NAMES[card[0]]} of {SUIT_NAMES[printed_suit(card)]}s"


def pack(size: int, *, benny: bool) -> Cards:
    """The unshuffled pack of 24, 28 or 32 cards, and perhaps the joker."""
    return ALL_CARDS[32 - size : 33 if benny else 32]


class Ranking(Value):
    """A card order, as data."""

    trump: Trump
    suit: dict[Card, Trump]  # The suit that a card leads and follows as.
    strength: dict[Card, int]  # Higher wins within a suit, and any trump is above any other card.
    place: dict[Card, int]  # Where a card goes in a sorted hand.

    def sort(self, cards: Iterable[Card]) -> Cards:
        return tuple(sorted(cards, key=self.place.__getitem__))

    def beats(self, card: Card, best: Card) -> bool:
        """Whether this card takes a trick that `best` is winning."""
        in_the_running = self.suit[card] in (self.suit[best], self.trump)
        return in_the_running and self.strength[card] > self.strength[best]


def _ranking(trump: Trump) -> Ranking:
    trumps = [BENNY]
    if trump != "n":
        bowers = [Card("J" + trump), Card("J" + SAME_COLOUR[trump])]
        trumps += bowers + [Card(rank + trump) for rank in "AKQT987"]
    suit = {card: trump if card in trumps else printed_suit(card) for card in ALL_CARDS}
    strength = {
        card: 2 * len(RANKS) + 1 - trumps.index(card) if card in trumps else RANKS.index(card[0])
        for card in ALL_CARDS
    }
    # Trump comes first and the colours alternate, so that neighbouring suits are told apart.
    around = "shcd" * 2
    suits = "n" + around[max(around.find(trump), 0) :]
    shown = sorted(ALL_CARDS, key=lambda card: (suits.index(suit[card]), -strength[card]))
    return Ranking(trump, suit, strength, {card: place for place, card in enumerate(shown)})


_TRUMPS: tuple[Trump, ...] = (*SUITS, "n")
RANKINGS: dict[Trump | None, Ranking] = {trump: _ranking(trump) for trump in _TRUMPS}
RANKINGS[None] = RANKINGS["n"]  # Until the call, cards rank as they do in no trump.
