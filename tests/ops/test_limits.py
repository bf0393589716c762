"""Each limit of docs/limits.md: real use stays under it, and past it comes a clear refusal."""

import json
import os
import re
import socket
from contextlib import suppress
from pathlib import Path

import pytest
import time_machine
from limits import parse
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from app.paths import STATIC
from app.records import store
from app.web import limits, sockets
from tests.client import Socket, play
from tests.ops.waiting import eventually


@pytest.fixture
def limited(launch):
    """A server with its limits on, and a clock that starts a minute and stays in it."""
    with time_machine.travel(1_800_000_000, tick=False):
        yield launch(rate_limits=True)


def at(address):
    return {"x-forwarded-for": address}


def refused(response):
    return response.status_code == 429 and "Please" in response.json()["detail"]


def test_thirty_people_behind_one_address_are_fine(limited):
    people = [limited.guest(f"Player {n}") for n in range(32)]
    for person in people:
        person.get("/").raise_for_status()
        assert person.get("/t/ZZZZZZ").status_code == 404
        Socket(limited, "/ws/lobby", person)
    for first in range(0, 32, 4):
        table = limited.table_of_four(people=people[first : first + 4], rules={"deals": 1})
        for each in table:
            each.do("chat", text="Good luck!")
            each.person.connect(each.code)
        play(table, until=lambda view: view["step"] >= 4)
    assert limited.site.limits.refusals == 0
    # Even if all of them fetched every file that there is, in the same minute.
    assert 30 * sum(path.is_file() for path in STATIC.rglob("*")) < limits.A_MINUTE["downloads"]


@pytest.mark.parametrize(
    ("action", "method", "path", "body"),
    [
        ("tables", "post", "/api/tables", {}),
        ("seeks", "post", "/api/quickmatch", {}),
        ("imports", "post", "/api/games/import", {}),
        ("exports", "get", "/api/me/data", None),
        ("reports", "post", f"/api/players/{'0' * 16}/reports", {"reason": "Rude"}),
        ("changes", "patch", "/api/me", {"name": "Annie"}),
    ],
)
def test_each_player_has_an_allowance(limited, action, method, path, body):
    ann, bob = limited.guest(), limited.guest()
    for _ in range(parse(limits.RATES[action]).amount):
        assert ann.request(method, path, json=body).status_code != 429
    assert refused(ann.request(method, path, json=body))
    assert bob.request(method, path, json=body).status_code != 429


def test_new_reviews_are_limited(limited, monkeypatch):
    monkeypatch.setitem(limits._PER_PLAYER, "reviews", parse("0/hour"))
    ann = limited.game_with_bots(rules={"deals": 1})
    assert refused(ann.person.get(f"/api/games/{play([ann])['game_id']}/review"))


def test_new_guests_are_counted_by_address_and_an_ipv6_household_is_one(limited, caplog):
    caplog.set_level("INFO", "euchre")
    for n in range(300):
        limited.http.post("/api/guests", headers=at(f"2001:db8::{n:x}")).raise_for_status()
    for _ in range(3):
        assert refused(limited.http.post("/api/guests", headers=at("2001:db8::ffff")))
    assert limited.http.post("/api/guests", headers=at("2001:db8:1::1")).status_code == 201
    assert caplog.text.count("Too many guests") == 1


def test_a_guesser_of_codes_learns_nothing_more_but_keeps_their_own_table(limited):
    ann = limited.guest()
    mine, theirs = ann.make_table(), limited.guest().make_table()
    for n in range(100):
        assert ann.get(f"/t/A{n:05}").status_code == 404
    assert refused(ann.get("/t/AAAAAA"))
    assert refused(ann.get(f"/t/{theirs}"))
    with pytest.raises(ConnectionClosed, match="wrong codes"):
        ann.connect(theirs)
    assert ann.connect(mine).view["seat"] == 0


def test_tries_at_a_password_are_limited_across_processes(limited, launch):
    other, wrong = launch(rate_limits=True), {"username": "ann", "password": "a guess"}
    for server in [limited, other] * 5:
        assert server.http.post("/api/sessions", json=wrong).status_code == 401
    assert refused(limited.http.post("/api/sessions", json=wrong))
    assert other.http.post("/api/sessions", json=wrong, headers=at("192.0.2.7")).status_code == 401


@pytest.mark.parametrize(
    ("traffic", "path"), [("requests", "/healthz"), ("downloads", "/static/any/manifest.json")]
)
def test_an_address_has_so_many_requests_a_minute(limited, monkeypatch, traffic, path):
    monkeypatch.setitem(limits.A_MINUTE, traffic, 5)
    answers = [limited.http.get(path, headers=at("192.0.2.7")) for _ in range(6)]
    assert [refused(answer) for answer in answers] == [False] * 5 + [True]
    assert limited.http.get(path, headers=at("192.0.2.8")).status_code == 200
    with time_machine.travel(1_800_000_060):
        assert limited.http.get(path, headers=at("192.0.2.7")).status_code == 200


def test_handshakes_count_as_requests(limited, monkeypatch):
    monkeypatch.setitem(limits.A_MINUTE, "requests", 0)
    with pytest.raises(InvalidStatus):
        Socket(limited, "/ws/lobby")


def test_open_sockets_are_limited_by_player_and_by_address(limited, monkeypatch):
    monkeypatch.setitem(limits.SOCKETS, "address", 21)
    ann = limited.guest()
    code = ann.make_table()
    tabs = [ann.connect(code) for _ in range(20)]
    with pytest.raises(ConnectionClosed, match="close a tab"):
        ann.connect(code)
    limited.watch(code)
    with pytest.raises(ConnectionClosed, match="close a tab"):
        limited.watch(code)
    tabs[0].close()
    eventually(lambda: len(limited.site.rooms.open_rooms[code].audience.viewers) == 20)
    ann.connect(code)


def test_chat_is_slowed_without_closing_the_socket(limited, monkeypatch):
    monkeypatch.setattr(sockets, "CHAT_LINES", (0, sockets.CHAT_LINES[1]))
    ann = limited.game_with_bots()
    for _ in range(10):
        ann.do("chat", text="Hello!")
    assert ann.refusal("chat", text="Hello!").code == "rate_limited"


@pytest.mark.parametrize(
    "frame",
    [
        Frame(Opcode.TEXT, b'{"type": "ping"}'),
        Frame(Opcode.TEXT, b'{"type": "move", "step": -1, "move": "pass"}'),
        Frame(Opcode.PONG, b"." * 125),
        Frame(Opcode.PONG, b""),
    ],
    ids=["pings", "stale moves", "frames that the app never sees", "tiny frames"],
)
def test_a_flooding_socket_is_closed_and_its_table_plays_on(limited, frame):
    table = limited.table_of_four(rules={"deals": 1})
    viewers = limited.site.rooms.open_rooms[table[0].code].audience.viewers
    with limited.mute_socket(f"/ws/tables/{table[0].code}", limited.guest()) as flooder:
        eventually(lambda: len(viewers) == 5)
        with suppress(ConnectionError):
            flooder.sendall(frame.serialize(mask=True) * 2000)
        eventually(lambda: len(viewers) == 4)
    play(table)


def test_a_burst_of_messages_is_answered_up_to_the_limit(limited, monkeypatch):
    monkeypatch.setattr(sockets, "MESSAGES", (0, sockets.MESSAGES[1]))
    ann = limited.game_with_bots()
    ann.ws.socket.sendall(Frame(Opcode.TEXT, b'{"type": "ping"}').serialize(mask=True) * 115)
    for _ in range(100):
        ann.next("pong")
    assert "slow down" in ann.closing().reason


def test_a_new_socket_is_no_way_round_the_limit_on_messages(limited, monkeypatch):
    monkeypatch.setitem(limits.A_MINUTE, "messages", 4)
    code = limited.guest().make_table()
    for _ in range(4):
        limited.watch(code).sync()
    last = limited.watch(code)
    last.send("ping")
    assert "Too many messages" in last.closing().reason


def test_a_client_that_stops_reading_is_dropped_and_its_table_plays_on(server):
    table = server.table_of_four(rules={"deals": 1})
    viewers = server.site.rooms.open_rooms[table[0].code].audience.viewers
    with server.mute_socket(f"/ws/tables/{table[0].code}", server.guest()):
        eventually(lambda: len(viewers) == 5)
        line = viewers[4].line

        async def talk_until_it_is_dropped():
            for _ in range(50_000):
                line.put(b"." * 1000)
                assert line.transport.get_write_buffer_size() <= 65 * 1024
            return line.transport.is_closing()

        assert server.run(talk_until_it_is_dropped())
        eventually(lambda: len(viewers) == 4)
    play(table)


def test_a_download_that_nobody_reads_holds_no_database_connection(launch, monkeypatch):
    monkeypatch.setattr(store, "as_known", lambda _: {"noise": os.urandom(8_000_000).hex()})
    server = launch()
    ann = server.guest()
    for _ in range(2):
        play([server.game_with_bots(ann, rules={"deals": 1})])
    connections = server.uvicorn.server_state.connections
    headers = ann.headers | {"accept-encoding": "identity"}
    with server.http.stream("GET", "/api/me/data", headers=headers) as download:
        eventually(lambda: any(c.transport.get_write_buffer_size() for c in list(connections)))
        eventually(lambda: server.database.reader.pool.checkedout() == 0)
        assert len(json.loads(download.read())["games"]) == 2


def test_a_frame_may_have_4_kb(server):
    ann = server.game_with_bots()
    ann.ws.send('{"type": "ping"}'.ljust(limits.FRAME_BYTES))
    ann.next("pong")
    ann.ws.send('{"type": "ping"}'.ljust(limits.FRAME_BYTES + 1))
    assert ann.closing().code == 1009


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    ("path", "most"), [("/api/tables", limits.BODY_BYTES), ("/api/games/import", 2 * 1024 * 1024)]
)
def test_a_body_has_a_size_whether_or_not_it_is_declared(server, path, most, chunked):
    def post(size):
        body, kind = b"{}".ljust(size), {"content-type": "application/json"}
        return server.guest().post(path, content=iter([body]) if chunked else body, headers=kind)

    assert post(most).status_code in (201, 422)
    assert post(most + 1).status_code == 413


@pytest.mark.parametrize("path", ["/api/tables", "/api/games/import"])
@pytest.mark.parametrize("depth", [300, 900, 8000])
def test_deep_nesting_is_refused(server, path, depth):
    body = b'{"rules":' + b"[" * depth + b"]" * depth + b"}"
    response = server.guest().post(path, content=body, headers={"content-type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()["detail"]


def test_headers_without_end_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(b"GET / HTTP/1.1\r\nCookie: ".ljust(limits.HEAD_BYTES + 1, b"x"))
        assert b"too large" in raw.recv(4096)


def test_a_pile_of_pipelined_requests_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n" * 100)
        assert raw.recv(4096).startswith(b"HTTP/1.1 400")
    eventually(lambda: not server.uvicorn.server_state.tasks)  # With no traceback.


def test_an_upload_that_is_cut_short_leaves_no_traceback(server):
    head = f"Host: here\r\nAuthorization: Bearer {server.guest().token}\r\nContent-Length: 9"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(
            f"POST /api/games/import HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        assert b"Continue" in raw.recv(4096)
    eventually(lambda: not server.uvicorn.server_state.tasks)


@pytest.mark.parametrize("sent", [b"", b"GET / HT"])
def test_a_request_that_never_arrives_is_not_waited_for(server, monkeypatch, sent):
    ann = server.game_with_bots()
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.3)
    tab = ann.person.connect(ann.code)
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(sent)
        with suppress(ConnectionResetError):
            while raw.recv(4096):
                pass
    assert tab.sync()["code"] == ann.code  # A socket's handshake did arrive.


def test_the_docs_give_every_rate():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text().lower().replace(",", "")
    rates = {action: 10 * parse(rate).amount for action, rate in limits.RATES.items()}
    for what, by_address in (rates | limits.A_MINUTE).items():
        assert re.search(rf"^\|[^|]*{what}.*\| {by_address} ", page, re.MULTILINE), what
