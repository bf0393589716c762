"""One deal, from the shuffle to the fifth trick, as an agenda of turns that each move works off."""

from itertools import product
from typing import Literal, TypeAlias

from msgspec.structs import replace

from app.rules.cards import (
    BENNY,
    RANKINGS,
    SEATS,
    Card,
    Cards,
    Ranking,
    Seat,
    Trump,
    clockwise_after,
    partner_of,
    printed_suit,
)
from app.rules.house import Rules
from app.rules.moves import Move
from app.rules.value import Value

Phase: TypeAlias = Literal[
    "order",  # Round one of the bidding.
    "call",  # Round two.
    "benny",  # The joker is turned up, and the dealer names trump before any hand is seen.
    "defend",  # A defender may answer a lone call by going alone too.
    "pick_up",  # The dealer holds the upcard and discards.
    "give",  # Partner's best: the loner's partner gives a card,
    "make_room",  # and the loner discards.
    "play",
    "over",
]
Turn: TypeAlias = tuple[Phase, Seat]
Play: TypeAlias = tuple[Seat, Card]

_ROUNDS: tuple[Phase, ...] = ("order", "call")
_BIDDING = [tuple(product(_ROUNDS, clockwise_after(dealer))) for dealer in SEATS]


class Trick(Value):
    plays: tuple[Play, ...]
    winner: Seat


class Deal(Value):
    rules: Rules
    dealer: Seat
    deck: Cards  # Five cards for each of seats 0 to 3, then the upcard, then the kitty.
    hands: tuple[Cards, ...]  # Each in display order.
    phase: Phase = "over"
    turn: Seat | None = None
    agenda: tuple[Turn, ...] = ()  # The turns that are known to come after this one.
    moves: tuple[tuple[Seat, Move], ...] = ()
    bids: tuple[tuple[Seat, Move], ...] = ()  # Those before the first lead, as others see them.
    trump: Trump | None = None
    maker: Seat | None = None
    alone: bool = False
    lone_defender: Seat | None = None
    idle: tuple[Seat, ...] = ()  # The partners of whoever plays alone.
    upcard_taken: bool = False
    trick: tuple[Play, ...] = ()
    tricks: tuple[Trick, ...] = ()

    @property
    def upcard(self) -> Card:
        return self.deck[20]

    @property
    def kitty(self) -> Cards:
        """The cards dealt face down under the upcard."""
        return self.deck[21:]

    def dealt(self, seat: Seat) -> Cards:
        return RANKINGS[None].sort(self.deck[5 * seat : 5 * seat + 5])


def new_deal(rules: Rules, dealer: Seat, deck: Cards) -> Deal:
    deal = Deal(rules, dealer, deck, hands=())
    deal = replace(deal, hands=tuple(map(deal.dealt, SEATS)))
    if deal.upcard == BENNY:
        return _proceed(deal, (("benny", dealer),))
    return _proceed(deal, _BIDDING[dealer])


def after(deal: Deal, move: Move) -> Deal:
    """The deal after a move, which must be one of `legal_moves(deal)`."""
    seat = deal.turn
    assert seat is not None
    moves = (*deal.moves, (seat, move))
    if move.verb == "play":
        return _play(deal, seat, move.cards[0], moves)
    deal = replace(deal, moves=moves, bids=(*deal.bids, (seat, move.as_others_see_it())))
    match move.verb:
        case "order" | "call":
            return _make_trump(deal, seat, move.suit or printed_suit(deal.upcard), move.alone)
        case "defend":
            deal = replace(deal, lone_defender=seat, idle=(*deal.idle, partner_of(seat)))
            return _proceed(deal, _preparations(deal))
        case "under":  # The same player then bids.
            return _exchange(deal, seat, lose=move.cards, gain=deal.kitty)
        case "redeal":
            return _proceed(deal, ())
        case "give":
            deal = _exchange(deal, seat, lose=move.cards)
            deal = _exchange(deal, partner_of(seat), gain=move.cards)
        case "discard":
            deal = _exchange(deal, seat, lose=move.cards)
    return _proceed(deal, deal.agenda)


def may_end(deal: Deal, move: Move) -> bool:
    """False for most moves, which then need not be tried out to know that the deal goes on."""
    if move.verb == "play":
        return len(deal.tricks) == 4 and len(deal.trick) + len(deal.idle) == 3
    return move.verb == "redeal" or not deal.agenda


def trick_winner(ranking: Ranking, plays: tuple[Play, ...]) -> Play:
    """The play that is winning a whole or partial trick."""
    best = plays[0]
    for play in plays[1:]:
        if ranking.beats(play[1], best[1]):
            best = play
    return best


def next_in_play(seat: Seat, idle: tuple[Seat, ...]) -> Seat:
    """The first seat to the left that is not sitting out."""
    seat = (seat + 1) % 4
    return next_in_play(seat, idle) if seat in idle else seat


def _proceed(deal: Deal, agenda: tuple[Turn, ...]) -> Deal:
    """Begin the first turn of the agenda. With none left, the deal is thrown in."""
    if not agenda:
        return replace(deal, phase="over", turn=None, agenda=())
    phase, seat = agenda[0]
    if phase == "pick_up":
        deal = replace(_exchange(deal, seat, gain=(deal.upcard,)), upcard_taken=True)
    return replace(deal, phase=phase, turn=seat, agenda=agenda[1:])


def _exchange(deal: Deal, seat: Seat, *, lose: Cards = (), gain: Cards = ()) -> Deal:
    hands = list(deal.hands)
    hands[seat] = RANKINGS[deal.trump].sort(c for c in hands[seat] + gain if c not in lose)
    return replace(deal, hands=tuple(hands))


def _make_trump(deal: Deal, maker: Seat, trump: Trump, alone: bool) -> Deal:
    deal = replace(
        deal,
        trump=trump,
        maker=maker,
        alone=alone,
        idle=(partner_of(maker),) if alone else (),
        hands=tuple(map(RANKINGS[trump].sort, deal.hands)),
    )
    makers = (maker, partner_of(maker))
    asked: list[Turn] = []
    if alone and deal.rules.defend_alone:
        asked = [("defend", s) for s in clockwise_after(deal.dealer) if s not in makers]
    return _proceed(deal, (*asked, *_preparations(deal)))


def _preparations(deal: Deal) -> tuple[Turn, ...]:
    """The turns up to the first lead, once it is settled who plays."""
    rules, dealer, maker = deal.rules, deal.dealer, deal.maker
    assert maker is not None
    giver = partner_of(maker) if deal.alone and rules.partners_best else None
    upcard_won = deal.upcard == BENNY or deal.trump == printed_suit(deal.upcard)

    turns: list[Turn] = []
    if upcard_won and (dealer not in deal.idle or dealer == giver):
        turns.append(("pick_up", dealer))
    if giver is not None:
        turns += [("give", giver), ("make_room", maker)]
    leads_after = maker if deal.alone and rules.loner_lead == "left_of_loner" else dealer
    return (*turns, ("play", next_in_play(leads_after, deal.idle)))


def _play(deal: Deal, seat: Seat, card: Card, moves: tuple[tuple[Seat, Move], ...]) -> Deal:
    hands = list(deal.hands)
    hand, place = hands[seat], hands[seat].index(card)
    hands[seat] = hand[:place] + hand[place + 1 :]
    trick, tricks = (*deal.trick, (seat, card)), deal.tricks
    turn: Seat | None = next_in_play(seat, deal.idle)
    phase: Phase = "play"
    if len(trick) + len(deal.idle) == 4:
        turn, _ = trick_winner(RANKINGS[deal.trump], trick)
        trick, tricks = (), (*tricks, Trick(trick, turn))
    if len(tricks) == 5:
        phase, turn = "over", None
    return replace(
        deal, moves=moves, hands=tuple(hands), trick=trick, tricks=tricks, turn=turn, phase=phase
    )
