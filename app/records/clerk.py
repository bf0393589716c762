"""Imports and bulk exports, which can take seconds, in a worker process so that no table waits."""

from typing import Any, NamedTuple

from app.bots.worker import Worker, WorkerFailed, yield_to_tables
from app.records import grading
from app.records.egn.read import read_file
from app.records.egn.write import write_file
from app.records.stored import Stored
from app.refusal import Refusal
from app.rules.scoring import Score

PATIENCE = 120  # Seconds.
MAX_WAITING = 30


class Imported(NamedTuple):
    game: Stored
    score: Score
    warnings: list[str]


class Export(NamedTuple):
    game: Stored
    names: list[str]  # By seat.
    review: bytes | None


class Clerk:
    def __init__(self) -> None:
        self._worker = Worker(__name__, stuck_after=PATIENCE)
        self._waiting = 0

    async def close(self) -> None:
        await self._worker.close()

    async def read(self, data: bytes) -> list[Imported]:
        if self._waiting >= MAX_WAITING:
            raise Refusal("busy", "Many imports are waiting. Please try again in a minute.")
        answer: list[Imported] | tuple[str, str] = await self._call("read", data)
        if isinstance(answer, tuple):
            raise Refusal(*answer)
        return answer

    async def write(self, exports: list[Export]) -> list[bytes]:
        files: list[bytes] = await self._call("write", exports)
        return files

    async def _call(self, function: str, argument: object) -> Any:
        self._waiting += 1
        try:
            return await self._worker.call_patiently(function, argument)
        except WorkerFailed as error:
            raise Refusal("busy", "The server could not finish that. Please try again.") from error
        finally:
            self._waiting -= 1


# The rest runs in the worker.


def warm_up() -> None:
    yield_to_tables(5)


def read(data: bytes) -> list[Imported] | tuple[str, str]:
    try:
        records = read_file(data)
    except Refusal as refusal:
        return refusal.code, refusal.message
    return [Imported(Stored.of(r), r.score, r.source.warnings if r.source else []) for r in records]


def write(exports: list[Export]) -> list[bytes]:
    files = []
    for game, names, packed in exports:
        review = grading.unpack(packed) if packed else None
        files.append(write_file(game.record(), names, grading.annotations(review)))
    return files
