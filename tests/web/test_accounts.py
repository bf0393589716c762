"""Accounts, personal links, and a player's own data."""

import json

import pytest
from typer.testing import CliRunner

from app.cli import cli
from tests.client import Person, play

PASSWORD = "correct horse"


@pytest.fixture
def server(launch, database_url):
    return launch(database_url)


def register(person, username="ann"):
    body = {"username": username, "password": PASSWORD}
    person.post("/api/me/account", json=body).raise_for_status()
    return person


def sign_in(server, username="ann", password=PASSWORD, *, guest=None):
    body = {"username": username, "password": password}
    response = (guest or server.http).post("/api/sessions", json=body)
    return Person(server, response.json()) if response.is_success else response.status_code


def one_game(person):
    return play([person.server.game_with_bots(person, rules={"deals": 1})])["game_id"]


def games_of(person):
    return [game["id"] for game in person.get("/api/games").json()["games"]]


def admin(server, *words):
    env = {"EUCHRE_DATABASE_URL": server.settings.database_url}
    return CliRunner().invoke(cli, ["admin", *words], env=env)


def test_a_guest_gets_a_lasting_cookie_that_scripts_cannot_read(launch):
    response = launch().http.post("/api/guests", json={"name": "  Ann   Lee "})
    assert (response.status_code, response.json()["player"]["name"]) == (201, "Ann Lee")
    cookie = response.headers["set-cookie"].lower()
    assert all(part in cookie for part in ("httponly", "samesite=lax", "max-age=34560000"))
    assert "secure" not in cookie


def test_a_bearer_token_wins_over_a_cookie_even_when_it_is_bad(launch):
    server = launch()
    ann, cookie = server.guest(), {"cookie": f"euchre={server.guest('Bob').token}"}
    assert ann.get("/api/me", headers=cookie).json()["name"] == "Ann"
    assert server.http.get("/api/me", headers=cookie).json()["name"] == "Bob"
    assert (
        server.http.get("/api/me", headers=cookie | {"authorization": "Bearer no"}).status_code
        == 401
    )


def test_a_guest_who_makes_an_account_keeps_their_games_and_may_type_it_any_way(server):
    ann = server.guest()
    game = one_game(ann)
    register(ann, "Änn")
    assert games_of(sign_in(server, " A\u0308NN ")) == [game]
    assert sign_in(server, "änn", "wrong") == sign_in(server, "nobody") == 401
    taken = server.guest().post("/api/me/account", json={"username": "ÄNN", "password": PASSWORD})
    assert (taken.status_code, taken.json()["detail"]) == (409, "That username is taken.")


def test_signing_in_on_a_guests_device_keeps_those_games_and_the_game_in_play(server):
    ann, guest = register(server.guest()), server.guest("Guest")
    games = [one_game(ann), one_game(guest)]
    socket = server.game_with_bots(guest, rules={"deals": 2})
    view = play([socket], until=lambda view: view["deal"] > 1 and view["legal"])
    ann = sign_in(server, guest=guest)
    assert socket.closing().code == 4401
    socket = ann.connect(socket.code)
    assert (socket.view["hand"], socket.view["host"]) == (view["hand"], 0)
    games.append(play([socket])["game_id"])
    assert games_of(ann) == games[::-1]
    assert guest.id not in ann.get(f"/api/games/{games[-1]}").text


def test_a_guests_blocks_words_and_reports_follow_them_into_the_account(server):
    ann, guest, bob = register(server.guest()), server.guest("Guest"), server.guest("Bob")
    ann.put(f"/api/players/{bob.id}/relation", json={"kind": "mute"})
    guest.put(f"/api/players/{bob.id}/relation", json={"kind": "block"})
    guest.connect(guest.make_table()).do("chat", text="Hello")
    bob.post(f"/api/players/{guest.id}/reports", json={"reason": "Rude"})
    sign_in(server, guest=guest)
    data = ann.get("/api/me/data").json()
    assert [each["kind"] for each in data["relations"]] == ["block"]
    assert [line["text"] for line in data["chat"]] == ["Hello"]
    admin(server, "ban", guest.id)
    assert f"Ann ({ann.id}, banned)" in admin(server, "reports").output

    # A page that was open all along still knows them by the old id.
    bob.put(f"/api/players/{guest.id}/relation", json={"kind": "block"})
    assert [each["id"] for each in bob.get("/api/me").json()["relations"]] == [ann.id]


def test_a_new_name_reaches_the_table_at_once(server):
    ann, bob, *_ = server.table_of_four()
    ann.person.patch("/api/me", json={"name": "Annie"})
    assert ann.person.patch("/api/me", json={"nmae": "Anne"}).status_code == 422
    assert bob.sync()["seats"][0]["name"] == "Annie"


def test_a_new_password_signs_out_every_other_device(server):
    ann = register(server.guest())
    tablet = sign_in(server)
    assert ann.put("/api/me/password", json={"old": "wrong", "new": "a new one"}).status_code == 401
    fresh = Person(
        server, ann.put("/api/me/password", json={"old": PASSWORD, "new": "a new one"}).json()
    )
    assert [each.get("/api/me").status_code for each in (tablet, fresh)] == [401, 200]
    assert sign_in(server) == 401
    assert sign_in(server, password="a new one").id == ann.id


def test_signing_out_here_or_everywhere_closes_those_sockets(server):
    ann = register(server.guest())
    code = ann.make_table()
    phone, tablet, laptop = (each.connect(code) for each in (ann, sign_in(server), sign_in(server)))
    phone.person.delete("/api/sessions/current")
    assert phone.closing().code == 4401
    assert tablet.sync()["seat"] == 0
    tablet.person.delete("/api/sessions")
    assert tablet.closing().code == laptop.closing().code == 4401


def test_a_personal_link_gives_the_same_seat_on_another_device_until_it_is_revoked(server):
    ann, *_ = server.table_of_four()
    link = ann.person.post("/api/me/link").json()
    page, _, token = link["url"].partition("#")
    assert "set-cookie" not in server.http.get(page).headers
    assert link["qr"].startswith("<svg")
    tablet = Person(server, server.http.post("/api/link/sessions", json={"token": token}).json())
    socket = tablet.connect(ann.code)
    assert socket.view["hand"] == ann.view["hand"]
    ann.person.delete("/api/me/link")
    assert socket.closing().code == 4401
    assert server.http.post("/api/link/sessions", json={"token": token}).status_code == 404
    assert ann.sync()["seat"] == 0


def test_my_data_has_my_games_and_my_words_and_no_secret(server):
    ann = register(server.guest())
    games = [one_game(ann), one_game(ann)]
    ann.connect(ann.make_table()).do("chat", text="Anyone there?")
    response = ann.get("/api/me/data")
    data = response.json()
    assert sorted(game["id"] for game in data["games"]) == sorted(games)
    assert (data["player"]["username"], data["chat"][0]["text"]) == ("ann", "Anyone there?")
    assert "argon2" not in response.text


def test_deleting_my_account_leaves_others_their_games_without_my_name(server):
    zelda = register(server.guest("Zelda"), "zelda")
    people = [zelda, *(server.guest(name) for name in ("Bob", "Cy", "Di"))]
    sockets = server.table_of_four(people=people, rules={"deals": 1})
    sockets[0].do("chat", text="Zelda was here")
    game, bob = play(sockets)["game_id"], people[1]
    assert "Zelda" in bob.get(f"/api/games/{game}").text
    assert zelda.post("/api/me/deletion", json={"password": "wrong"}).status_code == 401
    zelda.post("/api/me/deletion", json={"password": PASSWORD}).raise_for_status()

    assert sign_in(server, "zelda") == zelda.get("/api/me").status_code == 401
    assert games_of(bob) == [game]
    paths = ("/api/games", f"/api/games/{game}", f"/api/games/{game}/egn", f"/games/{game}", "/")
    seen = [bob.get(path).text for path in paths] + bob.connect(sockets[1].code).messages
    assert "zelda" not in json.dumps(seen).lower()
    assert sockets[1].sync()["host"] == 1


def test_the_operator_resets_a_password(server):
    ann = register(server.guest())
    password = admin(server, "reset-password", "ANN").output.split()[-1]
    assert ann.get("/api/me").status_code == 401
    assert sign_in(server, password=password).id == ann.id
    failed = admin(server, "reset-password", "nobody")
    assert (failed.exit_code, failed.output) == (1, "euchre: There is no player 'nobody'.\n")


def test_the_operator_reads_a_report_and_bans_a_player(server):
    ann, bob, *_ = server.table_of_four()
    bob.do("chat", text="You \x1b[31mfool")
    report = {"table": ann.code, "reason": "Rude"}
    ann.person.post(f"/api/players/{bob.person.id}/reports", json=report).raise_for_status()
    listed = admin(server, "reports").output
    assert all(part in listed for part in (f"Bob ({bob.person.id})", "Rude", "said: You [31mfool"))
    admin(server, "ban", bob.person.id)
    assert bob.closing().code == 4403
    assert bob.person.post("/api/quickmatch").status_code == 403
    admin(server, "unban", bob.person.id)
    assert bob.person.connect(ann.code).view["seat"] == 1
