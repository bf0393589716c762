"""The log's writer, on both databases."""

import asyncio

import pytest
from sqlalchemy import insert, select

from app.db.log import LogWriter, entries_after
from app.db.schema import queues
from app.tasks import Tasks


def together(database, *appends, writers=1):
    """Make these appends at one instant, dealt round several writers. Returns their outcomes."""

    async def run():
        logs = [LogWriter(database, Tasks()) for _ in range(writers)]
        waiting = [logs[index % writers].append(*each) for index, each in enumerate(appends)]
        return await asyncio.gather(*waiting, return_exceptions=True), logs[0].commits

    return asyncio.run(run())


def stored(database, code):
    with database.reader.connect() as db:
        return entries_after(db, [(code, -1)])[code, -1]


def marks(name):
    return lambda db: db.execute(insert(queues), {"preset": name, "opened": 0})


def marked(database):
    with database.reader.connect() as db:
        return set(db.scalars(select(queues.c.preset)))


def test_many_tables_share_one_commit(database):
    outcomes, commits = together(database, *((f"T{n}", 0, f"é{n}") for n in range(100)))
    assert (outcomes, commits) == ([True] * 100, 1)
    assert stored(database, "T7") == ["é7"]


@pytest.mark.parametrize("writers", [1, 2])
def test_of_two_appends_at_one_place_one_wins_and_only_its_further_statements_run(
    database, writers
):
    rivals = [("T", 0, name, marks(name)) for name in ("a", "b")]
    outcomes, _ = together(database, *rivals, ("U", 0, "other"), writers=writers)
    winner = "ab"[outcomes.index(True)]
    assert sorted(outcomes) == [False, True, True]
    assert (stored(database, "T"), marked(database)) == ([winner], {winner})


def test_a_stale_append_loses_and_overwrites_nothing(database):
    together(database, ("T", 0, "first"))
    assert together(database, ("T", 0, "late"), ("U", 0, "fine"))[0] == [False, True]
    assert stored(database, "T") == ["first"]


def test_an_append_that_fails_stores_nothing_and_fails_alone(database):
    def fails(db):
        marks("half done")(db)
        raise RuntimeError

    (bad, good), _ = together(database, ("T", 0, "bad", fails), ("U", 0, "good", marks("done")))
    assert (type(bad), good) == (RuntimeError, True)
    assert (stored(database, "T"), marked(database)) == ([], {"done"})


@pytest.mark.parametrize("engine", ["writer", "reader"])  # The direct connection is a reader's.
def test_commits_wait_for_the_disk(database, engine):
    setting = "PRAGMA synchronous" if database.file else "SHOW synchronous_commit"
    with getattr(database, engine).connect() as db:
        assert db.exec_driver_sql(setting).scalar() in (2, "on")
