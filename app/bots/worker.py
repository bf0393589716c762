"""A process that does the heavy thinking, so that the server neither waits nor loads Numba.

It is started with the name of a module, runs that module's `warm_up`, and then answers calls to
the module's functions in order. It ends when its input closes, as it does if the server dies.
"""

import asyncio
import importlib
import logging
import os
import pickle
import signal
import sys
import time
import traceback
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

RESTART_PAUSE = 1.0  # Doubles with each start that fails, so that a broken install can't spin.
_HEADER = 4  # Bytes that give the length of a message.


class WorkerFailed(Exception):
    """The worker died or got stuck, and is replaced; or the call raised an error in it."""


class Worker:
    """The server's end. It keeps one process running from `start` to `close`."""

    def __init__(self, module: str, *, stuck_after: float) -> None:
        self.warm = asyncio.Event()
        self.process: asyncio.subprocess.Process | None = None
        self._module = module
        self._stuck_after = stuck_after
        self._waiting: deque[asyncio.Future[Any]] = deque()
        self._busy_since = 0.0
        self._pause = RESTART_PAUSE
        self._one_at_a_time = asyncio.Lock()
        self._keeper: asyncio.Task[None] | None = None

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def start(self) -> None:
        self._keeper = self._keeper or asyncio.create_task(self._keep_running())

    async def close(self) -> None:
        if keeper := self._keeper:
            self._keeper = None
            keeper.cancel()
            await asyncio.wait([keeper])

    async def call(self, function: str, *args: object, timeout: float) -> Any:
        """Raises WorkerFailed, at once if the worker is not warm, or TimeoutError."""
        calls = self.process.stdin if self.process and self.warm.is_set() else None
        if calls is None or calls.is_closing():
            raise WorkerFailed("The worker is not running.")
        if not self._waiting:
            self._busy_since = time.monotonic()
        answer = asyncio.get_running_loop().create_future()
        calls.write(_pack((function, args)))
        self._waiting.append(answer)
        try:
            async with asyncio.timeout(timeout):
                return await answer
        except TimeoutError:
            self.replace_if_stuck()
            raise

    async def call_patiently(self, function: str, *args: object) -> Any:
        """Wait for the worker to start, and for earlier calls to end. Raises WorkerFailed."""
        self.start()
        async with self._one_at_a_time:
            try:
                async with asyncio.timeout(self._stuck_after):
                    await self.warm.wait()
                return await self.call(function, *args, timeout=self._stuck_after)
            except TimeoutError:
                raise WorkerFailed("The worker took too long.") from None

    def replace_if_stuck(self) -> None:
        if self._waiting and time.monotonic() - self._busy_since >= self._stuck_after:
            self._kill()

    def _kill(self) -> None:
        self.warm.clear()
        if self.process:
            with suppress(ProcessLookupError):
                self.process.kill()

    async def _keep_running(self) -> None:
        while True:
            try:
                await self._run()
            except (asyncio.IncompleteReadError, OSError) as error:
                log.warning("The %s worker stopped (%r) and will be replaced.", self._module, error)
            await asyncio.sleep(self._pause)
            self._pause = min(2 * self._pause, 60)

    async def _run(self) -> None:
        self.process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", __name__, self._module),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            cwd=Path(__file__).parents[2],  # So that no other folder named "app" is imported.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        assert process.stdin and process.stdout
        try:
            await _receive(process.stdout)
            self.warm.set()
            self._pause = RESTART_PAUSE
            while True:
                self._busy_since = time.monotonic()
                reply = await _receive(process.stdout)
                _settle(self._waiting.popleft(), *reply)
        finally:
            self._kill()
            while self._waiting:
                _settle(self._waiting.popleft(), None, "The worker stopped.")
            process.stdin.close()
            await process.wait()


def _settle(answer: asyncio.Future[Any], value: object, error: str | None) -> None:
    if answer.done():  # The caller has stopped waiting.
        return
    if error:
        answer.set_exception(WorkerFailed(error))
    else:
        answer.set_result(value)


def _pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(body).to_bytes(_HEADER) + body


async def _receive(stream: asyncio.StreamReader) -> Any:
    size = int.from_bytes(await stream.readexactly(_HEADER))
    return pickle.loads(await stream.readexactly(size))


def yield_to_tables(niceness: int) -> None:
    """For the `warm_up` of a worker that no move waits for."""
    if sys.platform != "win32":
        os.nice(niceness)


def _serve(module_name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then closes us.
    calls, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get in among the replies.
    module = importlib.import_module(module_name)
    reply = (module.warm_up(), "")
    with suppress(OSError), replies:
        while True:
            replies.write(_pack(reply))
            replies.flush()
            if not (header := calls.read(_HEADER)):
                return
            function, args = pickle.loads(calls.read(int.from_bytes(header)))
            try:
                reply = (getattr(module, function)(*args), "")
            except Exception as error:
                traceback.print_exc()
                reply = (None, repr(error))


if __name__ == "__main__":
    _serve(sys.argv[1])
