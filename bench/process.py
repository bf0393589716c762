"""`euchre serve` as a process of its own on loopback, for the benchmarks and the tests."""

import asyncio
import multiprocessing
import os
import secrets
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self
from unittest.mock import patch

from bench.postgres import free_port


class Process:
    pid: int

    def __init__(self, database_url: str, **settings: str) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.metrics_token = secrets.token_hex()
        self.log: list[str] = []  # Of all its lives.
        settings |= {"database_url": database_url, "metrics_token": self.metrics_token}
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("EUCHRE_")}
        self._env = inherited | {f"EUCHRE_{k.upper()}": v for k, v in settings.items()}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        reading, writing = multiprocessing.Pipe(duplex=False)
        with writing:
            self._spawn(["serve", "--port", str(self.port)], writing)
        self._announced = threading.Event()
        self._ended = False
        self._reader = threading.Thread(target=self._read_log, args=[reading], daemon=True)
        self._reader.start()

    def wait_until_ready(self) -> Self:
        self._announced.wait()
        if self._ended:
            raise ChildProcessError("".join(self.log[-20:]))
        return self

    def end(self, patience: float) -> int | None:
        """Send SIGTERM. Returns the exit code, or None if it is still running after so long."""
        os.kill(self.pid, signal.SIGTERM)
        return self._wait(patience)

    def kill(self) -> None:
        """SIGKILL, for its workers too, as in a power cut."""
        if self._wait(0) is None:
            os.kill(self.pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self._wait(None)
        self._reader.join()

    def _spawn(self, args: list[str], output: Connection) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-m", "app", *args],
            cwd=Path(__file__).parents[1],
            env=self._env,
            stdout=output.fileno(),
            stderr=subprocess.STDOUT,
            process_group=0,
        )
        self.pid = self._child.pid

    def _wait(self, patience: float | None) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        return self._child.returncode

    def _read_log(self, output: Connection) -> None:
        with output, open(output.fileno(), closefd=False) as lines:
            for line in lines:
                self.log.append(line)
                if line.startswith("Euchre is at"):
                    self._announced.set()
        self._ended = True
        self._announced.set()


class QuickProcess(Process):
    """For a hundred restarts: forked with its imports done, and with casual bots only."""

    def _spawn(self, args: list[str], output: Connection) -> None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["app.cli", "app.db.migrate", "app.web.server", "psycopg"])
        self._fork = context.Process(target=_run, args=(args, self._env, output))
        self._fork.start()
        assert self._fork.pid
        self.pid = self._fork.pid

    def _wait(self, patience: float | None) -> int | None:
        self._fork.join(patience)
        return self._fork.exitcode


def _run(args: list[str], env: dict[str, str], output: Connection) -> None:
    from app.cli import cli

    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    no_worker = patch("app.bots.pool.Bots.start", lambda _: asyncio.sleep(0))
    with no_worker, patch.dict(os.environ, env, clear=True):
        cli(args)
