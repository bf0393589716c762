"""One record type, for games that were played here and games that were imported."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, TypeAlias

from pydantic import BaseModel
from typing_extensions import TypedDict

from app.bots.levels import Level
from app.rules.cards import Cards, Seat, Team
from app.rules.game import Game, deal_again, new_game, play
from app.rules.house import Rules
from app.rules.moves import parse_move
from app.rules.scoring import Score

Chooser: TypeAlias = Literal[
    "person",
    "hint",  # A person who had asked for a hint.
    "bot",  # A bot in its own seat.
    "stand_in",  # A bot holding the seat of a person who was away.
    "timeout",  # A bot moving for a person whose time ran out.
]
Ending: TypeAlias = Literal["played_out", "conceded", "called_off", "abandoned"]


class Decision(TypedDict):
    seat: Seat
    move: str
    by: Chooser
    player: str | None  # The id of the person whose seat it was at the time.


class DealRecord(BaseModel):
    dealer: Seat
    deck: Cards
    moves: list[Decision]


class SeatRecord(BaseModel):
    """Who had a seat. Names are looked up when shown, so that a deleted one is gone everywhere."""

    players: list[str] = []  # The id of each person who sat here, in order.
    bot: Level | None = None  # The bot that had the seat, if one did for any of the game.


class Record(BaseModel):
    id: str
    table: str | None  # The table's code, which lets people in: show it to its players only.
    public: bool
    rated: bool
    rules: Rules
    seats: list[SeatRecord]
    started_at: datetime
    finished_at: datetime
    seed: str | None
    ending: Ending
    start_score: Score = (0, 0)
    score: Score
    winner: Team | None
    deals: list[DealRecord]  # The last is unfinished if the game ended early.


def positions(record: Record) -> Iterator[tuple[Game, Decision | None]]:
    """Each position with the decision made there; and with None, where each deal ended."""
    game = None
    for deal in record.deals:
        if game is None:
            game = new_game(record.rules, deal.dealer, deal.deck, record.start_score)
        else:
            game = deal_again(game, deal.dealer, deal.deck)
        for decision in deal.moves:
            yield game, decision
            game = play(game, parse_move(decision["move"]))
        yield game, None
