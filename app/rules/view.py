"""What a seat may see. It lists what is allowed, and nothing else leaves the rules."""

from app.rules.cards import SEATS, Card, Cards, Seat, Trump
from app.rules.deal import Deal, Phase, Play, Trick
from app.rules.game import Game
from app.rules.house import Rules
from app.rules.legal import legal_moves
from app.rules.moves import FACE_DOWN, Move
from app.rules.scoring import Score
from app.rules.value import Value


class Public(Value):
    """What everybody sees of a deal, spectators too."""

    rules: Rules
    dealer: Seat
    upcard: Card
    upcard_taken: bool
    phase: Phase
    turn: Seat | None
    bids: tuple[tuple[Seat, Move], ...]  # The moves before the first lead, less their cards.
    trump: Trump | None
    maker: Seat | None
    alone: bool
    lone_defender: Seat | None
    idle: tuple[Seat, ...]
    trick: tuple[Play, ...]
    tricks: tuple[Trick, ...]
    last_move: tuple[Seat, Move] | None = None


class Private(Value):
    """What one seat alone sees of a deal."""

    seat: Seat
    hand: Cards
    legal: tuple[Move, ...]


class View(Value):
    """All that a seat has seen this deal: what a bot, a hint or a review may go by."""

    public: Public
    private: Private
    dealt: Cards  # Its first five cards.
    face_down: tuple[Move, ...]  # Its own discards, gifts and swaps, with their cards.
    score: Score
    deals_played: int


def view(game: Game, seat: Seat) -> View:
    deal = game.deal
    return View(
        public_view(deal),
        private_view(deal, seat),
        () if deal.phase == "benny" else deal.dealt(seat),
        tuple(move for mover, move in deal.moves if mover == seat and move.verb in FACE_DOWN),
        game.score,
        game.deals_played,
    )


def public_view(deal: Deal) -> Public:
    seen = deal.moves if deal.trick or deal.tricks else deal.bids
    return Public(
        deal.rules,
        deal.dealer,
        deal.upcard,
        deal.upcard_taken,
        deal.phase,
        deal.turn,
        deal.bids,
        deal.trump,
        deal.maker,
        deal.alone,
        deal.lone_defender,
        deal.idle,
        deal.trick,
        deal.tricks,
        seen[-1] if seen else None,
    )


def private_view(deal: Deal, seat: Seat) -> Private:
    return Private(
        seat,
        () if deal.phase == "benny" else deal.hands[seat],
        legal_moves(deal) if seat == deal.turn else (),
    )


def seats_affected(before: Deal, after: Deal) -> tuple[Seat | None, ...]:
    """The seats whose private view one move may have changed."""
    return (before.turn, after.turn) if before.trump == after.trump else SEATS
