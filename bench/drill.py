"""The fault drill: tables play while servers are killed and the database fails. Linux only.

    python -m bench.drill [--database sqlite|postgresql] [--tables 50] [--kills 100] [--rounds 3]

It starts its own servers and databases, and exits with 1 unless nothing was lost or doubled.
"""

import argparse
import asyncio
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import AbstractContextManager, ExitStack, closing

from app.db.database import Database
from app.db.migrate import migrate
from app.players import identity
from bench import faults
from bench.audit import FAILURES, Witnesses, audit
from bench.client import Person, Socket, until
from bench.postgres import Postgres
from bench.process import Process, QuickProcess


class Drill:
    def __init__(self, url: str, postgres: Postgres | None, stack: ExitStack) -> None:
        self.url, self.postgres, self._stack = url, postgres, stack
        self.database = stack.enter_context(closing(Database(url)))
        self.counts: Counter[str] = Counter()
        self.processes: list[Process] = []
        self.ports: list[int] = []  # Those that a proxy would send players to.
        self.tables: list[Witnesses] = []
        self.sockets: list[Socket] = []

    async def run(self, tables: int, kills: int, rounds: int) -> Counter[str]:
        await self._sit_down(tables)
        for kill in range(1, kills + 1):
            await self.kill_the_only_process()
            print(f"\rKill {kill} of {kills}", end="\n" * (kill == kills), file=sys.stderr)
        mishaps = [self.fill_the_disk]
        if self.postgres:
            await self._add_process()
            mishaps += [self.kill_one_of_two, self.freeze_one_of_two, self.end_one_of_two]
            mishaps += [self.restart_postgresql, self.cut_the_listeners]
        for mishap in mishaps * rounds:
            await self._every_table_moves()
            await mishap()
            self.counts[mishap.__name__.replace("_", " ")] += 1
        return await self._finish()

    async def kill_the_only_process(self) -> None:
        """At any moment from the first player's return to well into play."""
        [process] = self.processes
        await until(lambda: any(socket.live for socket in self.sockets), "someone to come back")
        if random.random() < 0.8:
            moves = self._moves() + random.randint(1, 4 * len(self.tables))
            await until(lambda: self._moves() >= moves, "play to go on")
        await asyncio.sleep(random.uniform(0, 0.05))
        process.kill()
        await until(lambda: not any(socket.live for socket in self.sockets), "sockets to close")
        process.start()
        self.counts["kill the only process"] += 1

    async def fill_the_disk(self) -> None:
        full: AbstractContextManager[None] = (
            faults.no_room_in_postgresql(self.url)
            if self.postgres
            else faults.no_room_for_files(self.processes[0].pid)
        )
        with full:
            await self._everyone_sees_the_pause()

    async def restart_postgresql(self) -> None:
        assert self.postgres
        await asyncio.to_thread(self.postgres.stop)
        try:
            await self._everyone_sees_the_pause()
        finally:
            await asyncio.to_thread(self.postgres.start)

    async def cut_the_listeners(self) -> None:
        await until(lambda: faults.cut_listeners(self.url), "a listener to cut")

    async def kill_one_of_two(self) -> None:
        process = self._take_one_out()
        process.kill()
        await self._every_table_moves()
        await self._bring_back(process)

    async def end_one_of_two(self) -> None:
        process, began = self._take_one_out(), time.monotonic()
        code = await asyncio.to_thread(process.end, patience=5)
        self.counts["SIGTERMs that did not end cleanly"] += code != 0
        took = round(1000 * (time.monotonic() - began))
        self.counts["slowest SIGTERM, ms"] = max(self.counts["slowest SIGTERM, ms"], took)
        process.kill()
        await self._every_table_moves()
        await self._bring_back(process)

    async def freeze_one_of_two(self) -> None:
        """It wakes with stale tables and unread moves, after the other has played on."""
        process = self._take_one_out()
        os.kill(process.pid, signal.SIGSTOP)
        for socket in self.sockets:
            if socket.port == process.port:
                socket.drop()  # As a browser does when its pings go unanswered.
        await self._every_table_moves()
        os.kill(process.pid, signal.SIGCONT)
        self._spread(process)

    async def _sit_down(self, tables: int) -> None:
        """Four in five tables are rated. At the others, two people play with two bots."""
        migrate(self.database)
        process = await self._add_process()
        for number in range(tables):
            rated = number % 5 != 1
            people = [self._account() for _ in range(4 if rated else 2)]
            code = await people[0].make_table(process.port, public=rated, pace="instant", timer=600)
            self.tables.append(table := Witnesses(self.ports, code, people))
            self._stack.callback(table.close)
            self.sockets += table.sockets
        await until(lambda: all(table.under_way for table in self.tables), "the first deals")

    def _account(self) -> Person:
        with self.database.writer.begin() as db:  # Hashing passwords would only slow the drill.
            player, token = identity.create_guest(db, "Ann")
            identity.change(db, player.id, username=player.id)
        return Person.known_by(token)

    async def _add_process(self) -> Process:
        process = self._stack.enter_context(QuickProcess(self.url, rate_limits="false"))
        self.processes.append(process)
        self._spread(await asyncio.to_thread(process.wait_until_ready))
        return process

    def _take_one_out(self) -> Process:
        process = random.choice(self.processes)
        self.ports.remove(process.port)
        return process

    async def _bring_back(self, process: Process) -> None:
        process.start()
        self._spread(await asyncio.to_thread(process.wait_until_ready))

    def _spread(self, process: Process) -> None:
        self.ports.append(process.port)
        for socket in self.sockets:
            socket.drop()

    def _moves(self) -> int:
        return sum(table.step for table in self.tables)

    async def _every_table_moves(self) -> None:
        await until(lambda: all(socket.live for socket in self.sockets), "everyone to come back")
        before = {table: table.step for table in self.tables}
        try:
            await until(lambda: all(t.step > step + 4 for t, step in before.items()), "every table")
        except TimeoutError as error:
            stalled = [table for table, step in before.items() if table.step <= step + 4]
            error.add_note(f"{len(stalled)} stalled after {dict(self.counts)}. At the first:")
            for socket in stalled[0].sockets:
                shown = ("status", "paused", "step", "turn", "seat", "host", "seats", "legal")
                error.add_note(f"{[socket.view.get(key) for key in shown]} {socket.errors[-3:]}")
            error.add_note("".join(line for p in self.processes for line in p.log[-10:]))
            raise

    async def _everyone_sees_the_pause(self) -> None:
        await until(lambda: all(s.view.get("paused") for s in self.sockets), "the pause")

    async def _finish(self) -> Counter[str]:
        for table in self.tables:
            table.rematches = False

        def all_over() -> bool:
            over = all(socket.view["status"] == "finished" for socket in self.sockets)
            return over and not any(table.start_asked for table in self.tables)

        await until(all_over, "every game to finish", patience=900)
        self.database.reader.dispose()  # PostgreSQL has restarted since it was last used.
        with self.database.reader.connect() as db:
            self.counts.update(audit(db, self.tables))
        logs = [line for process in self.processes for line in process.log]
        self.counts["tracebacks"] = sum("Traceback" in line for line in logs)
        if self.counts["tracebacks"]:
            print("".join(logs), file=sys.stderr)
        return self.counts


async def drill(database: str, tables: int, kills: int, rounds: int) -> Counter[str]:
    with ExitStack() as stack:
        if database == "postgresql":
            postgres = stack.enter_context(Postgres())
            return await Drill(postgres.new_database(), postgres, stack).run(tables, kills, rounds)
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="euchre-drill-"))
        return await Drill(f"sqlite:///{folder}/euchre.db", None, stack).run(tables, kills, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Play on through crashes and outages.")
    parser.add_argument("--database", choices=("sqlite", "postgresql"), help="By default, both.")
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3, help="Of each of the other faults.")
    args = parser.parse_args()
    failed = False
    for database in [args.database] if args.database else ["sqlite", "postgresql"]:
        counts = asyncio.run(drill(database, args.tables, args.kills, args.rounds))
        print(database, *(f"{n:>10,}  {what}" for what, n in counts.items()), sep="\n", flush=True)
        failed |= any(counts[failure] for failure in FAILURES)
    sys.exit(failed)


if __name__ == "__main__":
    main()
