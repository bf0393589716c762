"""Many rows in few steps, on both databases."""

import asyncio

import pytest
from sqlalchemy import insert, select
from sqlalchemy.exc import DBAPIError

from app.db import presence, schema
from app.db.bulk import BATCH, Gathered
from app.db.log import entries_after, latest_entries
from app.tasks import Tasks


def test_lookups_that_wait_together_share_a_query_and_each_gets_its_own_answer(database):
    with database.writer.begin() as db:
        rows = [{"code": code, "seq": n, "entry": f"{code}{n}"} for code in "AB" for n in range(12)]
        db.execute(insert(schema.log), rows)
    queries = []

    def counted(db, places):
        queries.append(len(places))
        return entries_after(db, places)

    async def run():
        news = Gathered(database, Tasks(), counted)
        places = [("A", 8), ("B", 10), ("A", 10), ("A", 8), *(("C", n) for n in range(BATCH))]
        return await asyncio.gather(*map(news.get, places))

    late = ["A9", "A10", "A11"]
    assert asyncio.run(run()) == [late, ["B11"], ["A11"], late, *[None] * BATCH]
    assert queries == [BATCH, 3]


def test_a_failed_query_fails_each_lookup_and_one_that_gave_up_harms_no_other(database):
    async def run():
        broken = Gathered(database, Tasks(), lambda db, _: db.exec_driver_sql("SELECT nothing"))
        quitter, stayer = (asyncio.create_task(broken.get("key")) for _ in range(2))
        await asyncio.sleep(0)
        quitter.cancel()
        await stayer

    with pytest.raises(DBAPIError):
        asyncio.run(run())


def test_a_log_comes_back_whole_and_in_order(database):
    entries = [(seq, f'{{"name": " é\u2028 {seq}, \\n"}}') for seq in range(120)]
    table = {"code": "T", "load_from": 8, "listing": "", "opened_at": 0, "changed_at": 0}
    with database.writer.begin() as db:
        db.execute(insert(schema.tables), table)
        rows = [{"code": "T", "seq": seq, "entry": entry} for seq, entry in reversed(entries)]
        db.execute(insert(schema.log), rows)
        assert latest_entries(db, "T") == entries[8:]


def test_presence_follows_more_comings_and_goings_than_fit_one_statement(database):
    before = {(f"T{n}", player) for n in range(BATCH + 1) for player in ("", "ann")}
    after = {(code, "") for code, _ in before} | {("T0", "bob")}
    with database.writer.begin() as db:
        presence.renew(db, "other", before, before)
        presence.renew(db, "other", after, before | after)
        assert set(db.execute(select(schema.presence.c["code", "player"]))) == after
        presence.renew(db, "mine", {("T0", "cy")}, set())
        assert presence.heads(db, "mine") == {"T0": (0, None, {"", "bob"})}
