"""A database of many games, one player's among them, for bench/archive.py to time."""

import math
import random
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, Text, func, insert, select, true, update
from sqlalchemy.sql import column, values

from app.db.database import Database
from app.db.record_schema import company, games, grades, shelves, totals
from app.db.schema import players, ratings
from app.records.grading import Lapse
from app.records.record import DealRecord, Decision, Record, SeatRecord
from app.records.sample import casual_game
from app.records.store import save_game
from app.rules.house import PRESETS
from app.rules.scoring import leader

# The player who is timed has two circles that never meet, and plays with strangers and bots too.
HERO, SPOUSE, RIVAL, COLLEAGUE, BOSS, OLD_FRIEND = (f"8{n:015x}" for n in range(6))
HOME_TABLE = "BCDFGH"
END = datetime(2026, 12, 31, tzinfo=UTC)
SPAN = timedelta(days=1000)
COPIES = 49  # Other people's games are saved one in this many, and the database copies the rest.


class Filler:
    def __init__(self, crowd: int) -> None:
        self.rng = random.Random(1)
        self.crowd = [self.rng.randbytes(8).hex() for _ in range(crowd)]
        self.games = [
            (s, casual_game(PRESETS["standard"], s))
            for s in (self.rng.randbytes(32).hex() for _ in range(100))
        ]
        self.saving = 0.0  # Seconds of CPU.

    def save(self, db: Connection, people: Sequence[str | None], table: str, age: float) -> Record:
        seed, game = self.rng.choice(self.games)
        deals = [
            DealRecord.model_construct(
                dealer=deal.dealer,
                deck=deal.deck,
                moves=[
                    Decision(seat=s, move=str(m), by="person" if p else "bot", player=p)
                    for s, m in deal.moves
                    for p in [people[s]]
                ],
            )
            for deal in game.deals
        ]
        record = Record(
            id=self.rng.randbytes(10).hex(),
            table=table,
            public=table != HOME_TABLE and None not in people,
            rated=False,
            rules=game.rules,
            seats=[SeatRecord(players=[p]) if p else SeatRecord(bot="casual") for p in people],
            started_at=END - age * SPAN - timedelta(minutes=20),
            finished_at=END - age * SPAN,
            seed=seed,
            ending="played_out",
            score=game.score,
            winner=leader(game.score),
            deals=deals,
        )
        began = time.process_time()
        save_game(db, record, game.deals)
        self.saving += time.process_time() - began
        return record

    def code(self) -> str:
        return "".join(self.rng.choices("JKMNPQRSTVWXZ23456789", k=6))

    def others(self, db: Connection, number: int) -> None:
        for _ in range(math.ceil(number / COPIES)):
            self.save(db, self.rng.sample(self.crowd, 4), self.code(), self.rng.random())
        suffixes = [(f"{n:02x}",) for n in range(1, COPIES)]
        copy = values(column("suffix", Text), name="copy").data(suffixes).cte()
        id = games.c.id + copy.c.suffix
        every = select(id, func.replace(games.c.summary, games.c.id, id), games.c.deals)
        db.execute(insert(games).from_select(list(games.c), every.join(copy, true())))
        for digit in "0123456789abcdef":  # In parts, so that no temporary table is huge.
            rows = select(*shelves.c[:3], shelves.c.game + copy.c.suffix).join(copy, true())
            part = rows.where(shelves.c.player.between(digit, digit + "g"))
            db.execute(insert(shelves).from_select(list(shelves.c), part))
        for table in (totals, company):
            db.execute(update(table).values({c: c * COPIES for c in table.c if not c.primary_key}))

    def mine(self, db: Connection, number: int) -> None:
        rating = 1500
        for n in range(number):
            strangers = self.rng.sample(self.crowd, 3)
            circles: list[tuple[Sequence[str | None], str]] = [
                ((RIVAL, SPOUSE, strangers[0]), HOME_TABLE),
                ((BOSS, COLLEAGUE, strangers[0]), self.code()),
                (strangers, self.code()),
                ((None, None, None), self.code()),
            ]
            others, table = circles[n % 4] if n else ((RIVAL, OLD_FRIEND, BOSS), self.code())
            record = self.save(db, (HERO, *others), table, 1 - n / number)
            rating += self.rng.randint(-12, 12) + (1500 - rating) // 200
            key = {"player": HERO, "game": record.id, "at": record.finished_at.timestamp()}
            db.execute(insert(ratings), key | {"rating": rating, "walked_out": False})
            lapse = Lapse(
                game=record.id,
                at=record.finished_at,
                deal=0,
                index=0,
                move="pass",
                loss=self.rng.random(),
                grade="mistake",
            )
            graded = {"accuracy": self.rng.uniform(60, 95), "worst": lapse.model_dump_json()}
            db.execute(insert(grades), key | graded | {"worst_loss": lapse.loss})


def fill(database: Database, total: int, mine: int) -> None:
    filler = Filler(crowd=max(total // 50, 10))
    named = {HERO: "Hero", SPOUSE: "Spouse", RIVAL: "Rival", COLLEAGUE: "Colleague", BOSS: "Boss"}
    named |= {OLD_FRIEND: "Old friend"} | {id: f"Player {n}" for n, id in enumerate(filler.crowd)}
    with database.writer.begin() as db:
        if database.file:
            db.exec_driver_sql("PRAGMA cache_size=-1000000")
        else:
            db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        db.execute(
            insert(players), [{"id": i, "name": n, "created_at": 0} for i, n in named.items()]
        )
        filler.others(db, total - mine)
        filler.saving = 0
        filler.mine(db, mine)
        stored = db.scalar(select(func.count()).select_from(games))
        if not database.file:
            db.exec_driver_sql("ANALYZE")
    print(f"{stored:,} games. Saving one took {1000 * filler.saving / mine:.2f} ms of CPU.")
