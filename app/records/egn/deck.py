"""A whole deck for a deal of which a file names only some cards.

Each card that the file leaves out is a blank, which is passed around like any card. What its
holder does rules out some faces, and at the end each blank gets an unseen card that fits.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from app.records.egn.steps import Step, Steps, fault, is_known
from app.rules.cards import RANKINGS, SEATS, Card, Cards, Seat, Trump, card_name, partner_of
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


def rebuild(deal: Steps, steps: list[Step], names: Sequence[str]) -> Rebuilt:
    """Raises a Refusal if the file puts a card in two places. It doesn't check the play."""
    return _Table(deal, steps, names).rebuild()


class _Table:
    def __init__(self, deal: Steps, steps: list[Step], names: Sequence[str]) -> None:
        self.deal, self.steps, self.names = deal, steps, names
        self.ranking = RANKINGS[deal.deal.trump]
        self.dealt: list[list[Held]] = [[] for _ in SEATS]
        self.hands: list[list[Held]] = [[] for _ in SEATS]
        self.whereabouts = {deal.upcard: "the upcard"}  # Of every card that the file names.
        self.moves = [step.move for step in steps]

    def rebuild(self) -> Rebuilt:
        deal = self.deal
        self._place_named_cards()
        unseen = [card for card in deal.rules.pack if card not in self.whereabouts]
        for seat, hand in enumerate(self.dealt):
            hand += [Blank(unseen) for _ in range(5 - len(hand))]
            self.hands[seat] = list(hand)
        kitty: list[Held] = [card if is_known(card) else Blank(unseen) for card in deal.kitty]
        chosen, guessed = self._follow(kitty)

        held: list[Held] = [*chain(*self.dealt), deal.upcard, *kitty]
        faces = _match([card for card in held if isinstance(card, Blank)])
        if faces is None:
            reason = "whatever the unnamed cards were, somebody must have failed to follow suit."
            raise fault(self.steps[-1].place, reason)

        def face(card: Held) -> Card:
            return faces[card] if isinstance(card, Blank) else card

        deck = [card for hand in self.dealt for card in RANKINGS[None].sort(map(face, hand))]
        deck += map(face, held[20:])
        deck += [card for card in unseen if card not in deck]
        moves = [
            go_under(cards) if move.verb == "under" else move._replace(cards=cards)
            for move, each in zip(self.moves, chosen, strict=True)
            for cards in [tuple(map(face, each))]
        ]
        return Rebuilt(tuple(deck), tuple(unseen) if faces else (), moves, guessed)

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
        deal = self.deal
        for seat, hand in enumerate(deal.listed):
            for card in filter(is_known, hand):
                self._deal_to(seat, card, deal.name)
        for card in filter(is_known, deal.kitty):
            self._place(card, "in the kitty", deal.name)
        has = [set(hand) for hand in self.dealt]
        for index, step in enumerate(self.steps):
            seat = step.seat
            if step.phase == "pick_up":
                has[seat].add(deal.upcard)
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
                has[seat].update(deal.kitty)

    def _evident_gift(self, index: int, has: list[set[Held]]) -> Move | None:
        """The card that a loner goes on to play, and can only have got from their partner."""
        giver = self.steps[index].seat
        loner = partner_of(giver)
        new = [card for card in self._needed(loner, index) if card not in has[loner]]
        gifts = [card for card in new if card in has[giver]]
        if not gifts and len(self.dealt[loner]) + len(new) > 5:
            gifts = new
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

    def _follow(self, kitty: list[Held]) -> tuple[list[list[Held]], set[int]]:
        """Choose the cards of each move where the file doesn't, and narrow down the blanks."""
        chosen, guessed = [], set()
        for index, (step, move) in enumerate(zip(self.steps, self.moves, strict=True)):
            hand = self.hands[step.seat]
            if step.phase == "pick_up":
                hand.append(self.deal.upcard)
            cards: list[Held] = []
            for named in move.cards:
                options = [named] if is_known(named) else self._options(index, named)
                if not options or options[0] not in hand:
                    raise fault(step.place, f"{self.names[step.seat]} has no card for that move.")
                if len(options) > 1 or isinstance(options[0], Blank):
                    guessed.add(index)
                hand.remove(options[0])
                cards.append(options[0])
            chosen.append(cards)
            if move.verb == "under":
                hand += kitty
            elif move.verb == "give":
                self.hands[partner_of(step.seat)] += cards
        for seat, hand in enumerate(self.hands):
            for card in hand:
                if isinstance(card, Blank):
                    card.must(self._outside(self._voids(seat)))
        return chosen, guessed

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
            return 0 if not could_keep(card) else 3 if card == self.deal.upcard else 2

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
        led = best = step.trick[0]
        for other in filter(is_known, step.trick):
            best = other if self.ranking.beats(other, best) else best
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
        for card in sorted(blank.faces, key=holders.__contains__):
            if card not in tried:
                tried.add(card)
                if card not in holders or assign(holders[card], tried):
                    holders[card] = blank
                    return True
        return False

    if all(assign(blank, set()) for blank in blanks):
        return {blank: card for card, blank in holders.items()}
    return None
