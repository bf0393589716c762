"""One record type, for games that were played here and games that were imported."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, Literal, NotRequired, TypeAlias

from pydantic import BaseModel
from typing_extensions import TypedDict

from app.bots.levels import Level
from app.rules.cards import Card, Cards, Seat, Team
from app.rules.deal import Deal
from app.rules.game import Game, deal_again, new_game, play
from app.rules.house import Rules
from app.rules.moves import Move, parse_move
from app.rules.scoring import Score

Chooser: TypeAlias = Literal[
    "person",
    "hint",  # A person who had asked for a hint.
    "bot",  # A bot in its own seat.
    "stand_in",  # A bot holding the seat of a person who was away.
    "timeout",  # A bot moving for a person whose time ran out.
]
Ending: TypeAlias = Literal["played_out", "conceded", "called_off", "abandoned"]

UNKNOWN = Card("Xx")  # How a card is shown when an imported file does not name it.


class Decision(TypedDict):
    seat: Seat
    move: str
    by: Chooser
    player: str | None  # The id of the person whose seat it was at the time.
    notes: NotRequired[list[str]]  # An imported file's annotations.
    guessed: NotRequired[bool]  # An imported file left this move's cards out.


class DealRecord(BaseModel):
    dealer: Seat
    deck: Cards
    moves: list[Decision]
    unknown: Cards = ()  # Cards that an import put where they are only to complete the deck.


class SeatRecord(BaseModel):
    """Who had a seat. Names are looked up when shown, so that a deleted one is gone everywhere."""

    players: list[str] = []  # The id of each person who sat here, in order.
    bot: Level | None = None  # The bot that had the seat, if one did for any of the game.
    name: str | None = None  # What an imported file calls this player.


class Source(BaseModel):
    """What an imported file says of its game, and what was amiss in it."""

    title: str = ""
    description: str = ""
    date: str = ""  # As written, for most files name no time zone.
    warnings: list[str] = []


class Summary(BaseModel):
    """All of a record but its deals: enough for a list of games."""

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
    source: Source | None = None  # Only an import has one.

    @property
    def people(self) -> dict[str, Seat]:
        """Each person's seat. Whoever merged two identities that both played keeps the last."""
        return {player: seat for seat, held in enumerate(self.seats) for player in held.players}

    @property
    def with_bots(self) -> bool:
        return any(seat.bot for seat in self.seats)


class Record(Summary):
    deals: list[DealRecord]  # The last is unfinished if the game ended early; in an import, any.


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


def final_deals(record: Record) -> list[Deal]:
    return [game.deal for game, decision in positions(record) if decision is None]


def known_move(decision: Decision) -> Move:
    """The move, without any card that is only our guess."""
    move = parse_move(decision["move"])
    return move._replace(cards=(UNKNOWN,) * len(move.cards)) if "guessed" in decision else move


def as_known(record: Record) -> dict[str, Any]:
    """A record as JSON values, with no card in it that an import made up."""
    values = record.model_dump(mode="json")
    if record.source:
        for deal, shown in zip(record.deals, values["deals"], strict=True):
            del shown["unknown"]
            shown["deck"] = [UNKNOWN if card in deal.unknown else card for card in deal.deck]
            for decision in shown["moves"]:
                decision["move"] = str(known_move(decision))
    return values


def follow_merges(game: Summary, accounts: Mapping[str, str]) -> None:
    """Put, in place of each guest who has since signed in, the account that they signed in to."""
    for seat in game.seats:
        seat.players = list(dict.fromkeys(accounts.get(each, each) for each in seat.players))
    if isinstance(game, Record):
        for deal in game.deals:
            for decision in deal.moves:
                if player := decision["player"]:
                    decision["player"] = accounts.get(player, player)
