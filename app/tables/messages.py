"""What the server sends on a socket. The browser's types are generated from these.

A field that is false or empty may be absent.
"""

from typing import Literal, NotRequired, Required, TypeAlias

from typing_extensions import TypedDict

from app.bots.levels import Level
from app.records.record import Ending
from app.rules.cards import Cards, Seat, Suit, Team, Trump
from app.rules.deal import Phase
from app.rules.house import Options, Preset
from app.rules.scoring import Outcome, Score
from app.tables.setup import Pace, Question, Status


class SeatView(TypedDict, total=False):
    name: Required[str]
    id: str  # A person's.
    bot: Level  # A bot's.
    away: bool
    stand_in: Level  # The bot that is holding this person's seat.
    next: str  # The name of whoever takes over from this bot at the next deal.
    rating: int
    provisional: bool
    games: int  # This person's running tally at this table.
    wins: int


class LastMove(TypedDict):
    seat: Seat
    move: str


class DealSummary(TypedDict, total=False):
    outcome: Required[Outcome]
    points: Required[Score]
    tricks: Required[Score]
    dealer: Required[Seat]
    maker: Seat
    trump: Trump
    alone: bool


class LastDeal(DealSummary, total=False):
    trick: list[str | None]  # The final trick's cards, by seat.
    winner: Seat


class RequestView(TypedDict):
    what: Question
    name: str  # Who asks.
    player: str
    seat: Seat  # Their seat, or the one that they claim.
    waiting_for: list[Seat]


class TableView(TypedDict, total=False):
    # The table.
    code: str
    name: str
    status: Status
    public: bool
    quick: bool  # Made by quick match: its rules are fixed, and any player may start it.
    practice: bool  # One deal against bots, which counts nowhere.
    locked: bool
    paused: bool  # The database is away. Play resumes by itself.
    host: Seat
    seats: list[SeatView | None]
    preset: Preset  # The preset that these rules are, if they are one.
    options: Options
    rules: list[tuple[str, str]]  # A heading and a sentence for each rule in force.
    pace: Pace
    beat: float  # Seconds. Bots and timers allow 1 for a move, 2.5 for a trick, 6 for a deal.
    timer: int  # Seconds for a turn.
    deadline: float  # When the turn runs out, or when bots fill a quick match; in Unix time.
    hints: bool  # The host allows hints even with several people at the table.
    coach: bool  # A hint may be asked for now.
    request: RequestView
    next_seed_hash: str  # Of the game that has yet to start.

    # The game.
    game_id: str
    seed_hash: str
    rated: bool
    step: int
    score: Score
    last_move: LastMove
    last_deal: LastDeal
    ending: Ending  # This and the next two come when the game is over.
    winner: Team
    sheet: list[DealSummary]

    # The deal.
    deal: int
    dealer: Seat
    upcard: str
    upcard_taken: bool
    phase: Phase
    turn: Seat
    said: dict[str, str]  # By seat, until the first lead: a move, or the dealer's "turn down".
    trump: Trump
    left_bower_suit: Suit  # The jack printed with this suit is trump.
    maker: Seat
    alone: bool
    lone_defender: Seat
    idle: tuple[Seat, ...]  # Who sits out.
    played: dict[str, str]  # Each card played, under 4 × the trick's index + the seat.
    won: list[Seat]  # The winner of each finished trick.

    # Yours alone.
    seat: Seat
    hand: Cards
    legal: list[str]
    next_seat: Seat  # Yours from the next deal.
    follow: str  # The code of a quick match where you and your partner have seats.
    requeue: bool  # This quick match began with bots, and you chose to wait: seek another.

    # In a replay only, where "Xx" is a card that the record doesn't know.
    hands: list[Cards]


class ChatLine(TypedDict):
    id: int
    player: str
    name: str
    text: str


class Snapshot(TypedDict):
    type: Literal["snapshot"]
    view: TableView
    now: float  # The server's clock, for reading a deadline.
    release: str  # Changes when the pages do, so that an open tab knows to reload.


class Patch(TypedDict):
    type: Literal["patch"]
    patch: dict[str, object]


class Error(TypedDict):
    type: Literal["error"]
    code: str
    message: str


class Chat(TypedDict):
    type: Literal["chat"]
    lines: list[ChatLine]
    earlier: NotRequired[bool]  # Said before you connected.


class Advice(TypedDict):
    type: Literal["hint"]
    step: int
    move: str
    reason: str


class Pong(TypedDict):
    type: Literal["pong"]


Message: TypeAlias = Snapshot | Patch | Error | Chat | Advice | Pong


class Listing(TypedDict):
    """A table as the lobby and the home page show it."""

    code: str
    name: str
    status: Status
    public: bool
    quick: bool
    rated: bool
    preset: Preset | None
    rules: list[str]  # The headings of the rules in force, unless they are a preset.
    seats: list[SeatView | None]
    score: Score | None
    joinable: bool
