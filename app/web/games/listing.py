"""A list of games: what can be asked for, and what each row says."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Self, TypeAlias

from pydantic import BaseModel, Field, field_validator, model_validator
from sqlalchemy import Connection

from app.bots.levels import Level
from app.records import history
from app.records.history import Names, Place
from app.records.record import Ending, Summary
from app.records.store import PUBLIC
from app.records.tally import Result, result_for
from app.refusal import Refusal
from app.rules.cards import Seat, Team
from app.rules.house import Preset, preset_of
from app.rules.scoring import Score
from app.tables.opening import read_code
from app.tables.replay import seat_names

Companion: TypeAlias = Annotated[str, Field(pattern="^([0-9a-f]{16}|bot)$")]


class Filters(BaseModel):
    partner: Companion | None = Field(default=None, description="A player's id, or `bot`.")
    opponent: Companion | None = Field(default=None, description="A player's id, or `bot`.")
    result: Result | None = None
    table: str | None = Field(default=None, description="A table's code.")
    since: date | None = Field(default=None, description="The first day.")
    until: date | None = Field(default=None, description="The last day.")
    utc_offset: int = Field(default=0, ge=-900, le=900, description="Of those days, in minutes.")
    cursor: str | None = Field(
        default=None,
        pattern=r"^[0-9]{1,12}\.[0-9]{1,20}_[0-9a-z]{1,64}$",
        description="The `next` of the page before.",
    )
    limit: int = Field(default=20, ge=1, le=100)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, object]) -> dict[str, object]:
        """A form sends its empty fields too."""
        tidied = {k: v.strip().lower() if isinstance(v, str) else v for k, v in given.items()}
        return {key: value for key, value in tidied.items() if value != ""}

    @field_validator("table")
    @classmethod
    def _a_code(cls, typed: str | None) -> str | None:
        try:
            return typed and read_code(typed)
        except Refusal:
            raise ValueError("A table's code has six letters and digits.") from None

    @property
    def shelves(self) -> list[str]:
        kinds = ("table", "opponent", "partner", "result")
        return [f"{kind}:{value}" for kind in kinds if (value := getattr(self, kind))]

    @property
    def narrowed(self) -> bool:
        return bool(self.shelves or self.since or self.until)

    def _midnight(self, day: date) -> float:
        return datetime.combine(day, time(), UTC).timestamp() - 60 * self.utc_offset

    def page(self, db: Connection, player: str, *also: str) -> history.Page:
        ends = []
        if self.cursor:
            at, _, game = self.cursor.partition("_")
            ends.append(Place(float(at), game))
        if self.until:
            ends.append(Place(self._midnight(self.until) + timedelta(days=1).total_seconds(), ""))
        return history.page(
            db,
            player,
            [*self.shelves, *also],
            before=min(ends, default=None),
            since=self._midnight(self.since) if self.since else None,
            length=self.limit,
        )


def cursor_of(page: history.Page) -> str | None:
    return f"{page.next.at!r}_{page.next.game}" if page.next else None


class SeatRow(BaseModel):
    name: str
    players: list[str]
    bot: Level | None


class GameRow(BaseModel):
    id: str
    finished_at: datetime
    score: Score
    winner: Team | None
    ending: Ending
    result: Result  # For the player whose list this is,
    seat: Seat | None  # and likewise.
    seats: list[SeatRow]
    public: bool
    rated: bool
    preset: Preset | None
    table: str | None
    title: str | None  # An import's.

    @classmethod
    def of(cls, game: Summary, names: Names, player: str) -> Self:
        seat = game.people.get(player)
        seats = [
            SeatRow(name=name, players=held.players, bot=held.bot)
            for name, held in zip(seat_names(game, names), game.seats, strict=True)
        ]
        return cls.model_validate(
            vars(game)
            | {
                "result": "imported" if seat is None else result_for(game, seat),
                "seat": seat,
                "seats": seats,
                "preset": preset_of(game.rules),
                "title": game.source.title if game.source else None,
            }
        )


class GameList(BaseModel):
    games: list[GameRow]
    next: str | None


def games_of(db: Connection, player: str, filters: Filters, viewer: str | None) -> GameList:
    """A player's games. Anyone else gets the public ones only, and can't probe for a table."""
    if viewer == player:
        page = filters.page(db, player)
    else:
        page = filters.model_copy(update={"table": None}).page(db, player, PUBLIC)
    rows = [GameRow.of(history.for_viewer(game, viewer), page.names, player) for game in page.games]
    return GameList(games=rows, next=cursor_of(page))
