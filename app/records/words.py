"""Cards and moves in words, for notes, annotations and pages."""

from app.rules.cards import SUIT_NAMES, Trump
from app.rules.moves import Move

SUIT_SIGNS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_WITHOUT_SUIT = {"B": "joker", "R": "right bower", "L": "left bower"}


def short_card(card: str) -> str:
    """Such as "10♥". What is unknown of a card is a question mark."""
    if card in _WITHOUT_SUIT:
        return _WITHOUT_SUIT[card]
    return {"T": "10", "X": "?"}.get(card[0], card[0]) + SUIT_SIGNS.get(card[1], "?")


def trump_words(trump: Trump) -> str:
    return "no trump" if trump == "n" else f"{SUIT_NAMES[trump]}s"


def move_words(move: Move) -> str:
    """A move as an instruction, such as "call hearts alone" or "play J♦"."""
    verb = {"order": "order up", "under": "swap", "redeal": "claim a redeal"}.get(move.verb)
    suit = move.suit and trump_words(move.suit)
    words = (verb or move.verb, *map(short_card, move.cards), suit, "alone" if move.alone else "")
    return " ".join(filter(None, words))
