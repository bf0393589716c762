"""The load test. It starts its own servers on loopback, with the limits on, and prints its figures.

    python -m bench.load tables      2,500 tables of four people, each moving every 2 s
    python -m bench.load bots        500 tables of one person and three expert bots
    python -m bench.load spectators  200 spectators at one table
    python -m bench.load lobby       1,000 people watching the lobby
    python -m bench.load reconnect   10,000 sockets that all drop, and come back at once
    python -m bench.load flood       200 tables, beside 20 sockets that send far too much

`--size` changes that number, `--postgres 2` runs two processes on a throwaway PostgreSQL, and
`--seconds 1200` makes a long run. Each line of progress shows the servers' memory. Linux only.
"""

import argparse
import asyncio
import os
import random
import resource
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from itertools import count
from typing import TypeVar
from urllib.parse import urlsplit

import psutil
import uvloop
from prometheus_client.parser import text_string_to_metric_families

from app.garbage import collect_by_the_clock
from bench.client import LOOPBACK, Person, Socket, Table, guest, until
from bench.postgres import Postgres
from bench.process import Process

T = TypeVar("T")
SIZES = {
    "tables": 2500,
    "bots": 500,
    "spectators": 200,
    "lobby": 1000,
    "reconnect": 10_000,
    "flood": 200,
}
AT_ONCE = 16  # Tables that are being set up.


class Timed(Table):
    """Times each person's move, from its sending until the last socket here has seen it."""

    def __init__(self, load: "Load", code: str, people: list[Person]) -> None:
        super().__init__(load.ports, code, people, lambda: load.pace * random.uniform(0.5, 1.5))
        self.bots = "expert"
        self._load = load
        self._unseen: dict[int, tuple[float, set[Socket]]] = {}

    def moving(self, step: int, move: str) -> None:
        # A move that has to be sent again is timed from its first sending.
        self._unseen.setdefault(step + 1, (time.perf_counter(), set(self.sockets)))

    def saw(self, socket: Socket) -> None:
        for step in [step for step in self._unseen if step <= socket.view["step"]]:
            sent, sockets = self._unseen[step]
            sockets.discard(socket)
            if not sockets:
                del self._unseen[step]
                self._load.waits["move to the last socket"].append(time.perf_counter() - sent)


class Load:
    def __init__(self, ports: dict[int, str], pace: float, stack: ExitStack) -> None:
        self.ports, self.pace = list(ports), pace
        self._metrics_tokens, self._stack = ports, stack
        self.idle_memory = 0.0
        self.sockets: list[Socket] = []
        self.waits: dict[str, list[float]] = {"move to the last socket": []}

    async def warm_up(self) -> None:
        async with asyncio.timeout(900):  # The first start after an install compiles the bots.
            while (idle := await self.figures())["bots_ready"] < len(self.ports):
                await asyncio.sleep(1)
        self.idle_memory = idle["process_resident_memory_bytes"]

    async def tables(self, size: int) -> None:
        await _many(size, lambda: self._table(4))

    async def bots(self, size: int) -> None:
        await _many(size, lambda: self._table(1))

    async def spectators(self, size: int) -> None:
        await self._table(4, spectators=size)

    async def reconnect(self, size: int) -> None:
        await self.tables(size // 4)

    async def flood(self, size: int) -> None:
        """For every ten tables, a socket at one of them pings 1,000 times a second."""

        def pester(flooder: Socket) -> None:
            for _ in range(50):
                flooder.send("ping")
            asyncio.get_running_loop().call_later(0.05, pester, flooder)

        await self.tables(size)
        for victim in self.sockets[::40]:
            path = f"/ws/tables/{victim.view['code']}"
            pester(self._socket(path, Person.known_by(None), lambda _: None))

    async def lobby(self, size: int) -> None:
        """A table for every ten watchers is in play, and one more is renamed twice a second."""
        host = await guest(self.ports[0])
        code = await host.make_table(self.ports[0], public=True, name="0")
        renamer = self._socket(f"/ws/tables/{code}", host, lambda _: None)
        renamed: dict[str, float] = {}
        seen: set[tuple[Socket, str]] = set()
        waits = self.waits["change to each lobby watcher"] = []

        def changed(watcher: Socket) -> None:
            name = watcher.view["tables"][code]["name"]
            if name in renamed and (watcher, name) not in seen:
                seen.add((watcher, name))
                waits.append(time.perf_counter() - renamed[name])

        def rename(number: int) -> None:
            renamed[str(number)] = time.perf_counter()
            renamer.send("configure", name=str(number))
            asyncio.get_running_loop().call_later(random.uniform(0.3, 0.7), rename, number + 1)

        await _many(size // 10, lambda: self._table(4, public=True))
        for _ in range(size):
            self._socket("/ws/lobby", Person.known_by(None), changed)
        await until(lambda: all(socket.live for socket in self.sockets), "the watchers")
        rename(1)

    async def drop_everyone(self) -> None:
        began = time.perf_counter()
        for socket in self.sockets:
            socket.drop()
        await until(lambda: all(socket.live for socket in self.sockets), "everyone to come back")
        self.waits["drop to a new snapshot"] = [s.live_at - began for s in self.sockets]

    async def figures(self) -> dict[str, float]:
        """The servers' metrics, added up."""
        total: defaultdict[str, float] = defaultdict(float)
        for port, token in self._metrics_tokens.items():
            text = (await Person.known_by(token).request(port, "/metrics")).decode()
            for family in text_string_to_metric_families(text):
                for sample in family.samples:
                    total[sample.name.removeprefix("euchre_")] += sample.value
        return total

    async def _table(self, people: int, spectators: int = 0, **options: object) -> None:
        port = random.choice(self.ports)
        crowd = [await guest(port) for _ in range(people)]
        crowd += [Person.known_by(None) for _ in range(spectators)]
        table = Timed(self, await crowd[0].make_table(port, **options), crowd)
        self._stack.callback(table.close)
        self.sockets += table.sockets
        await until(lambda: table.under_way, "a first deal")

    def _socket(self, path: str, person: Person, changed: Callable[[Socket], None]) -> Socket:
        self.sockets.append(socket := Socket(self.ports, path, person, changed))
        self._stack.callback(socket.close)
        return socket


async def _many(times: int, job: Callable[[], Awaitable[T]]) -> None:
    numbers = count()

    async def work() -> None:
        while next(numbers) < times:
            await job()

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))


def _percentiles(waits: list[float]) -> str:
    waits = sorted(waits)
    marks = {"median": 0.5, "p90": 0.9, "p99": 0.99, "max": 1}
    shown = (f"{k} {1000 * waits[round(q * (len(waits) - 1))]:,.1f}" for k, q in marks.items())
    return f"{', '.join(shown)} ms (of {len(waits):,})" if waits else "none"


def _workers_cpu(processes: list[Process]) -> float:
    workers = [each for p in processes for each in psutil.Process(p.pid).children()]
    return sum(sum(worker.cpu_times()[:2]) for worker in workers)


async def measure(
    load: Load, processes: list[Process], seconds: float, *, drop: bool = False
) -> None:
    await asyncio.sleep(load.pace)
    for waits in load.waits.values():
        waits.clear()
    first, workers = await load.figures(), _workers_cpu(processes)
    began, own_cpu = time.monotonic(), time.process_time()
    print(f"{len(load.sockets):,} sockets on {len(load.ports)} process(es)", flush=True)
    if drop:
        await load.drop_everyone()
    for part in range(1, 11):
        await asyncio.sleep(began + seconds * part / 10 - time.monotonic())
        last = await load.figures()
        memory = last["process_resident_memory_bytes"]
        print(f"{time.monotonic() - began:7.0f} s {memory / 2**20:8.1f} MiB", flush=True)

    took, grew = time.monotonic() - began, {name: last[name] - first[name] for name in last}
    cpu, entries = grew["process_cpu_seconds_total"], grew["log_entries_total"]
    each = (memory - load.idle_memory) / len(load.sockets)
    for what, waits in load.waits.items():
        print(f"{what}: {_percentiles(waits)}")
    print(f"moves and other entries: {entries / took:,.1f} a second")
    print(f"server CPU: {cpu / took:.0%} of a core, {1e6 * cpu / (entries or 1):,.0f} µs an entry")
    print(f"server memory: {memory / 2**20:,.0f} MiB, {each / 1024:,.1f} KiB a socket above idle")
    if processes:
        print(f"bot workers' CPU: {(_workers_cpu(processes) - workers) / took:.0%} of a core")
    print(f"this client's CPU: {(time.process_time() - own_cpu) / took:.0%} of a core")
    for name in ("bot_decisions", "bot_fallbacks", "pauses", "limit_refusals"):
        print(f"{name.replace('_', ' ')}: {grew[f'{name}_total']:,.0f}")
    print(f"sockets dropped: {sum(socket.drops for socket in load.sockets):,}")
    print(f"errors: {dict(Counter(code for s in load.sockets for code in s.errors)) or 0}")


async def run(args: argparse.Namespace) -> None:
    with ExitStack() as stack:
        urls = []
        if args.postgres:
            urls = [stack.enter_context(Postgres()).new_database()] * args.postgres
        elif not args.url:
            urls = [f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/euchre.db"]
        processes = [stack.enter_context(Process(url)).wait_until_ready() for url in urls]
        ports = {process.port: process.metrics_token for process in processes}
        if args.url:
            ports = dict.fromkeys(args.url, os.environ["EUCHRE_METRICS_TOKEN"])
        load = Load(ports, args.pace, stack)
        await load.warm_up()
        await getattr(load, args.scenario)(args.size or SIZES[args.scenario])
        await measure(load, processes, args.seconds, drop=args.scenario == "reconnect")


def loopback_port(text: str) -> int:
    url = urlsplit(text)
    if url.scheme != "http" or url.hostname not in (LOOPBACK, "localhost"):
        raise argparse.ArgumentTypeError(f"Only http://{LOOPBACK}:PORT can be loaded.")
    if "EUCHRE_METRICS_TOKEN" not in os.environ:
        raise argparse.ArgumentTypeError("Set EUCHRE_METRICS_TOKEN to that server's.")
    return url.port or 80


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenario", choices=SIZES)
    parser.add_argument("--size", type=int)
    parser.add_argument("--seconds", type=int, default=60, help="How long to measure.")
    parser.add_argument("--pace", type=float, default=2, help="Seconds that a person thinks.")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--postgres", type=int, metavar="PROCESSES")
    where.add_argument(
        "--url",
        type=loopback_port,
        action="append",
        default=[],
        help="A running server on loopback, which will keep the guests and games that this makes.",
    )
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 < most < 2**20 else 24_576, most))
    collect_by_the_clock()  # Or this client's own pauses would be timed as the server's.
    uvloop.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
