"""The entries of a table's log. They are facts, so that any later release replays them alike."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from msgspec import json
from pydantic import BaseModel, Field, TypeAdapter

from app.records.record import Chooser, Ending
from app.rules.cards import Cards, Seat, Team
from app.rules.scoring import Score
from app.tables.setup import Question, Setup


@dataclass(slots=True)
class Arranged:
    """The seats or the settings changed. A log begins with one of these."""

    setup: Setup
    kind: Literal["arranged"] = "arranged"


@dataclass(slots=True)
class Started:
    """A game began. This needs no earlier entry, so a table loads from its latest one."""

    setup: Setup
    step: int
    game_id: str
    seed: str
    rated: bool
    dealer: Seat
    deck: Cards
    at: float
    score: Score = (0, 0)  # A practice deal begins in the middle of a game,
    deals_played: int = 0
    opening: tuple[str, ...] = ()  # and after some moves.
    kind: Literal["started"] = "started"


@dataclass(slots=True)
class Moved:
    move: str
    by: Chooser
    at: float
    deck: Cards | None = None  # The next deal's, if this move ended a deal but not the game.
    kind: Literal["moved"] = "moved"


@dataclass(slots=True)
class Undone:
    keep: int  # How many of this deal's moves stay.
    at: float
    kind: Literal["undone"] = "undone"


@dataclass(slots=True)
class Hinted:
    kind: Literal["hinted"] = "hinted"


@dataclass(frozen=True, slots=True)
class Request:
    what: Question
    player: str
    seat: Seat
    waiting_for: tuple[Seat, ...]


@dataclass(slots=True)
class Asked:
    request: Request | None  # None once it is refused or withdrawn.
    at: float
    kind: Literal["asked"] = "asked"


@dataclass(slots=True)
class Ended:
    """The game ended before it was played out."""

    ending: Ending
    winner: Team | None
    at: float
    kind: Literal["ended"] = "ended"


@dataclass(slots=True)
class Resumed:
    """Play goes on after a break that was nobody's fault, so the turn's time starts afresh."""

    at: float
    kind: Literal["resumed"] = "resumed"


@dataclass(slots=True)
class Closed:
    kind: Literal["closed"] = "closed"


Entry: TypeAlias = Moved | Arranged | Started | Undone | Hinted | Asked | Ended | Resumed | Closed
_ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])
_ENCODER = json.Encoder(enc_hook=BaseModel.model_dump)


def encode(entry: Entry) -> str:
    return _ENCODER.encode(entry).decode()


def decode(text: str) -> Entry:
    return _ENTRY.validate_json(text)
