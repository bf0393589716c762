"""Start-up, the commands, and the routes that bench/archive.py leaves out.

python -m bench.routes sqlite:///new.db sqlite:///large.db

A database that bench/archive.py has filled is first given the live tables to go with its games.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import httpx
from sqlalchemy import Connection, func, insert, literal, select, update
from websockets.sync.client import connect

from app.db.database import Database
from app.db.migrate import migrate
from app.db.record_schema import games
from app.db.schema import log, members, players, tables
from app.records.egn.write import write_file
from app.records.sample import sample_game
from app.rules.house import PRESETS
from app.rules.shuffle import seed_hash
from app.tables.opening import new_setup, open_table
from bench.process import Process

YEARS_OF_ENTRIES = 500_000  # Five years of a game every day.
PAGES = ("/", "/rules", "/leaderboard", "/account", "/api/tables", "/api/me/tables", "/healthz")


def grow(db: Connection, player: str) -> str:
    """A table for every five games, ratings for all, and one table of great age. Returns that."""
    code = open_table(db, new_setup(PRESETS["standard"], player), "casual")
    stored = db.scalar(select(func.count()).select_from(games)) or 0
    if stored < 1000:
        return code
    move = '{"move":"play Jd","by":"person","at":1700000000.0,"deck":null,"kind":"moved"}'
    earlier = range(-YEARS_OF_ENTRIES, 0)  # Before the current game, as its past ones would be.
    db.execute(insert(log), [{"code": code, "seq": seq, "entry": move} for seq in earlier])
    if (db.scalar(select(func.count()).select_from(tables)) or 0) < stored // 5:
        row = db.execute(select(tables).where(tables.c.code == code)).one()._asdict()
        codes = [f"{number:07}" for number in range(stored // 5)]
        db.execute(insert(tables), [row | {"code": each} for each in codes])
        copies = select(tables.c.code, tables.c.code, literal(0)).where(tables.c.code != code)
        db.execute(insert(members).from_select(list(members.c), copies))
        db.execute(update(players).values(mu=25, sigma=3, rated_games=50, standing=1500))
    return code


def median_ms(job: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def start_up(url: str) -> None:
    with Process(url) as server:
        httpx.get(f"{server.wait_until_ready().url}/healthz", trust_env=False)


def command(url: str, *words: str) -> None:
    env = os.environ | {"EUCHRE_DATABASE_URL": url}
    subprocess.run([sys.executable, "-m", "app", *words], env=env, check=True, capture_output=True)


def time_routes(url: str, database: Database, port: int, rounds: int) -> dict[str, float]:
    http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)

    def post(path: str, **body: object) -> httpx.Response:
        return http.post(path, json=body).raise_for_status()

    def socket(path: str, *commands: dict[str, object]) -> None:
        headers = {"cookie": f"euchre={http.cookies['euchre']}"}
        with connect(f"ws://127.0.0.1:{port}{path}", additional_headers=headers, proxy=None) as ws:
            ws.recv()
            for each in commands:
                ws.send(json.dumps(each))
                ws.recv()

    def make_and_join() -> None:
        code = post("/api/tables", public=True).json()["code"]
        post("/api/guests")
        socket(f"/ws/tables/{code}", {"type": "sit", "seat": 1})

    figures = {"first page": median_ms(lambda: http.get("/").raise_for_status(), 1)}
    me = post("/api/guests").json()["player"]["id"]
    with database.writer.begin() as db:
        old = grow(db, me)
    account = {"username": me, "password": "correct horse"}
    post("/api/me/account", **account)
    jobs: dict[str, Callable[[], object]] = {
        "open the oldest table": lambda: socket(f"/ws/tables/{old}"),
        "table page": lambda: http.get(f"/t/{old}").raise_for_status(),
        "sign in": lambda: post("/api/sessions", **account),
        "new guest": lambda: post("/api/guests"),
        "make a table, and a new guest sits": make_and_join,
        "a new guest's quick match": lambda: (post("/api/guests"), post("/api/quickmatch")),
        "play now": lambda: post("/api/tables", bots="casual"),
        **{path: partial(lambda p: http.get(p).raise_for_status(), path) for path in PAGES},
        "lobby socket": lambda: socket("/ws/lobby"),
    }
    with closing(http):
        figures |= {name: median_ms(job, rounds) for name, job in jobs.items()}
    return figures | time_commands(url, me)


def time_commands(url: str, player: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        egn, record, backup = (Path(folder, name) for name in ("a.egn", "a.json", "backup.db"))
        game = sample_game()
        egn.write_bytes(write_file(game, "NESW"))
        record.write_text(game.model_dump_json())
        commands = {
            "--help": [],
            "admin reports": [],
            "admin unban": [player],
            "import": [str(egn), "--player", player],
            "verify": [str(record), seed_hash(game.seed or "")],
        }
        figures = {
            f"euchre {name}": median_ms(partial(command, url, *name.split(), *rest), 3)
            for name, rest in commands.items()
        }
        figures["euchre backup"] = median_ms(partial(command, url, "backup", str(backup)), 1)
        restore = partial(command, f"sqlite:///{folder}/restored.db", "restore", str(backup))
        return figures | {"euchre restore": median_ms(restore, 1)}


def measure(url: str, rounds: int) -> dict[str, float]:
    with closing(Database(url)) as database:
        migrate(database)
        figures = {"start-up": median_ms(partial(start_up, url), 3)}
        with Process(url, rate_limits="false") as server:
            return figures | time_routes(url, database, server.wait_until_ready().port, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Median ms on each database. It writes to them.")
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--rounds", type=int, default=30)
    args = parser.parse_args()
    columns = [measure(url, args.rounds) for url in args.urls]
    for name in columns[0]:
        print(f"{name:36}" + "".join(f"{column[name]:10.1f}" for column in columns))


if __name__ == "__main__":
    main()
