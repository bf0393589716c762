"""Was it rigged? What each seat was dealt beside what chance predicts, and the shuffle's proof."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from app.records.record import Record, positions
from app.rules.cards import RANKINGS, SEATS, Card, printed_suit
from app.rules.game import next_dealer
from app.rules.legal import legal_moves
from app.rules.moves import parse_move
from app.rules.shuffle import first_dealer, seed_hash, shuffle


class Luck(NamedTuple):
    dealt: int
    expected: float
    chance: float  # Of a count this far from the expected, or farther, on the same side.


def _is_trump(card: Card, upcard: Card) -> bool:
    return RANKINGS[printed_suit(upcard)].suit[card] == printed_suit(upcard)


# Trumps are counted in the upcard's suit. Players name the suit that they hold, so in the suit
# that was finally made, fair deals would look rigged for whoever bids most.
KINDS: dict[str, Callable[[Card, Card], bool]] = {
    "bowers": lambda card, upcard: card[0] == "J" and _is_trump(card, upcard),
    "aces": lambda card, _: card[0] == "A",
    "trumps": _is_trump,
}


def luck(record: Record) -> list[dict[str, Luck]]:
    """For each seat and kind of card, over the deals in which all of that seat's hand is known."""
    pack = record.rules.pack
    seats = []
    for seat in SEATS:
        hands = [
            (hand, deal.deck[20])
            for deal in record.deals
            if not set(hand := deal.deck[5 * seat : 5 * seat + 5]) & set(deal.unknown)
        ]
        kinds = {}
        for kind, counts in KINDS.items():
            dealt = sum(counts(card, upcard) for hand, upcard in hands for card in hand)
            among = [sum(counts(card, up) for card in pack if card != up) for _, up in hands]
            kinds[kind] = _against_chance(dealt, among, len(pack) - 1)
        seats.append(kinds)
    return seats


def _against_chance(dealt: int, among: Sequence[int], cards: int) -> Luck:
    """For hands of five, each drawn from `cards` with `among[i]` of the kind."""
    expected = 5 * sum(among) / cards
    odds = _odds(tuple(among), cards)
    tail = odds[: dealt + 1] if dealt <= expected else odds[dealt:]
    return Luck(dealt, expected, min(1.0, sum(tail)))


@lru_cache(maxsize=len(KINDS))  # All four seats of a game have the same odds.
def _odds(among: tuple[int, ...], cards: int) -> Sequence[float]:
    """The exact chance of each total."""
    odds = [1.0]
    for wanted in among:
        so_far, odds = odds, [0.0] * (len(odds) + min(wanted, 5))
        for drawn in range(min(wanted, 5) + 1):
            chance = comb(wanted, drawn) * comb(cards - wanted, 5 - drawn) / comb(cards, 5)
            for total, before in enumerate(so_far, drawn):
                odds[total] += before * chance
    return odds


def first_flaw(record: Record, promised: str) -> str | None:
    """Why this record does not keep the promise of a hash, or None if it does."""
    seed = record.seed
    if seed is None:
        return "This record has no seed, as its game was not dealt by the server."
    if seed_hash(seed) != promised:
        return f"The record's seed has the hash {seed_hash(seed)}, and not the one given."
    if not record.deals:
        return "This record has no deals."
    if record.start_score != (0, 0):
        return "This record's game does not start at 0–0."
    dealer = first_dealer(seed)
    for number, recorded in enumerate(record.deals, 1):
        if recorded.deck != shuffle(seed, number, record.rules.pack):
            return f"Deal {number} is not the deck that the seed gives."
    for game, decision in positions(record):
        deal, number = game.deal, game.number
        if deal.dealer != dealer:
            return f"Deal {number} has the wrong dealer."
        if decision:
            move = parse_move(decision["move"])
            if decision["seat"] != deal.turn or move not in legal_moves(deal):
                return f"In deal {number}, seat {decision['seat']} could not {move}."
        elif deal.phase == "over":
            dealer = next_dealer(deal)
        elif number < len(record.deals):
            return f"Deal {number} was not played to its end."
    if game.score != record.score:
        return "The deals do not add up to the record's score."
    return None
