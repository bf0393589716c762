"""What a client may send on a table's socket. Who sends it is known from the connection."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field

from app.bots.levels import Level
from app.players.text import ChatText, TableName
from app.rules.house import Options, Preset
from app.tables.setup import STAND_IN, Pace, Question, Timer

SeatNumber: TypeAlias = Annotated[int, Field(ge=0, le=3, strict=True)]


class Sit(BaseModel):
    """Take an empty seat or a bot's. Between games, this also moves you from another seat."""

    type: Literal["sit"]
    seat: SeatNumber


class Leave(BaseModel):
    """Give up your seat. In a game, a bot takes it."""

    type: Literal["leave"]


class AddBot(BaseModel):
    """Host only, between games: seat a bot, or change its level."""

    type: Literal["add_bot"]
    seat: SeatNumber
    level: Level = STAND_IN


class Remove(BaseModel):
    """Host only: unseat a person or a bot. With `bar`, and at a public table, it is for good."""

    type: Literal["remove"]
    seat: SeatNumber
    bar: bool = False


class Swap(BaseModel):
    """Host only, between games: exchange two seats, either of which may be empty."""

    type: Literal["swap"]
    seats: tuple[SeatNumber, SeatNumber]


class Configure(BaseModel):
    """Host only: change the fields that are sent. Rules change between games only."""

    type: Literal["configure"]
    name: TableName | None = None
    preset: Preset | None = None  # `rules` overrides this preset, or else `standard`.
    rules: Options | None = None
    pace: Pace | None = None
    timer: Timer | None = None  # An explicit null removes a private table's timer.
    hints: bool | None = None
    locked: bool | None = None


class Start(BaseModel):
    """Host only, or any player at a quick match: begin a game, or the rematch."""

    type: Literal["start"]
    bots: Level | None = None  # Fill the empty seats first.
    rotate: bool = False  # Change partners first.


class MakeMove(BaseModel):
    type: Literal["move"]
    step: Annotated[int, Field(strict=True)]
    move: Annotated[str, Field(max_length=40)]


class StandIn(BaseModel):
    """At a private table, ask a bot to hold the seat of someone who is away."""

    type: Literal["stand_in"]
    seat: SeatNumber


class Ask(BaseModel):
    """Ask the others to agree. To `claim` is to say that an absent player's `seat` is yours."""

    type: Literal["ask"]
    what: Question
    seat: SeatNumber | None = None


class Answer(BaseModel):
    """Answer the open request. Whoever asked withdraws it by disagreeing."""

    type: Literal["answer"]
    agree: bool


class AskHint(BaseModel):
    type: Literal["hint"]


class Say(BaseModel):
    type: Literal["chat"]
    text: ChatText


class Ping(BaseModel):
    type: Literal["ping"]


TableCommand: TypeAlias = (
    Sit | Leave | AddBot | Remove | Swap | Configure | Start | StandIn | Ask | Answer
)
Command: TypeAlias = Annotated[
    MakeMove | TableCommand | AskHint | Say | Ping, Field(discriminator="type")
]
