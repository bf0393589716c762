"""`euchre serve` as a process of its own on loopback, for the benchmarks and the tests."""

import os
import secrets
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from bench.postgres import free_port


class Process:
    def __init__(self, database_url: str, **settings: str) -> None:
        self.port = free_port()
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
        self.child = subprocess.Popen(
            [sys.executable, "-m", "app", "serve", "--port", str(self.port)],
            cwd=Path(__file__).parents[1],
            env=self._env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        )
        self._announced = threading.Event()
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def wait_until_ready(self) -> Self:
        self._announced.wait()
        if not self._reader.is_alive():
            raise ChildProcessError("".join(self.log[-20:]))
        return self

    def kill(self) -> None:
        """SIGKILL, for its workers too, as in a power cut."""
        if self.child.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.child.wait()
        self._reader.join()

    def _read_log(self) -> None:
        assert self.child.stdout
        with self.child.stdout as lines:
            for line in lines:
                self.log.append(line)
                if line.startswith("Euchre is at"):
                    self._announced.set()
        self._announced.set()
