"""A player's statistics, read from totals that each game adds to as it ends."""

from typing import Any

from pydantic import BaseModel
from sqlalchemy import Column, Connection, select

from app.db.record_schema import COUNTS, company, grades, totals
from app.db.schema import ratings
from app.records.grading import Lapse
from app.records.history import names_of
from app.records.tally import BOT, Role

RECENT = 100  # Games in a chart.
COMPANIONS = 20  # Of each kind, from games with bots and from games without.
LAPSES = 5


class Bidding(BaseModel):
    round: int
    place: int  # 1 is left of the dealer, and 4 the dealer.
    bids: int  # How often the bidding came this far.
    calls: int
    made: int
    euchred: int


class Companion(BaseModel):
    id: str  # A player's, or "bot".
    name: str
    games: int
    wins: int


class Totals(BaseModel):
    games: int  # Those that came to a result.
    wins: int
    ties: int
    deals: int
    calls: int
    made: int
    euchred: int
    marches: int
    loners: int
    loners_made: int
    lone_marches: int
    defences: int
    euchres: int
    bidding: list[Bidding]
    partners: list[Companion]


class Point(BaseModel):
    at: float
    value: float


class Statistics(BaseModel):
    with_people: Totals
    with_bots: Totals
    ratings: list[Point]
    accuracy: list[Point]
    lapses: list[Lapse]


def statistics(db: Connection, player: str, *, own: bool) -> Statistics:
    """What would tell of particular private games is for the player's `own` eyes only."""
    rows = {row.with_bots: row for row in db.execute(select(totals).filter_by(player=player))}

    def totals_of(with_bots: bool) -> Totals:
        counts = rows[with_bots]._asdict() if with_bots in rows else dict.fromkeys(COUNTS, 0)
        kinds = ("bids", "calls", "made", "euchred")
        bidding = [
            {"round": round, "place": place} | {k: counts[f"{k}_{round}_{place}"] for k in kinds}
            for round in (1, 2)
            for place in (1, 2, 3, 4)
        ]
        sums = {kind: sum(turn[kind] for turn in bidding) for kind in kinds}
        partners = companions(db, player, "partner", with_bots=with_bots) if own else []
        return Totals(**counts, **sums, bidding=bidding, partners=partners)

    def recent(column: Column[Any]) -> list[Point]:
        table = column.table
        query = select(table.c.at, column).where(table.c.player == player)
        newest = db.execute(query.order_by(table.c.at.desc()).limit(RECENT)).all()
        return [Point(at=at, value=value) for at, value in reversed(newest)]

    worst = select(grades.c.worst).where(grades.c.player == player, grades.c.worst_loss > 0)
    lapses = db.scalars(worst.order_by(grades.c.worst_loss.desc()).limit(LAPSES)) if own else ()
    return Statistics(
        lapses=[Lapse.model_validate_json(lapse) for lapse in lapses],
        with_people=totals_of(False),
        with_bots=totals_of(True),
        ratings=recent(ratings.c.rating),
        accuracy=recent(grades.c.accuracy) if own else [],
    )


def companions(db: Connection, player: str, role: Role, *, with_bots: bool) -> list[Companion]:
    """Whom a player has most often played with, or against."""
    query = select(company).filter_by(player=player, role=role, with_bots=with_bots)
    query = query.where(company.c.games > 0).order_by(company.c.games.desc()).limit(COMPANIONS)
    rows = db.execute(query).all()
    names = names_of(db, [row.other for row in rows]) | {BOT: "Bots"}
    return [Companion(id=r.other, name=names[r.other], games=r.games, wins=r.wins) for r in rows]
