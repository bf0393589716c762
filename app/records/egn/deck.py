"""A whole deck for a deal of which a file names only some cards.

Each card that the file leaves out is a blank, which is passed around like any card. What its
holder does rules out some faces, and at the end each blank gets an unseen card that fits.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from app.records.egn.faults import fault
from app.records.egn.shape import is_known
from app.records.egn.steps import Step, Walk
from app.rules.cards import RANKINGS, SEATS, Card, Cards, Seat, Trump, card_name, partner_of
from app.rules.deal import trick_winner
from app.rules.moves import Move, go_under


class Blank:
    def __init__(self, faces: Sequence[Card]) -> None:
        self.faces = list(faces)

    def must(self, fit: Callable[[Card], bool]) -> None:
        self.faces = list(filter(fit, self.faces))


Held: TypeAlias = Card | Blank


class Rebuilt(NamedTuple):
    deck: Cards
    unknown: Cards
    moves: list[Move]  # One for each step, with real cards.
    guessed: set[int]  # The steps whose cards are our guess.


def rebuild(walk: Walk, steps: list[Step], names: Sequence[str]) -> Rebuilt:
    """Raises a Refusal if the file puts a card in two places. It doesn't check the play."""
    return _Layout(walk, steps, names).rebuild()


class _Layout:
    def __init__(self, walk: Walk, steps: list[Step], names: Sequence[str]) -> None:
        self.walk, self.steps, self.names = walk, steps, names
        self.ranking = RANKINGS[walk.deal.trump]
        self.dealt: list[list[Held]] = [[] for _ in SEATS]
        self.hands: list[list[Held]] = [[] for _ in SEATS]
        self.whereabouts = {walk.upcard: "the upcard"}  # Of every card that the file names.
        self.moves = [step.move for step in steps]
        self.guessed: set[int] = set()

    def rebuild(self) -> Rebuilt:
        walk = self.walk
        self._place_named_cards()
        unseen = [card for card in walk.rules.pack if card not in self.whereabouts]
        for seat, hand in enumerate(self.dealt):
            hand += [Blank(unseen) for _ in range(5 - len(hand))]
            self.hands[seat] = list(hand)
        kitty: list[Held] = [card if is_known(card) else Blank(unseen) for card in walk.kitty]
        chosen = self._follow(kitty)

        held: list[Held] = [*chain(*self.dealt), walk.upcard, *kitty]
        faces = _match([card for card in held if isinstance(card, Blank)])
        if faces is None:
            reason = "whatever the unnamed cards were, somebody must have failed to follow suit."
            raise fault(self.steps[-1].place, reason)

        def face(card: Held) -> Card:
            return faces[card] if isinstance(card, Blank) else card

        deck = [card for hand in self.dealt for card in RANKINGS[None].sort(map(face, hand))]
        deck += map(face, held[20:])
        deck += [card for card in unseen if card not in deck]
        for index, each in chosen.items():
            verb, cards = self.moves[index].verb, tuple(map(face, each))
            self.moves[index] = go_under(cards) if verb == "under" else Move(verb, cards)
        return Rebuilt(tuple(deck), tuple(unseen) if faces else (), self.moves, self.guessed)

    def _place(self, card: Card, whereabouts: str, place: str) -> None:
        if card in self.whereabouts:
            reason = f"the {card_name(card)} is repeated: it is also {self.whereabouts[card]}."
            raise fault(place, reason)
        self.whereabouts[card] = whereabouts

    def _deal_to(self, seat: Seat, card: Card, place: str) -> None:
        self._place(card, f"in {self.names[seat]}'s hand", place)
        self.dealt[seat].append(card)
        if len(self.dealt[seat]) > 5:
            raise fault(place, f"the {card_name(card)} is a sixth card for {self.names[seat]}.")

    def _place_named_cards(self) -> None:
        """A card that somebody parts with, and did not get along the way, was dealt to them."""
        walk = self.walk
        for seat, hand in enumerate(walk.listed):
            for card in filter(is_known, hand):
                self._deal_to(seat, card, walk.name)
        for card in filter(is_known, walk.kitty):
            self._place(card, "in the kitty", walk.name)
        has = [set(hand) for hand in self.dealt]
        for index, step in enumerate(self.steps):
            seat = step.seat
            if step.phase == "pick_up":
                has[seat].add(walk.upcard)
            if step.phase == "give" and not is_known(step.move.cards[0]):
                self.moves[index] = self._evident_gift(index, has) or step.move
            for card in filter(is_known, self.moves[index].cards):
                if card not in has[seat]:
                    self._deal_to(seat, card, step.place)
                has[seat].discard(card)
                if step.phase == "give":
                    has[partner_of(seat)].add(card)
                else:
                    how = "played in" if step.phase == "play" else "put away"
                    self.whereabouts[card] = f"{how} {step.place.partition(', ')[2]}"
            if step.move.verb == "under":
                has[seat].update(walk.kitty)

    def _evident_gift(self, index: int, has: list[set[Held]]) -> Move | None:
        """A card that a loner goes on to play, when one of those came from their partner."""
        giver = self.steps[index].seat
        loner = partner_of(giver)
        new = [card for card in self._needed(loner, index) if card not in has[loner]]
        gifts = [card for card in new if card in has[giver]]
        if not gifts and len(self.dealt[loner]) + len(new) > 5:
            gifts = new
        if len(gifts) > 1:
            self.guessed.add(index)
        return Move("give", (gifts[0],)) if gifts else None

    def _needed(self, seat: Seat, after: int) -> list[Card]:
        """The cards that the file has this seat part with later."""
        later = zip(self.steps[after + 1 :], self.moves[after + 1 :], strict=True)
        return [c for step, move in later if step.seat == seat for c in move.cards if is_known(c)]

    def _voids(self, seat: Seat, before: int | None = None) -> set[Trump]:
        suit = self.ranking.suit
        return {
            suit[step.trick[0]]
            for step in self.steps[:before]
            if step.seat == seat and step.trick and is_known(card := step.move.cards[0])
            if suit[card] != suit[step.trick[0]]
        }

    def _follow(self, kitty: list[Held]) -> dict[int, list[Held]]:
        """Choose the cards of each move where the file doesn't, and narrow down the blanks."""
        chosen = {}
        for index, (step, move) in enumerate(zip(self.steps, self.moves, strict=True)):
            hand = self.hands[step.seat]
            if step.phase == "pick_up":
                hand.append(self.walk.upcard)
            cards = [self._take(index, named) for named in move.cards]
            if move.verb == "under":
                hand += kitty
            elif move.verb == "give":
                self.hands[partner_of(step.seat)] += cards
            if move.verb == "under" or tuple(cards) != move.cards:
                chosen[index] = cards
        for seat, hand in enumerate(self.hands):
            blanks = [card for card in hand if isinstance(card, Blank)]
            if blanks and (voids := self._voids(seat)):
                for blank in blanks:
                    blank.must(self._outside(voids))
        return chosen

    def _take(self, index: int, named: Card) -> Held:
        """Take from the mover's hand the card that the file names, or the likeliest that fits."""
        step = self.steps[index]
        hand = self.hands[step.seat]
        options = [named] if is_known(named) else self._options(index, named)
        if not options or options[0] not in hand:
            raise fault(step.place, f"{self.names[step.seat]} has no card for that move.")
        if len(options) > 1 or isinstance(options[0], Blank):
            self.guessed.add(index)
        hand.remove(options[0])
        return options[0]

    def _outside(self, suits: set[Trump]) -> Callable[[Card], bool]:
        return lambda card: self.ranking.suit[card] not in suits

    def _options(self, index: int, pattern: str) -> list[Held]:
        """What an unknown card could be, likeliest first. A blank that comes first is narrowed."""
        step = self.steps[index]
        needed = [*self._needed(step.seat, index), *step.move.cards]
        could_keep = self._outside(self._voids(step.seat))

        def fits(card: Card) -> bool:
            named = all(p in "Xx" or p == c for p, c in zip(pattern, card.ljust(2), strict=True))
            if step.move.verb == "under":
                return named and card[0] in "9T"
            return named and (not step.trick or self._loses_legally(index, card, needed))

        def likelihood(card: Held) -> int:
            if isinstance(card, Blank):
                return 1
            return 0 if not could_keep(card) else 3 if card == self.walk.upcard else 2

        options = [
            card
            for card in sorted(self.hands[step.seat], key=likelihood)
            if (any(map(fits, card.faces)) if isinstance(card, Blank) else fits(card))
            if card not in needed
        ]
        if options and isinstance(options[0], Blank):
            options[0].must(fits)
        return options

    def _loses_legally(self, index: int, card: Card, still_held: list[Card]) -> bool:
        step, suit = self.steps[index], self.ranking.suit
        led = step.trick[0]
        _, best = trick_winner(self.ranking, tuple(enumerate(filter(is_known, step.trick))))
        must_follow = any(suit.get(held) == suit[led] for held in still_held)
        return (
            not self.ranking.beats(card, best)
            and suit[card] not in self._voids(step.seat, index)
            and (suit[card] == suit[led] or not must_follow)
        )


def _match(blanks: list[Blank]) -> dict[Blank, Card] | None:
    """A different face for each blank, by augmenting paths, or None if there is no way."""
    holders: dict[Card, Blank] = {}

    def assign(blank: Blank, tried: set[Card]) -> bool:
        free = (card for card in blank.faces if card not in holders)
        for card in chain(free, blank.faces):
            if card not in tried:
                tried.add(card)
                if card not in holders or assign(holders[card], tried):
                    holders[card] = blank
                    return True
        return False

    if all(assign(blank, set()) for blank in blanks):
        return {blank: card for card, blank in holders.items()}
    return None
