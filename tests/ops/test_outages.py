"""While the database is away, play is paused. It resumes by itself, with nothing lost."""

import threading
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import event, insert
from sqlalchemy.exc import OperationalError

from app.db import database as databases
from app.db import presence
from app.db.schema import log
from app.tables import listing, rooms
from app.tables.chores import GRACE
from bench.faults import no_room_in_postgresql
from bench.postgres import Postgres
from tests.client import Socket, play, to_move
from tests.ops.waiting import eventually


@pytest.fixture(autouse=True)
def _quick_polls(monkeypatch):
    monkeypatch.setattr(rooms, "POLL", 0.05)


@contextmanager
def full_disk(server):
    if not server.database.file:
        with no_room_in_postgresql(server.settings.database_url):
            yield
        return
    full = True

    @event.listens_for(server.database.writer, "checkout")
    def refuse_writes(connection, *_):
        connection.execute(f"PRAGMA query_only={full}")

    yield
    full = False


def is_paused(view):
    return view.get("paused")


def health(server):
    return server.http.get("/healthz").status_code


def test_a_move_made_during_an_outage_is_held_and_then_made(launch, database_url, caplog):
    server = launch(database_url)
    sockets = server.table_of_four(rules={"deals": 1})
    mover = to_move(sockets)
    with full_disk(server):
        for each in sockets:
            each.until(is_paused)
        assert mover.do("move", step=0, move="pass")["step"] == 0
        assert mover.refusal("chat", text="Hello?").code == "paused"
        assert health(server) == server.http.post("/api/guests").status_code == 503
    for each in sockets:
        each.until(lambda view: view["step"] == 1 and not is_paused(view))
    assert health(server) == 200
    play(sockets)
    assert "play is paused" in caplog.text
    assert "play resumes" in caplog.text


def test_healthz_notices_a_full_disk_on_a_site_that_nobody_is_using(launch, database_url):
    server = launch(database_url)
    with full_disk(server):
        eventually(lambda: health(server) == 503)
    assert health(server) == 200


def test_an_outage_costs_nobody_their_turn_or_their_seat(launch, clock):
    server = launch()
    ann, bob, *_ = server.table_of_four(public=True)
    deadline = ann.view["deadline"]
    with full_disk(server):
        ann.until(is_paused)
        bob.close()
        ann.until(lambda view: view["seats"][1].get("away"))
        clock(server, 10 * GRACE)
    ann.until(lambda view: not is_paused(view) and view["deadline"] > deadline + GRACE)
    ann.do("chat", text="Hello!")  # This waits behind any change to the table.
    assert ann.view["step"] == 0
    assert "stand_in" not in ann.view["seats"][1]


@pytest.mark.usefixtures("postgres")
def test_tables_and_the_lobby_outlive_a_restart_of_postgresql(launch):
    with Postgres() as own:
        server = launch(own.new_database())
        sockets = server.table_of_four(public=True)
        own.stop()
        sockets[0].until(is_paused)
        assert health(server) == 503
        with server.mute_socket("/ws/lobby", sockets[0].person) as lobby:
            own.start()
            lobby.settimeout(30)
            heard = b""
            while sockets[0].code.encode() not in heard:
                heard += lobby.recv(4096)
        sockets[0].until(lambda view: not is_paused(view))
        eventually(lambda: not server.site.services.paused)
        assert to_move(sockets).move()["step"] == 1
        server.stop()


@pytest.mark.parametrize("for_how_long", ["an instant", "the retry too"])
def test_a_commit_whose_answer_was_lost_counts_once(launch, monkeypatch, for_how_long):
    server = launch()
    sockets = server.table_of_four()
    mover, database = to_move(sockets), server.database
    write, write_directly = database.write, database.write_directly
    lost = OperationalError("COMMIT", None, ConnectionError())

    async def fail_once(*_):
        monkeypatch.setattr(database, "write", write)
        raise lost

    async def commit_and_fail(*statement):
        await write_directly(*statement)
        monkeypatch.setattr(database, "write_directly", write_directly)
        if for_how_long == "the retry too":
            monkeypatch.setattr(database, "write", fail_once)
        raise lost

    monkeypatch.setattr(database, "write_directly", commit_and_fail)
    mover.send("move", step=0, move="pass")
    mover.until(lambda view: view["step"] and not is_paused(view))
    assert [each.sync()["step"] for each in sockets] == [1] * 4
    assert server.site.services.pauses == (for_how_long == "the retry too")


def test_a_process_frozen_part_way_through_its_statements_is_evicted(launch, postgres, monkeypatch):
    monkeypatch.setitem(databases.POSTGRESQL_TIMEOUTS, "options", "-c lock_timeout=200ms")
    server = launch(url := postgres.new_database())
    mover = to_move(server.table_of_four())
    seq = server.site.rooms.open_rooms[mover.code].seq + 1
    frozen = psycopg.connect(url, application_name="euchre").pgconn
    frozen.enter_pipeline_mode()
    frozen.send_query_params(f"INSERT INTO log VALUES ('{mover.code}', {seq}, '')".encode(), None)
    frozen.send_flush_request()
    frozen.flush()
    frozen.get_result()
    assert mover.move()["step"] == 1
    assert server.site.services.pauses
    frozen.finish()


def test_one_table_s_faulty_write_pauses_no_other(launch, monkeypatch, caplog):
    server = launch()
    ann = server.table_of_four(start=False)[0]
    row = {"code": ann.code, "seq": 0, "entry": ""}
    monkeypatch.setattr(listing, "write", lambda db, *_: db.execute(insert(log), row))
    ann.refusal("start")
    assert not server.site.services.pauses
    assert "refused a write" in caplog.text
    caplog.clear()


def test_a_long_queue_of_reads_is_not_taken_for_an_outage(launch):
    server = launch()
    ann = server.game_with_bots()
    release = threading.Event()

    async def clog():
        for _ in range(databases.READERS):
            server.site.services.tasks.spawn(server.database.read(lambda _: release.wait(30)))

    server.run(clog())
    server.run(server.site.rooms.poll())
    assert health(server) == 200
    release.set()
    assert not is_paused(ann.sync())


def test_a_database_that_stops_answering_is_an_outage(launch, monkeypatch):
    monkeypatch.setattr(rooms, "PATIENCE", 0.2)
    server = launch()
    lobby, ann = Socket(server, "/ws/lobby"), server.game_with_bots()
    answer = threading.Event()
    event.listen(server.database.reader, "checkout", lambda *_: answer.wait(30))
    ann.until(is_paused)
    answer.set()
    ann.until(lambda view: not is_paused(view))
    assert lobby.sync()["order"] == []


def test_the_people_of_a_crashed_process_count_as_away_once_it_falls_silent(launch, clock):
    server = launch()
    ann, bob, *_ = server.table_of_four()
    bob.close()
    ann.until(lambda view: view["seats"][1].get("away"))
    with server.database.writer.begin() as db:
        presence.renew(db, "doomed", {(bob.code, bob.person.id)}, set())
    ann.until(lambda view: not view["seats"][1].get("away"))
    clock(server, presence.EXPIRY)
    ann.until(lambda view: view["seats"][1].get("away"))
