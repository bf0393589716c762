"""Two servers on one PostgreSQL are one site: by hints alone, and when every hint is lost."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import time_machine
from sqlalchemy import func, select
from typer.testing import CliRunner

from app.cli import cli
from app.db import presence
from app.db.notify import Notifier
from app.db.schema import log
from app.tables import rooms
from bench.faults import cut_listeners
from tests.client import Socket, play, to_move
from tests.ops.waiting import eventually
from tests.servers import Server

by_hints = pytest.mark.parametrize("_pair", ["hints"], indirect=True)
by_polls = pytest.mark.parametrize("_pair", ["lost hints"], indirect=True)


@pytest.fixture(scope="module", params=["hints", "lost hints"])
def _pair(request, postgres):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(presence, "EXPIRY", 3600)
        patch.setattr(rooms, "POLL", 3600 if request.param == "hints" else 0.05)
        if request.param == "lost hints":
            patch.setattr(Notifier, "send", lambda _self, _topic: None)
        url = postgres.new_database()
        with Server(url) as east, Server(url) as west:
            yield east, west


@pytest.fixture
def pair(_pair):
    yield _pair
    for server in _pair:
        server.hang_up()


def four_apart(pair, **table):
    people = [pair[seat % 2].guest(name) for seat, name in enumerate(("Ann", "Bob", "Cy", "Di"))]
    return pair[0].table_of_four(people=people, **table)


def entries(server, code, containing):
    query = select(func.count()).where(log.c.code == code, log.c.entry.contains(containing))
    with server.database.reader.connect() as db:
        return db.scalar(query)


def test_a_table_plays_across_processes_and_is_recorded_once(pair):
    sockets = four_apart(pair, rules={"deals": 1})
    view = play(sockets)
    assert entries(pair[0], view["code"], '"moved"') == view["step"]
    for each in sockets:
        assert [g["id"] for g in each.person.get("/api/games").json()["games"]] == [view["game_id"]]


def test_a_move_sent_to_both_processes_at_once_is_made_once(pair):
    mover = to_move(four_apart(pair))
    tabs = [mover.person.on(server).connect(mover.code) for server in pair]
    for tab in tabs:
        tab.send("move", step=0, move="pass")
        tab.send("ping")
    for tab in tabs:
        while '"pong"' not in tab.ws.recv():
            pass
    assert entries(pair[0], mover.code, '"moved"') == 1


def test_the_lobby_shows_the_other_process_s_tables(pair):
    east, west = pair
    lobby = Socket(west, "/ws/lobby")
    code = east.guest().make_table(public=True)
    lobby.until(lambda view: code in view["tables"])


@by_hints
def test_seekers_who_race_on_both_processes_fill_whole_tables(pair):
    seekers = [pair[n % 2].guest() for n in range(8)]
    with ThreadPoolExecutor(8) as threads:
        codes = list(threads.map(lambda seeker: seeker.seek(wait=True), seekers))
    assert sorted(map(codes.count, set(codes))) == [4, 4]


def test_presence_crosses_processes(pair):
    ann, bob, *_ = four_apart(pair)
    ann.until(lambda view: not view["seats"][1].get("away"))
    bob.close()
    ann.until(lambda view: view["seats"][1].get("away"))
    bob.person.connect(bob.code)
    ann.until(lambda view: not view["seats"][1].get("away"))


def test_chat_crosses_processes(pair):
    ann, bob, *_ = four_apart(pair)
    ann.send("chat", text="Evening, all")
    assert [line["text"] for line in bob.next("chat")["lines"]] == ["Evening, all"]


def test_a_timer_that_runs_out_on_both_processes_makes_one_move(pair):
    sockets = four_apart(pair, timer=600)
    for each in sockets:
        each.sync()
    with time_machine.travel(sockets[0].view["deadline"] + 1):
        for server in pair:
            server.notice_the_time()
        for each in sockets:
            each.until(lambda view: view["step"])
        assert [each.sync()["step"] for each in sockets] == [1] * 4
    assert entries(pair[0], sockets[0].code, '"timeout"') == 1


def test_bots_that_both_processes_run_move_once(pair):
    east, west = pair
    ann = east.guest()
    here = ann.connect(ann.make_table(rules={"deals": 1}))
    there = ann.on(west).connect(here.code)
    here.send("start", bots="casual")
    here.until(lambda view: view["status"] == "playing")
    view = play([here, there])
    assert entries(east, here.code, '"moved"') == view["step"]
    assert west.site.bots.decisions > 0


@by_polls
def test_a_ban_from_the_command_line_closes_sockets_on_every_process(pair):
    ann = pair[0].guest()
    code = ann.make_table()
    tabs = [ann.on(server).connect(code) for server in pair]
    env = {"EUCHRE_DATABASE_URL": pair[0].settings.database_url}
    assert CliRunner().invoke(cli, ["admin", "ban", ann.id], env=env).exit_code == 0
    assert [tab.closing().code for tab in tabs] == [4403, 4403]


def test_signing_out_closes_the_socket_on_the_other_process(pair):
    east, west = pair
    ann = east.guest()
    tab = ann.on(west).connect(ann.make_table())
    ann.delete("/api/sessions").raise_for_status()
    assert tab.closing().code == 4401


@by_hints
def test_a_move_made_while_the_listeners_are_cut_arrives_when_they_return(pair):
    sockets = four_apart(pair)
    mover = to_move(sockets)
    assert cut_listeners(pair[0].settings.database_url) == 2
    mover.move()
    for each in sockets:
        each.until(lambda view: view["step"] == 1)


@by_hints
def test_a_review_asked_of_one_process_is_served_by_the_other(pair):
    east, west = pair
    ann = east.game_with_bots(rules={"deals": 1})
    path = f"/api/games/{play([ann])['game_id']}/review"
    assert east.http.get(path).status_code == 202
    eventually(lambda: east.site.reviews.reviewer.worker.process)
    eventually(lambda: west.http.get(path).status_code == 200, patience=170)
    assert west.http.get(path).json() == east.http.get(path).json()
