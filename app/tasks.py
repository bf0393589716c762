"""Work in the background, which is neither lost to the garbage collector nor fails in silence."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from app.refusal import Refusal

logger = logging.getLogger("euchre")


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    @cached_property
    def loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()  # Before Python 3.12, each asking is a system call.

    def spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        task = self.loop.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)

    async def cancel(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.remove(task)
        error = None if task.cancelled() else task.exception()
        # Nobody is waiting to hear a refusal, and an outage is logged once, when play pauses.
        if error and not isinstance(error, Refusal | SQLAlchemyError):
            logger.error("A background task failed", exc_info=error)


class Debounced:
    """Runs a job soon after it is asked for: once for many askings, and never twice at a time."""

    def __init__(
        self, tasks: Tasks, job: Callable[[], Coroutine[Any, Any, None]], rest: float
    ) -> None:
        self._tasks, self._job, self._rest = tasks, job, rest
        self._wanted = self._running = False

    def __call__(self) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            self._tasks.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                await self._job()
                await asyncio.sleep(self._rest)
        finally:
            self._running = False
