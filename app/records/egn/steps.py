"""A file's deal as a list of moves. The file leaves out who made each, which our rules work out."""

from dataclasses import dataclass, field

from app.records.egn.faults import fault
from app.records.egn.shape import DISCARD_KEY, REDEAL_NOTE, FileDeal, Line, Notes, is_known
from app.records.record import UNKNOWN
from app.records.words import short_card, trump_words
from app.rules.cards import (
    RANKINGS,
    SAME_COLOUR,
    Card,
    Cards,
    Seat,
    Trump,
    card_name,
    partner_of,
    printed_suit,
)
from app.rules.deal import Phase, after, new_deal, next_in_play, trick_winner
from app.rules.house import Rules
from app.rules.moves import DEFEND_ALONE, PASS, REDEAL, Move, parse_move


@dataclass
class Step:
    place: str  # Such as "Deal 3, trick 2".
    phase: Phase
    seat: Seat
    move: Move  # Any of its cards may be unknown.
    notes: list[str] = field(default_factory=list)
    implied: bool = False  # The file doesn't have it, but the rules need it before the next one.
    trick: Cards = ()  # The whole trick that this card is part of.


class Walk:
    """Who made each move. Turns depend on no hand, so `deal` has only the right upcard.

    It is taken as far as the first lead.
    """

    def __init__(self, given: FileDeal, rules: Rules, number: int) -> None:
        self.name = f"Deal {number}"
        self.rules = rules
        self.steps: list[Step] = []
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
        hidden: list[Step] = []
        cards: list[Step] = []
        if "x" not in self._bidding.calls:  # Nothing can be followed past an unknown trump.
            hidden, cards = self._prepare(), self._play(given.play.tricks)
        while self.steps and self.steps[-1].implied:
            self.steps.pop()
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
        step = Step(place, deal.phase, deal.turn, move, implied=implied)
        self.steps.append(step)
        self.deal = after(deal, move.as_others_see_it())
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
        deal, steps = self.deal, list[Step]()
        seat, size = deal.turn, 4 - len(deal.idle)
        for number, texts in enumerate(filter(None, tricks), 1):
            place = f"{self.name}, trick {number}"
            if deal.maker is None or seat is None:
                raise fault(place, "cards are played, but nobody made trump.")
            if len(steps) % size:
                raise fault(steps[-1].place, f"it should have {size} cards.")
            if len(texts) > size:
                raise fault(place, f"it should have {size} cards.")
            cards = self._cards(texts, place)
            if not is_known(cards[0]):  # Who won can't even be guessed.
                break
            if number > 5:
                raise fault(place, "the deal was already over.")
            known = []
            for card in cards:
                steps.append(Step(place, "play", seat, Move("play", (card,)), trick=cards))
                if is_known(card):
                    known.append((seat, card))
                seat = next_in_play(seat, deal.idle)
            seat, _ = trick_winner(RANKINGS[deal.trump], tuple(known))
        self.steps += steps
        return steps

    def _annotate(
        self, given: FileDeal, calls: list[Step], hidden: list[Step], cards: list[Step]
    ) -> None:
        def attach(notes: Notes, steps: list[Step]) -> None:
            for index, texts in sorted(notes.items()):
                # An index that is out of range is common, and its note is still worth having.
                if steps := steps or self.steps[-1:]:
                    step = steps[min(index, len(steps) - 1)]
                    step.notes += [text for text in texts if text and text != REDEAL_NOTE]

        on_calls = dict(given.bidding.call_annotations)
        if hidden and DISCARD_KEY in on_calls:
            attach({0: on_calls.pop(DISCARD_KEY)}, [s for s in hidden if s in self.steps])
        attach(on_calls, calls)
        attach(given.play.play_annotations, cards)
        for line in given.alternative_lines:
            attach({line.branch_index: _tell(line)}, calls + cards)


def _tell(line: Line) -> list[str]:
    """An alternative line in words, and then its own annotations."""
    bidding, play = line.bidding, line.play
    names: dict[str, str] = {trump: trump_words(trump) for trump in RANKINGS if trump}
    calls = ", ".join(names.get(call, call.lower()) for call in bidding.calls)
    parts = [
        calls + (" alone" if calls and bidding.is_alone else ""),
        f"discard {short_card(bidding.discard)}" if bidding.discard else "",
        *(" ".join(map(short_card, trick)) for trick in play.tricks),
    ]
    notes = [*sorted(bidding.call_annotations.items()), *sorted(play.play_annotations.items())]
    told = f"Another line: {' / '.join(filter(None, parts))}"
    return [told, *(text for _, texts in notes for text in texts)]
