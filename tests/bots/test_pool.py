"""The worker process: a move always comes, whatever state the worker is in."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from app.bots import pool, strong, worker
from app.bots.pool import Bots
from app.rules.view import view
from tests.notation import game_of

ROOT = Path(__file__).parents[2]
LONER = view(game_of("Jh Jd Ah Kh As"), 0)  # Expert goes alone, and casual never does.
ASK = """
from app.rules.view import view
from tests.notation import game_of
from app.bots import strong
print(strong.choose("expert", view(game_of("Jh Jd Ah Kh As"), 0)))
"""


def run_python(code, cwd=ROOT, **env):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@pytest.fixture(autouse=True, scope="module")
def compiled_already():
    strong.warm_up()


def test_a_cold_dead_or_stuck_worker_means_a_casual_move_and_a_new_worker(monkeypatch):
    monkeypatch.setattr(worker, "RESTART_PAUSE", 0)
    monkeypatch.setattr(pool, "PATIENCE", 60)
    monkeypatch.setattr(pool, "STUCK_AFTER", 0.01)

    async def scenario():
        bots = Bots()

        async def ask():
            return str(await bots.choose("expert", LONER)), bots.fallbacks

        await bots.start()
        try:
            assert await ask() == ("order", 1)
            assert await bots.hint(LONER) is None
            await bots.ready()
            assert await ask() == ("order alone", 1)
            assert await bots.hint(LONER) == strong.hint(LONER)

            bots.worker.process.kill()
            assert await ask() == ("order", 2)
            await bots.ready()
            assert await ask() == ("order alone", 2)

            stuck = psutil.Process(bots.worker.process.pid)
            stuck.suspend()
            with monkeypatch.context() as hurried:
                hurried.setattr(pool, "PATIENCE", 0.05)
                assert await ask() == ("order", 3)
            await bots.ready()
            assert await ask() == ("order alone", 3)
            assert not stuck.is_running()

            monkeypatch.setattr(pool, "MAX_BACKLOG", 3)
            moves = await asyncio.gather(*(bots.choose("expert", LONER) for _ in range(5)))
            assert [move.alone for move in moves] == [True, True, True, False, False]
            assert (bots.decisions, bots.fallbacks) == (11, 5)
        finally:
            await bots.close()
        assert bots.worker.process.returncode is not None

    (pytest.importorskip("uvloop") if sys.platform == "linux" else asyncio).run(scenario())


def test_forced_and_casual_moves_need_no_worker():
    forced = view(game_of("Ac / 9c Jh Jd Ah Kh / / 9s", "9h", "order, discard 9s, play Ac"), 1)
    bots = Bots()
    assert str(asyncio.run(bots.choose("expert", forced))) == "play 9c"
    assert str(asyncio.run(bots.choose("casual", LONER))) == "order"
    assert (bots.decisions, bots.fallbacks) == (2, 0)


def test_the_server_loads_no_numba_and_its_worker_dies_with_it():
    # The worker shares the server's stderr, so this returns only once the worker has exited too.
    server = """
import asyncio, os, sys
from app.bots import pool, reviewer
async def main():
    bots = pool.Bots()
    await bots.start()
    await bots.ready()
    print(sorted({"numba", "numpy"} & set(sys.modules)), flush=True)
    os._exit(0)
asyncio.run(main())
"""
    assert run_python(server) == ["[]"]


def test_a_second_start_compiles_nothing():
    check = """
from app.bots.engine.worlds import simulate
strong.warm_up()
print(len(simulate.stats.cache_hits), len(simulate.stats.cache_misses))
"""
    assert run_python(ASK + check) == ["order alone", "1 0"]


def test_it_plays_where_nothing_can_be_written(tmp_path):
    """A file stands where each folder would be made, which stops even root."""
    for part in ("app/rules", "app/bots"):
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "app/__init__.py").touch()
    (wall := tmp_path / "app/bots/engine/__pycache__").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(wall))
    assert run_python(ASK, tmp_path, PYTHONPATH=str(ROOT), **homes) == ["order alone"]
    assert not list(tmp_path.rglob("*.nbi"))


def test_it_plays_and_reviews_without_numba():
    block = 'import sys; sys.modules["numba"] = None'
    play = """
import random
from app.bots.judge import judge_deal
from bench.arena import side_named
from bench.review import bots_game
from tests.notation import rules
strong.warm_up()
steps = list(bots_game(rules("british", deals=1), side_named("expert"), random.Random(1)))
print(steps[-1].game.over, len(judge_deal(0, steps[-9:])[1]) > 0)
"""
    assert run_python(block + ASK + play) == ["order alone", "True True"]
