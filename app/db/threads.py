"""Threads that run jobs for the event loop.

`run_in_executor` chains two futures through several locks, which on a lightly loaded server is 4%
of a move's CPU.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Threads:
    def __init__(self, count: int, name: str) -> None:
        self._count = count
        self._jobs: SimpleQueue[tuple[Callable[[], Any], asyncio.Future[Any]] | None]
        self._jobs = SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((job, outcome))
        return outcome

    def close(self) -> None:
        for _ in range(self._count):
            self._jobs.put(None)

    def _work(self) -> None:
        while waiting := self._jobs.get():
            _carry_out(*waiting)
            del waiting  # Or an idle thread would keep its last job's room in memory.


def _carry_out(job: Callable[[], T], outcome: asyncio.Future[T]) -> None:
    if outcome.cancelled():
        return
    try:
        report = partial(outcome.set_result, job())
    except Exception as error:
        report = partial(outcome.set_exception, error)
    with suppress(RuntimeError):  # The loop has closed.
        outcome.get_loop().call_soon_threadsafe(_unless_cancelled, outcome, report)


def _unless_cancelled(outcome: asyncio.Future[Any], report: Callable[[], None]) -> None:
    if not outcome.cancelled():
        report()
