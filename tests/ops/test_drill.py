"""A short fault drill, the proof that its audit can fail, and the load test at its smallest."""

import asyncio
import sys
from contextlib import ExitStack

import pytest
from sqlalchemy import delete, select, update

from app.db.schema import log, ratings
from bench import load
from bench.audit import FAILURES, audit
from bench.drill import Drill, drill

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The drill needs Linux")


def failures(counts):
    return {failure for failure in FAILURES if counts[failure]}


@pytest.mark.usefixtures("postgres")
def test_nothing_is_lost_on_postgresql():
    counts = asyncio.run(drill("postgresql", tables=2, kills=0, rounds=1))
    assert failures(counts) == set()
    assert counts["ratings"] >= 4


def test_nothing_is_lost_on_sqlite_and_the_audit_would_know(tmp_path):
    async def run():
        with ExitStack() as stack:
            short = Drill(f"sqlite:///{tmp_path}/euchre.db", None, stack)
            assert failures(await short.run(tables=3, kills=2, rounds=1)) == set()
            with short.database.writer.begin() as db:
                moves = select(log).filter_by(code=short.tables[0].code).order_by(log.c.seq.desc())
                last, before = db.execute(moves.where(log.c.entry.contains('"moved"'))).all()[:2]
                doubled = update(log).filter_by(code=last.code, seq=last.seq)
                db.execute(doubled.values(entry=before.entry))
                db.execute(delete(ratings))
                return audit(db, short.tables)

    assert failures(asyncio.run(run())) == {
        "moves seen and then lost",
        "moves stored twice, or never sent",
        "records missing, extra or wrong",
        "ratings missing or extra",
    }


@pytest.mark.parametrize("scenario", load.SIZES)
def test_each_scenario_of_the_load_test_measures_something(launch, scenario, capsys):
    server = launch(rate_limits=True, metrics_token="sesame")

    async def run():
        with ExitStack() as stack:
            crowd = load.Load({server.port: "sesame"}, 0.02, stack)
            await getattr(crowd, scenario)(10 if scenario == "lobby" else 4)
            await crowd.drop_everyone()
            await load.until(lambda: all(crowd.waits.values()), "a time for each kind of wait", 30)
            await load.measure(crowd, [], seconds=0.1)

    asyncio.run(run())
    assert "limit refusals: 0" in capsys.readouterr().out


def test_the_load_test_goes_to_loopback_only():
    with pytest.raises(Exception, match="Only http"):
        load.loopback_port("http://euchre.example.org")
