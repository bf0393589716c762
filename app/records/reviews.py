"""Reviews, computed once and stored. Their queue is in the database, and any process works on it.

A process claims a review for a few seconds at a time. If it dies the claim runs out, and whichever
process is next asked for that review takes it over.
"""

import asyncio
import logging
import secrets
import time

from pydantic import BaseModel, Field
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from app.bots.review import Review
from app.bots.reviewer import Reviewer
from app.bots.worker import WorkerFailed
from app.db.database import Database, upsert
from app.db.record_schema import grades, reviews, shelves
from app.records import grading, history
from app.records.store import ALL
from app.refusal import Refusal
from app.tasks import Debounced, Tasks

MAX_QUEUE = 100
ATTEMPTS = 3
CLAIM_SECONDS = 10
REPORT_EVERY = 0.5  # Seconds between reports of progress, each of which renews the claim.
# The worker yields to all else, so a client that polled flat out would starve it.
HOLD = 0.2  # Seconds before an answer of "not yet".
logger = logging.getLogger("euchre")

_QUEUED = reviews.c.asked_at.is_not(None)


class Waiting(BaseModel):
    progress: float = Field(description="From 0 to 1.")
    ahead: int = Field(description="Reviews that come before this one.")


class Reviews:
    def __init__(self, database: Database, tasks: Tasks) -> None:
        self.reviewer = Reviewer()
        self._database = database
        self._work_soon = Debounced(tasks, self._work, rest=0)

    async def close(self) -> None:
        await self.reviewer.close()

    async def status(self, game: str) -> Review | Waiting | None:
        """None if nobody has asked for it. A failure is told once, and may then be asked again."""
        query = select(reviews).filter_by(game=game)
        row = await self._database.read(lambda db: db.execute(query).first())
        if row is None:
            return None
        if row.review:
            return grading.unpack(row.review)
        if row.asked_at is None:
            failed = delete(reviews).filter_by(game=game, asked_at=None, review=None)
            await self._database.write(lambda db: db.execute(failed))
            raise Refusal("busy", "The review could not be finished. Please try again.")
        progress, ahead = row.progress, 0
        if row.claimed_until < time.time():
            self._work_soon()
            progress, ahead = 0, await self._database.read(_queued_before, row.asked_at)
        await asyncio.sleep(HOLD)
        return Waiting(progress=progress, ahead=ahead)

    async def ask(self, game: str) -> Waiting:
        ahead = await self._database.write(_enqueue, game)
        self._work_soon()
        return Waiting(progress=0, ahead=ahead)

    async def _work(self) -> None:
        claim = secrets.token_hex(8)
        while game := await self._database.write(_claim_next, claim):
            try:
                review = await self._compute(game, claim)
                await self._database.write(_finish, game, review)
            except (WorkerFailed, Refusal) as error:  # Refused, if an import has been deleted.
                logger.warning("A review failed: %r", error)
                await self._database.write(_report, game, claim, 0, until=0)

    async def _compute(self, game: str, claim: str) -> Review:
        record, _ = await self._database.read(history.load, game)
        progress = [0.0]
        computing = asyncio.ensure_future(
            self.reviewer.review(grading.steps(record), progress.append)
        )
        try:
            while not (await asyncio.wait([computing], timeout=REPORT_EVERY))[0]:
                until = time.time() + CLAIM_SECONDS
                await self._database.write(_report, game, claim, progress[-1], until=until)
            return computing.result()
        finally:
            computing.cancel()


def stored_review(db: Connection, game: str) -> Review | None:
    packed = db.scalar(select(reviews.c.review).filter_by(game=game))
    return grading.unpack(packed) if packed else None


def _queued_before(db: Connection, when: float) -> int:
    return db.scalar(select(func.count()).where(reviews.c.asked_at < when)) or 0


def _enqueue(db: Connection, game: str) -> int:
    now = time.time()
    ahead = _queued_before(db, now)
    if ahead >= MAX_QUEUE:
        raise Refusal("busy", "Many reviews are waiting. Please try again in a few minutes.")
    row = {"game": game, "asked_at": now, "claimed_until": 0, "attempts": 0, "progress": 0}
    db.execute(upsert(db.dialect, reviews).on_conflict_do_nothing(), row)
    return ahead


def _claim_next(db: Connection, claim: str) -> str | None:
    now = time.time()
    free = select(reviews.c.game, reviews.c.attempts).where(_QUEUED, reviews.c.claimed_until < now)
    oldest = free.order_by(reviews.c.asked_at).limit(1).with_for_update(skip_locked=True)
    while row := db.execute(oldest).first():
        this = update(reviews).filter_by(game=row.game)
        if row.attempts < ATTEMPTS:
            until = now + CLAIM_SECONDS
            db.execute(this.values(claim=claim, claimed_until=until, attempts=row.attempts + 1))
            return str(row.game)
        db.execute(this.values(asked_at=None))
    return None


def _report(db: Connection, game: str, claim: str, progress: float, *, until: float) -> None:
    ours = update(reviews).filter_by(game=game, claim=claim)
    db.execute(ours.values(progress=progress, claimed_until=until))


def _finish(db: Connection, game: str, review: Review) -> None:
    """Every attempt gives the same answer, so the first to finish counts, whoever has the claim."""
    unfinished = update(reviews).filter_by(game=game, review=None)
    if not db.execute(unfinished.values(review=grading.pack(review), asked_at=None)).rowcount:
        return
    record, _ = history.load(db, game)
    at = record.finished_at.timestamp()
    for graded in grading.by_player(record, review):
        accuracy, worst = graded.performance.accuracy, graded.worst(record)
        # Whoever has deleted their account no longer has the game on a shelf.
        shelved = select(shelves).filter_by(player=graded.player, shelf=ALL, at=at, game=game)
        if accuracy is not None and db.scalar(select(exists(shelved))):
            row = {
                "player": graded.player,
                "game": game,
                "at": at,
                "accuracy": accuracy,
                "worst_loss": worst.loss if worst else 0,
                "worst": worst and worst.model_dump_json(),
            }
            db.execute(insert(grades), row)
