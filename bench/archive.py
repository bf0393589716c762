"""How past games' routes scale with the size of the database.

python -m bench.archive fill sqlite:///small.db --games 10000 --mine 200
python -m bench.archive fill sqlite:///large.db --games 1000000 --mine 20000
python -m bench.archive time sqlite:///small.db sqlite:///large.db
python -m bench.archive jobs sqlite:///large.db
"""

import argparse
import json
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import httpx
import psutil

from app.db.database import Database
from app.db.migrate import migrate
from app.players.identity import open_session
from app.records.egn.read import MAX_BYTES
from bench.archive_fill import BOSS, HERO, HOME_TABLE, OLD_FRIEND, RIVAL, SPOUSE, fill
from bench.process import Process

ROUTES = {
    "history page": "/games",
    "profile page": f"/players/{HERO}",
    "history": "/api/games",
    "  a year back": "/api/games?until=2025-12-31",
    "  one summer": "/api/games?since=2025-05-01&until=2025-08-31",
    "  usual partner": f"/api/games?partner={SPOUSE}",
    "  partner of one old game": f"/api/games?partner={OLD_FRIEND}",
    "  opponent": f"/api/games?opponent={RIVAL}",
    "  won": "/api/games?result=won",
    "  tied (none)": "/api/games?result=tied",
    "  table": f"/api/games?table={HOME_TABLE}",
    "  partner, opponent and won": f"/api/games?partner={SPOUSE}&opponent={RIVAL}&result=won",
    "  rare partner, usual opponent": f"/api/games?partner={OLD_FRIEND}&opponent={RIVAL}",
    "  two regulars who never met": f"/api/games?partner={SPOUSE}&opponent={BOSS}",
    "statistics": f"/api/players/{HERO}/statistics",
    "game page": "/games/{game}",
    "replay": "/api/games/{game}/replay",
    "export of one game": "/api/games/{game}/egn",
}


class Served(NamedTuple):
    client: httpx.Client
    process: psutil.Process

    def cpu(self) -> float:
        used = self.process.cpu_times()
        return used.user + used.system


@contextmanager
def serving(url: str) -> Iterator[Served]:
    """The hero's client, of a server of its own."""
    with closing(Database(url)) as database, database.writer.begin() as db:
        token = open_session(db, HERO)
    with Process(url, rate_limits="false") as server:
        headers = {"authorization": f"Bearer {token}"}
        address = server.wait_until_ready().url
        with httpx.Client(base_url=address, headers=headers, timeout=900, trust_env=False) as http:
            yield Served(http, psutil.Process(server.pid))


def seconds(client: httpx.Client, path: str) -> float:
    began = time.perf_counter()
    client.get(path).raise_for_status()
    return time.perf_counter() - began


def compare(servers: list[Served], rounds: int) -> None:
    """The servers take turns, so that whatever else the machine is doing slows them alike."""
    clients = [server.client for server in servers]
    newest = [client.get("/api/games?result=won").json()["games"][0]["id"] for client in clients]
    print(f"Of {rounds} requests to each: the median ms, then the server's CPU ms, with ratios")
    for name, route in ROUTES.items():
        paths = [route.format(game=game) for game in newest]
        list(map(seconds, clients, paths))  # Templates and statements are compiled on first use.
        before = [server.cpu() for server in servers]
        times = [list(map(seconds, clients, paths)) for _ in range(rounds)]
        medians = [statistics.median(each) for each in zip(*times, strict=True)]
        cpu = [(server.cpu() - was) / rounds for server, was in zip(servers, before, strict=True)]
        print(f"{name:32}{_with_ratio(medians)}    {_with_ratio(cpu)}")


def _with_ratio(times: list[float]) -> str:
    return "".join(f"{1000 * each:7.1f}" for each in times) + f"{times[-1] / times[0]:6.2f}×"


def beside_a_probe(client: httpx.Client, name: str, job: Callable[[], str]) -> None:
    """Time a long job, and how long small requests wait meanwhile."""
    waits, done = [], threading.Event()

    def probe() -> None:
        while not done.wait(0.02):
            waits.append(seconds(client, "/healthz"))

    prober, began = threading.Thread(target=probe), time.perf_counter()
    prober.start()
    try:
        outcome = job()
    finally:
        done.set()
        prober.join()
    took, waits = time.perf_counter() - began, sorted(waits or [0])
    middle, worst = 1000 * statistics.median(waits), 1000 * waits[int(0.99 * len(waits))]
    print(f"{name}: {outcome} in {took:.1f} s; /healthz took {middle:.1f} ms, p99 {worst:.0f} ms")


def long_jobs(client: httpx.Client) -> None:
    game = client.get("/api/games?result=won").json()["games"][0]["id"]
    entry = {"gameData": client.get(f"/api/games/{game}/egn").json()}
    copies = (MAX_BYTES - 100) // (len(json.dumps(entry)) + 2)
    match = {"fileType": "Euchre Match Notation", "metadata": {}, "games": [entry] * copies}
    imported: list[str] = []

    def rest() -> str:
        time.sleep(2)
        return "nothing"

    def import_match() -> str:
        answer = client.post("/api/games/import", content=json.dumps(match)).raise_for_status()
        imported.extend(each["id"] for each in answer.json()["games"])
        return f"{len(imported)} games"

    def review() -> str:
        while (answer := client.get(f"/api/games/{imported[0]}/review")).status_code == 202:
            time.sleep(0.1)
        return f"{len(answer.raise_for_status().json()['verdicts'])} decisions"

    def export(format: str) -> str:
        size = len(client.get(f"/api/games/export?format={format}").raise_for_status().content)
        return f"{size / 1e6:.1f} MB"

    beside_a_probe(client, "at rest", rest)
    beside_a_probe(client, "import of 2 MB", import_match)
    beside_a_probe(client, "review, with its worker's start", review)
    for each in imported:
        client.delete(f"/api/games/{each}").raise_for_status()
    beside_a_probe(client, "export of all as CSV", lambda: export("csv"))
    beside_a_probe(client, "export of all as EGN", lambda: export("egn"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Fill a database with games, or time some.")
    parser.add_argument("command", choices=("fill", "time", "jobs"))
    parser.add_argument("urls", nargs="+", help="of databases")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--mine", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=100)
    args = parser.parse_args()
    with ExitStack() as opened:
        if args.command == "fill":
            database = opened.enter_context(closing(Database(args.urls[0])))
            migrate(database)
            fill(database, args.games, args.mine)
        elif args.command == "time":
            compare([opened.enter_context(serving(url)) for url in args.urls], args.rounds)
        else:
            long_jobs(opened.enter_context(serving(args.urls[0])).client)


if __name__ == "__main__":
    main()
