"""A file's deal as a list of moves. The file leaves out who made each, which our rules work out."""

from dataclasses import dataclass, field

from app.records.egn.shape import DISCARD_KEY, REDEAL_NOTE, FileDeal, Line, Notes
from app.records.record import UNKNOWN
from app.records.words import short_card
from app.refusal import Refusal
from app.rules.cards import (
    SAME_COLOUR,
    SUIT_NAMES,
    Card,
    Cards,
    Seat,
    Trump,
    card_name,
    partner_of,
    printed_suit,
)
from app.rules.deal import Deal, Phase, after, new_deal
from app.rules.house import Rules
from app.rules.moves import DEFEND_ALONE, PASS, REDEAL, Move, parse_move


def fault(place: str, reason: str) -> Refusal:
    return Refusal("invalid", f"{place}: {reason}")


def is_known(card: str) -> bool:
    return "x" not in card.lower()


@dataclass
class Step:
    place: str  # Such as "Deal 3, trick 2".
    before: Deal  # Right in all but its hands.
    seat: Seat
    move: Move  # Any of its cards may be unknown.
    notes: list[str] = field(default_factory=list)
    implied: bool = False  # The file doesn't have it, but the rules need it before the next one.
    trick: Cards = ()  # The whole trick that this card is part of.

    @property
    def phase(self) -> Phase:
        return self.before.phase


class Steps:
    """Walks a deal with a deck that is right only in its upcard, as turns depend on no hand."""

    def __init__(self, given: FileDeal, rules: Rules, number: int) -> None:
        self.name = f"Deal {number}"
        self.rules = rules
        self.list: list[Step] = []
        self.kitty: Cards = ()  # As far as a swap with it shows.
        self._bidding = given.bidding
        self._exchanges = list(self._bidding.card_exchanges)
        self._trump = self._find_trump(given.initial_state.up_card)
        [self.upcard] = self._cards([given.initial_state.up_card], self.name)
        if not is_known(self.upcard):
            raise fault(
                self.name, "the upcard is unknown, and a deal can't be followed without it."
            )
        self.listed = [self._cards(hand, self.name) for hand in given.initial_state.player_cards]
        rest = [card for card in rules.pack if card != self.upcard]
        deck = (*rest[:20], self.upcard, *rest[20:])
        self.deal = new_deal(rules, given.initial_state.dealer, deck)

        calls = self._bid()
        if "x" in self._bidding.calls:  # An unknown trump, so nothing after it can be followed.
            return
        hidden = self._prepare()
        cards = self._play(given.play.tricks)
        while self.list and self.list[-1].implied:
            self.list.pop()
        self._annotate(given, calls, hidden, cards)

    def _find_trump(self, upcard: str) -> Trump | None:
        call = next((call for call in self._bidding.calls if call not in ("Pass", "x")), None)
        if call == "Order":
            return printed_suit(Card(upcard)) if len(upcard) == 2 and is_known(upcard) else None
        return parse_move(f"call {call}").suit if call else None

    def _cards(self, texts: list[str], place: str) -> Cards:
        cards = []
        for text in texts:
            if text in ("R", "L"):
                if self._trump not in SAME_COLOUR:
                    raise fault(place, f"{text} is a bower, but no suit is trump.")
                text = "J" + (self._trump if text == "R" else SAME_COLOUR[self._trump])
            card = Card(text)
            if is_known(card) and card not in self.rules.pack:
                raise fault(place, f"the {card_name(card)} is not in this game's deck.")
            cards.append(card)
        return tuple(cards)

    def _take(self, place: str, move: Move, *, implied: bool = False) -> Step:
        deal = self.deal
        if deal.turn is None:
            raise fault(place, "the deal was already over.")
        step = Step(place, deal, deal.turn, move, implied=implied)
        self.list.append(step)
        if move.verb != "play":
            move = move.as_others_see_it()
        elif not is_known(move.cards[0]):
            move = Move("play", (deal.trick[0][1],))  # A copy of the lead can't take the trick.
        self.deal = after(deal, move)
        return step

    def _exchange(self, sender: Seat | None, size: int, receiver: Seat | None = None) -> Cards:
        """Use up the file's exchange of this kind, if it has one."""
        for each in self._exchanges:
            kind = each.sender == sender and len(each.cards) == size
            if kind and receiver in (None, each.receiver):
                self._exchanges.remove(each)
                return self._cards(each.cards, self.name)
        return ()

    def _bid(self) -> list[Step]:
        place, bidding = f"{self.name}, bidding", self._bidding
        calls = bidding.calls
        if self.deal.phase == "benny":  # Nobody bids, but a file has passes to reach the dealer.
            calls = [call for call in calls if call != "Pass"]
        steps = []
        self._go_under(place)
        for call in calls:
            if self.deal.maker is not None:
                raise fault(place, "the calls go on after trump was made.")
            if call == "x":
                break
            if call != "Pass" and (call == "Order") != (self.deal.phase == "order"):
                raise fault(place, "Order belongs in the first four calls, and a suit after them.")
            text = {"Pass": "pass", "Order": "order"}.get(call, f"call {call}")
            move = parse_move(text)._replace(alone=bidding.is_alone and call != "Pass")
            steps.append(self._take(place, move))
            self._go_under(place)
        if REDEAL_NOTE in bidding.call_annotations.get(len(calls), ()):
            steps.append(self._take(place, REDEAL))
        return steps

    def _go_under(self, place: str) -> None:
        seat = self.deal.turn
        if self.deal.phase == "order" and (kitty := self._exchange(None, 3, seat)):
            self.kitty = kitty
            self._take(place, Move("under", self._exchange(seat, 3) or (UNKNOWN,) * 3))

    def _prepare(self) -> list[Step]:
        """The turns between the call and the first lead."""
        place, bidding = f"{self.name}, before the first trick", self._bidding
        defender, discard = bidding.alone_defender, bidding.discard
        steps = []
        while self.deal.phase == "defend":
            move = DEFEND_ALONE if self.deal.turn == defender else PASS
            self._take(place, move, implied=defender is None)
        if defender not in (None, -1, self.deal.lone_defender):
            raise fault(place, "aloneDefender must be a loner's opponent, under defend_alone.")
        while (phase := self.deal.phase) in ("pick_up", "give", "make_room"):
            seat = self.deal.turn
            assert seat is not None
            if phase == "give":
                cards = self._exchange(seat, 1, partner_of(seat))
            else:
                cards = self._exchange(seat, 1) if phase == "make_room" else ()
                if discard and not cards:
                    cards, discard = self._cards([discard], place), None
            move = Move("give" if phase == "give" else "discard", cards or (UNKNOWN,))
            steps.append(self._take(place, move, implied=not cards))
        if any(each.cards for each in self._exchanges):
            raise fault(place, "cardExchanges holds an exchange that the rules have no place for.")
        return steps

    def _play(self, tricks: list[list[str]]) -> list[Step]:
        steps = []
        size = 4 - len(self.deal.idle)
        for number, texts in enumerate(filter(None, tricks), 1):
            place = f"{self.name}, trick {number}"
            if self.deal.maker is None:
                raise fault(place, "cards are played, but nobody made trump.")
            if self.deal.trick:
                raise fault(f"{self.name}, trick {number - 1}", f"it should have {size} cards.")
            if len(texts) > size:
                raise fault(place, f"it should have {size} cards.")
            cards = self._cards(texts, place)
            if not is_known(cards[0]):  # Who won can't even be guessed.
                break
            for card in cards:
                steps.append(self._take(place, Move("play", (card,))))
                steps[-1].trick = cards
        return steps

    def _annotate(
        self, given: FileDeal, calls: list[Step], hidden: list[Step], cards: list[Step]
    ) -> None:
        def attach(notes: Notes, steps: list[Step]) -> None:
            for index, texts in sorted(notes.items()):
                # An index that is out of range is common, and its note is still worth having.
                if steps := steps or self.list[-1:]:
                    step = steps[min(index, len(steps) - 1)]
                    step.notes += [text for text in texts if text and text != REDEAL_NOTE]

        on_calls = dict(given.bidding.call_annotations)
        if hidden and DISCARD_KEY in on_calls:
            attach({0: on_calls.pop(DISCARD_KEY)}, [s for s in hidden if s in self.list])
        attach(on_calls, calls)
        attach(given.play.play_annotations, cards)
        for line in given.alternative_lines:
            attach({line.branch_index: _tell(line)}, calls + cards)


def _tell(line: Line) -> list[str]:
    """An alternative line in words, and then its own annotations."""
    bidding, play = line.bidding, line.play
    names = {suit: f"{name}s" for suit, name in SUIT_NAMES.items()} | {"n": "no trump"}
    calls = ", ".join(names.get(call, call.lower()) for call in bidding.calls)
    parts = [
        calls + (" alone" if calls and bidding.is_alone else ""),
        f"discard {short_card(bidding.discard)}" if bidding.discard else "",
        *(" ".join(map(short_card, trick)) for trick in play.tricks),
    ]
    notes = [*bidding.call_annotations.values(), *play.play_annotations.values()]
    return [f"Another line: {' / '.join(filter(None, parts))}", *(t for ts in notes for t in ts)]
