"""Between a record and its review: what is graded, whose grade it is, and how it is written."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel

from app.bots.review import Grade, Performance, Review, Verdict
from app.bots.reviewer import Step
from app.records.egn.write import Annotations
from app.records.record import Record, positions
from app.records.words import move_words
from app.rules.cards import Seat
from app.rules.moves import parse_move

MARKS: dict[Grade, str] = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


class Lapse(BaseModel):
    """A player's worst decision of one game."""

    game: str
    at: datetime
    deal: int
    index: int
    move: str
    loss: float
    grade: Grade


class Graded(NamedTuple):
    """One person's decisions, or those of the bot or the imported player in a seat."""

    seat: Seat
    player: str | None
    verdicts: list[Verdict]

    @property
    def performance(self) -> Performance:
        return Performance.of(self.verdicts)

    def worst(self, record: Record) -> Lapse | None:
        flagged = (verdict for verdict in self.verdicts if verdict.grade)
        worst = max(flagged, key=lambda verdict: verdict.loss, default=None)
        where = {"game": record.id, "at": record.finished_at}
        return Lapse.model_validate(vars(worst) | where) if worst else None


def steps(record: Record) -> Iterator[Step]:
    for game, decision in positions(record):
        unknown = record.deals[game.number - 1].unknown
        if decision is None:
            yield Step(game, None, unknown=unknown)
        else:
            move, graded = parse_move(decision["move"]), decision["by"] in ("person", "bot")
            yield Step(game, move, graded, guessed="guessed" in decision, unknown=unknown)


def by_player(record: Record, review: Review) -> list[Graded]:
    """A seat can change hands, and each who had it answers for their own moves only."""
    verdicts: dict[tuple[Seat, str | None], list[Verdict]] = defaultdict(list)
    for verdict in review.verdicts:
        player = record.deals[verdict.deal].moves[verdict.index]["player"]
        verdicts[record.people[player] if player else verdict.seat, player].append(verdict)
    return sorted((Graded(*who, made) for who, made in verdicts.items()), key=lambda g: g.seat)


def annotations(review: Review | None) -> Annotations:
    return {
        (verdict.deal, verdict.index): (
            f"[{MARKS[verdict.grade]}] {verdict.grade.capitalize()}, costing "
            f"{verdict.loss:.2f} points. Better: {move_words(parse_move(verdict.better))}. "
            f"{verdict.reason}"
        )
        for verdict in (review.verdicts if review else ())
        if verdict.grade and verdict.better
    }


def pack(review: Review) -> bytes:
    return zlib.compress(review.model_dump_json().encode())


def unpack(packed: bytes) -> Review:
    return Review.model_validate_json(zlib.decompress(packed))
