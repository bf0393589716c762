"""The shape of a file, as leniently as real files need. Stray keys are skipped."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Annotated, Literal, Self, TypeAlias
from unicodedata import normalize

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)
from pydantic.alias_generators import to_camel

from app.players.text import tidy
from app.records.record import UNKNOWN

GAME = "Euchre Game Notation"
MATCH = "Euchre Match Notation"
MAX_GAMES = 2000
MAX_DEALS = 100
MAX_TEXT = 1024
MAX_NOTES = 50
DISCARD_KEY = 16  # The annotation of a discard goes among those of the calls, under this index.
REDEAL_NOTE = "Claims a redeal with a farmer's hand."  # The notation has no call for that.
HOW_TO_UNPACK = (
    "Unpack it to plain JSON with egn-convert, from the euchre-game-notation project, "
    "and import the result."
)

_OLDER_KEYS = {
    "callsannotations": "callannotations",
    "tricksannotations": "playannotations",
    "maxdeals": "numdeals",
    "playersoverride": "players",
}
_CALLS = {"pass": "Pass", "p": "Pass", "order": "Order", "o": "Order"} | {s: s for s in "cdhsnx"}


@lru_cache(maxsize=256)
def _card(text: str) -> str:
    """One spelling for each card. R and L are the bowers, and X or x what the file doesn't know."""
    card = normalize("NFKC", text).strip().capitalize()
    card = re.sub("^N", "9", re.sub("^10", "T", card)) or UNKNOWN
    if re.fullmatch("[789TJQKAX][tng]", card):
        raise ValueError(f"{card} has a teaching hand's generic suit. Name the suit: c, d, h or s")
    if not re.fullmatch("[789TJQKAX][cdhsx]|[RLB]", card):
        raise ValueError(f"“{text}” is not a card. Cards look like 9c, Td or Jh")
    return card


def _call(text: str) -> str:
    if call := _CALLS.get(normalize("NFKC", text).strip().lower()):
        return call
    raise ValueError(f"“{text}” is not a call. Calls are Pass, Order, c, d, h, s and n")


def plain_date(written: str) -> str | None:
    """A date in a spelling that every version accepts, or None if it isn't year first."""
    with suppress(ValueError, OverflowError):
        date = datetime.fromisoformat(written.upper().replace("/", "-"))
        return (date.astimezone(UTC) if date.tzinfo else date).isoformat(timespec="seconds")
    return None


def is_known(card: str) -> bool:
    return "x" not in card.lower()


def _upper(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


CardText: TypeAlias = Annotated[str, Field(max_length=8), AfterValidator(_card)]
CardList: TypeAlias = Annotated[list[CardText], Field(max_length=10)]
Call: TypeAlias = Annotated[str, Field(max_length=16), AfterValidator(_call)]
SeatNumber: TypeAlias = Annotated[int, Field(ge=0, le=3)]
Points: TypeAlias = Annotated[list[Annotated[int, Field(ge=0, le=999)]], Field(max_length=2)]
Name: TypeAlias = Annotated[str, Field(max_length=64), AfterValidator(tidy)]
Text: TypeAlias = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(tidy)]
Notes: TypeAlias = dict[
    Annotated[int, Field(ge=0)], Annotated[list[Text], Field(max_length=MAX_NOTES)]
]


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_spelling(cls, given: object) -> object:
        """Keys have been snake_case and camelCase, and the version doesn't always say which."""
        if not isinstance(given, dict):
            return given
        keys = _keys(cls)
        return {keys.get(_bare(key), key): v for key, v in given.items() if v is not None}


def _bare(key: str) -> str:
    key = key.strip().replace("_", "").lower()
    return _OLDER_KEYS.get(key, key)


@cache
def _keys(part: type[Part]) -> dict[str, str]:
    return {_bare(name): field.alias or name for name, field in part.model_fields.items()}


class Player(Part):
    name: Name
    id: Name = ""

    @model_validator(mode="before")
    @classmethod
    def _or_just_a_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str | int) else given


class Ruleset(Part):
    model_config = ConfigDict(alias_generator=str, extra="allow")  # These keys stay snake_case.

    std: bool = True
    min_rank: int = Field(default=9, ge=7, le=9)
    winning_score: int | None = Field(default=None, ge=0)
    num_deals: int = Field(default=0, ge=0)
    canadian: bool = False
    loner_lead: Annotated[Literal["LEFT_OF_DEALER", "LEFT_OF_LONER"], BeforeValidator(_upper)] = (
        "LEFT_OF_DEALER"
    )
    defend_alone: bool = False
    farmers: bool = False
    partners_best: bool = False
    go_under: bool = False
    joker: bool = False
    allow_no_trump: bool = False
    loner_march_score: int = 4
    loner_euchred_score: int = 2
    num_players: int = 4
    fast_break: bool = False
    four_trick_tokens: bool = False


class Metadata(Part):
    title: Annotated[str, Field(max_length=128), AfterValidator(tidy)] = ""
    description: Text = ""
    date: Name = ""
    players: list[Player] = Field(default_factory=list, fail_fast=True)
    initial_score: Points = Field(default_factory=list)
    final_score: Points = Field(default_factory=list)
    ruleset: Ruleset = Field(default_factory=Ruleset)


class Exchange(Part):
    sender: SeatNumber | None = None  # None is the kitty.
    receiver: SeatNumber
    cards: CardList


class Phase(Part):
    type: Annotated[Literal["EUCHRE_BIDDING", "TRICK_PLAY"], BeforeValidator(_upper)]
    calls: list[Call] = Field(default_factory=list, max_length=16)
    is_alone: bool = False
    alone_defender: int | None = Field(default=None, ge=-1, le=3)
    discard: CardText | None = None
    card_exchanges: list[Exchange] = Field(default_factory=list, max_length=4)
    call_annotations: Notes = Field(default_factory=dict)
    tricks: list[CardList] = Field(default_factory=list, max_length=10)
    play_annotations: Notes = Field(default_factory=dict)


class Phased(Part):
    phases: list[Phase] = Field(max_length=2)

    @property
    def bidding(self) -> Phase:
        return next((p for p in self.phases if p.type == "EUCHRE_BIDDING"), _NO_PHASE)

    @property
    def play(self) -> Phase:
        return next((p for p in self.phases if p.type == "TRICK_PLAY"), _NO_PHASE)

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if len({phase.type for phase in self.phases}) < len(self.phases):
            raise ValueError("There are two phases of the same type")
        return self


_NO_PHASE = Phase.model_validate({"type": "TRICK_PLAY"})


class Line(Phased):
    """What might have been played instead."""

    branch_index: int = Field(ge=0)


class InitialState(Part):
    dealer: SeatNumber
    up_card: CardText
    player_cards: list[CardList] = Field(default_factory=list, max_length=4)


class FileDeal(Phased):
    initial_state: InitialState
    alternative_lines: list[Line] = Field(default_factory=list, max_length=MAX_NOTES)

    @property
    def is_thrown_in(self) -> bool:
        return set(self.bidding.calls) <= {"Pass"}

    @model_validator(mode="before")
    @classmethod
    def _not_packed(cls, given: object) -> object:
        if isinstance(given, str):
            raise ValueError(f"This deal is in the packed (condensed) form. {HOW_TO_UNPACK}")
        return given


class Header(Part):
    file_type: str = ""
    version: str = ""


class FileGame(Part):
    metadata: Metadata
    deals: list[FileDeal] = Field(max_length=MAX_DEALS, fail_fast=True)


class MatchGame(Part):
    players: list[Name] = Field(default_factory=list, max_length=4)  # Ids, in seat order.
    game_data: FileGame


class FileMatch(Part):
    metadata: Metadata
    games: list[MatchGame] = Field(max_length=MAX_GAMES, fail_fast=True)
