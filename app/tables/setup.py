"""How a table is set up, and who sits where: all that outlasts a game."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from app.bots.levels import Level
from app.rules.cards import SEATS, Seat
from app.rules.house import Rules

Status: TypeAlias = Literal["waiting", "playing", "finished"]
Pace: TypeAlias = Literal["relaxed", "normal", "fast", "instant"]
Question: TypeAlias = Literal["undo", "concede", "call_off", "claim"]
Timer: TypeAlias = Annotated[int, Field(ge=5, le=600, strict=True)]

BEATS: dict[Pace, float] = {"relaxed": 1.5, "normal": 0.9, "fast": 0.45, "instant": 0}
PUBLIC_TIMER = 30
STAND_IN: Level = "expert"
BOT_NAMES = ("Aspen Bot", "Birch Bot", "Cedar Bot", "Maple Bot")  # By seat.


@dataclass(frozen=True, slots=True)
class Place:
    """Who is in a seat. With both a player and a bot, the bot is holding it for the player."""

    player: str | None = None
    bot: Level | None = None
    next: str | None = None  # Who takes over from the bot at the next deal.
    since: float = 0  # When the player sat down.
    patient: bool = False  # A seeker who would rather wait for people than play with bots.

    def but(self, **changes: Any) -> "Place":
        return replace(self, **changes)

    @property
    def holder(self) -> str | None:
        """Whose seat this is, or is about to be."""
        return self.player or self.next

    @property
    def person(self) -> str | None:
        """The person who is making this seat's moves, unless a bot is."""
        return None if self.bot else self.player


class Tally(NamedTuple):
    games: int = 0
    wins: int = 0

    def plus(self, other: "Tally | None") -> "Tally":
        return Tally(self.games + other.games, self.wins + other.wins) if other else self


@dataclass(frozen=True, slots=True)
class Setup:
    rules: Rules
    seed: str  # The next game's. It is drawn early, so that its hash is shown before any deal.
    opened_at: float
    seats: tuple[Place | None, ...]
    host: str | None
    founder: str | None  # Becomes host again on returning, if absence alone had passed that on.
    name: str = ""
    public: bool = False
    quick: bool = False
    practice: bool = False
    pace: Pace = "normal"
    timer: int | None = None
    hints: bool = False
    locked: bool = False
    barred: frozenset[str] = frozenset()
    tally: dict[str, Tally] = field(default_factory=dict)
    # For each of a pair of partners, the quick match that they went to.
    follow: dict[str, str] = field(default_factory=dict)
    requeued: frozenset[str] = frozenset()  # Patient seekers, left out of a start with bots.

    def but(self, **changes: Any) -> "Setup":
        return replace(self, **changes)

    def seating(self, seat: Seat, place: Place | None) -> "Setup":
        return self.but(seats=(*self.seats[:seat], place, *self.seats[seat + 1 :]))

    def seat_of(self, player: str | None) -> Seat | None:
        """The seat that is this player's, or will be from the next deal."""
        return next((seat for seat, holder in self.holders().items() if holder == player), None)

    def holders(self) -> dict[Seat, str]:
        return {s: place.holder for s, place in enumerate(self.seats) if place and place.holder}

    def empty_seats(self) -> list[Seat]:
        return [seat for seat in SEATS if self.seats[seat] is None]

    def bot_seats(self) -> list[Seat]:
        """The seats of bots that hold them for nobody."""
        return [seat for seat, place in enumerate(self.seats) if place and not place.holder]

    def people(self) -> dict[Seat, str]:
        return {s: place.person for s, place in enumerate(self.seats) if place and place.person}
