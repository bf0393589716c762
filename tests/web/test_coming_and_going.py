"""Dropped connections, latecomers, hosts and timers."""

import time

import pytest
from websockets.exceptions import ConnectionClosed

from app.tables.chores import DOZING_TIMER, GRACE, HOST_GRACE
from tests.client import is_over, play, to_move


def away(seat):
    return lambda view: view["seats"][seat].get("away")


def here(seat):
    return lambda view: not view["seats"][seat].get("away")


def choosers(socket, seat):
    record = socket.person.get(f"/api/games/{socket.view['game_id']}").json()
    return [m["by"] for deal in record["deals"] for m in deal["moves"] if m["seat"] == seat]


def turned_away(connect, code):
    with pytest.raises(ConnectionClosed) as closed:
        connect(code)
    return closed.value.rcvd.code


def test_a_phone_that_slept_through_the_start_wakes_into_the_game(server):
    ann, bob, *_ = server.table_of_four(start=False)
    bob.close()
    ann.until(away(1))
    ann.do("start")
    view = bob.person.connect(ann.code).view
    assert (view["status"], view["seat"], len(view["hand"])) == ("playing", 1, 5)
    ann.until(here(1))


def test_two_tabs_both_get_every_update_and_closing_one_leaves_the_player_present(server):
    ann, bob, cy, di = server.table_of_four()
    second = bob.person.connect(ann.code)
    to_move([ann, bob, cy, di]).move()
    assert second.sync() == bob.sync()
    bob.close()
    play([ann, second, cy, di], until=lambda view: view["step"] > 5)
    assert not any("away" in str(message) for message in ann.messages)


def test_a_socket_that_dies_with_no_close_frame_is_found_by_heartbeats(launch):
    server = launch()
    config = server.uvicorn.config
    assert config.ws_ping_interval < 60  # Or a proxy would close a quiet socket.
    ann = server.guest()
    socket = ann.connect(ann.make_table())
    bob = server.guest("Bob")
    bob.connect(socket.code).do("sit", seat=1)
    server.sockets[-1].close()
    socket.until(lambda view: view["seats"][1] and away(1)(view))
    config.ws_ping_interval, config.ws_ping_timeout = 0.05, 0.05
    with server.mute_socket(f"/ws/tables/{socket.code}", bob):
        socket.until(here(1))
        socket.until(away(1))


def test_an_absent_players_seat_is_held_even_against_their_namesake(server):
    ann, bob, *_ = server.table_of_four()
    bob.close()
    ann.until(away(1))
    stranger = server.guest("Bob").connect(ann.code)
    assert stranger.refusal("sit", seat=1).code == "seat_taken"
    ann.do("stand_in", seat=1)
    assert stranger.refusal("sit", seat=1).code == "seat_taken"
    assert stranger.view["hand"] == []


def test_a_bot_stands_in_until_the_player_returns_and_the_record_says_who_chose(server):
    ann, bob, cy, di = server.table_of_four(preset="basic")
    assert ann.refusal("stand_in", seat=1).code == "forbidden"
    bob.close()
    ann.until(away(1))
    assert ann.do("stand_in", seat=1)["seats"][1]["stand_in"] == "expert"
    play([ann, cy, di], until=lambda view: view["deal"] == 2 and view["turn"] != 1)
    bob = bob.person.connect(ann.code)
    ann.until(lambda view: "stand_in" not in view["seats"][1])
    play([ann, bob, cy, di])
    by = choosers(ann, 1)
    assert (by[0], by[-1], set(by)) == ("stand_in", "person", {"stand_in", "person"})


def test_someone_back_in_another_browser_gets_their_seat_with_the_others_approval(server):
    ann, bob, cy, di = server.table_of_four()
    again = server.guest("Bob's iPad").connect(ann.code)
    assert again.refusal("ask", what="claim", seat=1).code == "forbidden"
    bob.close()
    again.until(away(1))
    again.do("ask", what="claim", seat=1)
    cy.do("answer", agree=False)
    assert "request" not in again.sync()

    again.do("ask", what="claim", seat=1)
    assert again.refusal("answer", agree=True).code == "forbidden"
    for voucher in (ann, cy, di):
        assert again.sync()["hand"] == []
        voucher.do("answer", agree=True)
    assert (again.sync()["seat"], again.view["hand"]) == (1, bob.view["hand"])
    assert bob.person.connect(ann.code).view["hand"] == []


def test_a_link_preview_takes_no_seat_and_makes_no_guest(server):
    code = server.guest().make_table(name="Sunday <cards>")
    for method in ("GET", "HEAD"):
        response = server.http.request(method, f"/t/{code}")
        assert response.status_code == 200
        assert "set-cookie" not in response.headers
    assert "Sunday &lt;cards&gt;" in server.http.get(f"/t/{code}").text
    assert server.watch(code).view["seats"][1:] == [None] * 3


def test_someone_who_watched_from_before_the_start_has_the_right_view(server):
    ann = server.guest()
    ann = ann.connect(ann.make_table())
    watcher = server.watch(ann.code)
    ann.do("start", bots="casual")
    ann.until(lambda view: view["legal"])
    assert watcher.sync() == server.watch(ann.code).view
    assert [seat.get("bot") for seat in watcher.view["seats"]] == [None, *["casual"] * 3]


def test_reconnecting_after_the_rematch_began_lands_in_the_new_game(server):
    ann, bob, *_ = sockets = server.table_of_four(rules={"deals": 1})
    first = play(sockets)
    bob.close()
    second = ann.do("start", rotate=True)
    assert [seat["name"] for seat in second["seats"]] == ["Ann", "Di", "Bob", "Cy"]
    view = bob.person.connect(ann.code).view
    assert (view["game_id"], view["seat"], view["score"]) == (second["game_id"], 2, [0, 0])
    assert (view["step"], view["deal"]) == (first["step"], 1)


def test_when_the_host_leaves_another_player_is_host(server):
    ann, bob, *_ = server.table_of_four(start=False)
    ann.do("leave")
    assert bob.sync()["host"] == 1
    assert bob.do("start", bots="casual")["status"] == "playing"


def test_an_absent_host_is_covered_for_and_is_host_again_on_returning(launch, clock):
    server = launch()
    ann, bob, *_ = server.table_of_four(start=False)
    ann.close()
    assert bob.until(away(0))["host"] == 0
    clock(server, HOST_GRACE)
    bob.until(lambda view: view["host"] == 1)
    ann.person.connect(bob.code)
    bob.until(lambda view: view["host"] == 0)


def test_a_latecomer_takes_over_a_bots_seat_in_mid_game(server):
    ann = server.game_with_bots()
    ann.until(lambda view: view["legal"])
    bob = server.guest("Bob").connect(ann.code)
    assert bob.do("sit", seat=2)["hand"]
    play([ann, bob])
    assert choosers(ann, 2)[-1] == "person"
    assert [game["id"] for game in bob.person.get("/api/games").json()["games"]] == [
        ann.view["game_id"]
    ]


def test_of_two_people_who_reach_for_one_seat_one_gets_it(server):
    code = server.guest().make_table()
    rivals = [server.guest(name).connect(code) for name in ("Bob", "Cy")]
    for rival in rivals:
        rival.send("sit", seat=1)
    name = server.watch(code).until(lambda view: view["seats"][1])["seats"][1]["name"]
    loser = next(rival for rival in rivals if rival.person.name != name)
    assert loser.refusal().code == "seat_taken"


def test_only_the_host_arranges_the_table_and_only_between_games(server):
    ann, bob, cy, _ = server.table_of_four(start=False)
    for command, fields in {
        "swap": {"seats": [1, 2]},
        "remove": {"seat": 2},
        "add_bot": {"seat": 2},
        "configure": {"locked": True},
        "start": {},
    }.items():
        assert bob.refusal(command, **fields).code == "forbidden"
    ann.do("swap", seats=[1, 2])
    assert (bob.sync()["seat"], cy.sync()["seat"]) == (2, 1)
    ann.do("remove", seat=1)
    assert "seat" not in cy.sync()
    assert ann.refusal("start").code == "forbidden"
    cy.do("sit", seat=1)
    ann.do("start")
    assert ann.refusal("swap", seats=[1, 2]).code == "forbidden"


def test_a_barred_player_and_the_spectators_of_a_locked_table_are_shut_out(server):
    ann, bob, cy, _ = server.table_of_four()
    watcher = server.watch(ann.code)
    assert ann.do("remove", seat=1, bar=True)["seats"][1]["bot"] == "expert"
    assert bob.closing().code == turned_away(bob.person.connect, ann.code) == 4403
    ann.do("configure", locked=True)
    assert watcher.closing().code == turned_away(server.watch, ann.code) == 4403
    assert cy.person.connect(ann.code).view["seat"] == 2


def test_a_public_host_cannot_remove_an_opponent_or_change_the_terms_in_mid_game(server):
    ann, *_ = server.table_of_four(public=True)
    assert ann.refusal("remove", seat=1).code == "forbidden"
    assert ann.refusal("configure", timer=5).code == "forbidden"


def test_a_private_table_has_no_timer_unless_the_host_sets_one(server):
    ann, *_ = server.table_of_four()
    assert not {"timer", "deadline"} & ann.view.keys()
    assert {"timer", "deadline"} <= ann.do("configure", timer=60).keys()
    assert not {"timer", "deadline"} & ann.do("configure", timer=None).keys()


def test_a_bot_plays_for_whoever_runs_out_and_a_dozer_gets_less_time(launch, clock):
    server = launch()
    ann = server.game_with_bots(public=True, preset="basic", rules={"stick_the_dealer": True})
    for allowed in (30, 30, DOZING_TIMER):
        view = ann.until(lambda view: view["legal"])
        assert allowed - 5 < view["deadline"] - time.time() < allowed + 1
        clock(server, allowed + 1)
        ann.until(lambda seen, step=view["step"]: seen["step"] > step)
    ann.until(lambda view: view["legal"])
    ann.move()
    assert ann.until(lambda view: view["legal"])["deadline"] - time.time() > DOZING_TIMER + 1
    play([ann])
    assert choosers(ann, 0)[:4] == ["timeout"] * 3 + ["person"]


def test_after_a_restart_the_game_goes_on_with_a_full_timer(launch, clock):
    server = launch()
    ann, *_ = server.table_of_four(public=True)
    clock(server, 25)
    server.stop()
    view = ann.person.on(launch()).connect(ann.code).view
    assert view["step"] == 0
    assert view["deadline"] > ann.view["deadline"] + 24


def test_at_a_public_table_a_bot_stands_in_by_itself(launch, clock):
    server = launch()
    ann, bob, *_ = server.table_of_four(public=True, timer=600)
    bob.close()
    ann.until(away(1))
    assert ann.refusal("stand_in", seat=1).code == "forbidden"
    clock(server, GRACE)
    ann.until(lambda view: "stand_in" in view["seats"][1])


def test_a_public_seat_is_freed_if_its_player_goes_before_the_game(launch, clock):
    server = launch()
    ann, bob, *_ = server.table_of_four(public=True, start=False)
    bob.close()
    ann.until(away(1))
    clock(server, GRACE)
    ann.until(lambda view: view["seats"][1] is None)


def test_bots_and_timers_wait_while_only_a_spectator_is_there(launch, clock):
    server = launch()
    watcher = server.watch(server.guest().make_table(bots="casual", timer=5))
    clock(server, 3600)
    watcher.sync()
    assert watcher.refusal("move", step=0, move="pass").code == "not_your_turn"
    assert watcher.view["step"] == 0


def test_a_familys_table_keeps_its_name_rules_tally_and_game_for_weeks(launch, clock):
    server = launch()
    sockets = server.table_of_four(name="Sunday cards", preset="canadian", rules={"target": 7})
    winner = play(sockets)["winner"]
    sockets[0].do("start")
    left = play(sockets, until=lambda view: view["deal"] == 2)
    server.stop()

    server = launch()
    clock(server, 90 * 24 * 3600)
    server.sweep()
    ann = sockets[0].person.on(server)
    [listed] = ann.get("/api/me/tables").json()["tables"]
    assert (listed["name"], listed["status"], listed["score"]) == (
        "Sunday cards",
        "playing",
        left["score"],
    )
    sockets = [each.person.on(server).connect(listed["code"]) for each in sockets]
    assert sockets[0].sync() == left
    assert [(seat["games"], seat["wins"]) for seat in left["seats"]] == [
        (1, int(seat % 2 == winner)) for seat in range(4)
    ]
    assert is_over(play(sockets))


def test_unused_and_abandoned_tables_are_cleared_away_and_their_deals_are_kept(
    launch, clock, database_url
):
    server = launch(database_url)
    unused = server.guest().make_table()
    attended = server.table_of_four(public=True, start=False)[0]
    sockets = server.table_of_four(public=True, preset="tournament")
    ann = sockets[0]
    play(sockets, until=lambda view: view["deal"] == 2)
    watcher = server.watch(ann.code)
    for each in sockets:
        each.close()
    watcher.until(lambda view: all(seat.get("away") for seat in view["seats"]))

    clock(server, 11 * 60)
    server.sweep()
    assert watcher.closing().code == turned_away(server.watch, ann.code) == 4404
    assert [table["code"] for table in server.http.get("/api/tables").json()["tables"]] == [
        attended.code
    ]
    assert server.http.get(f"/t/{unused}").status_code == 200

    clock(server, 31 * 24 * 3600)
    server.sweep()
    server.sweep()
    assert server.http.get(f"/t/{unused}").status_code == 404
    record = ann.person.get(f"/api/games/{ann.view['game_id']}").json()
    assert (record["ending"], record["score"]) == ("abandoned", ann.view["score"])
