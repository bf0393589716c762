"""Whole games and single moves, over real sockets."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from app.rules.shuffle import seed_hash, shuffle
from tests.client import play, to_move
from tests.notation import rules


def test_four_friends_play_a_game_and_find_it_after_a_restart(launch, database_url):
    server = launch(database_url)
    sockets = server.table_of_four()
    ann = sockets[0].person
    assert ann.get(f"/api/games/{sockets[0].view['game_id']}").status_code == 404
    view = play(sockets)
    assert max(view["score"]) >= 10
    server.stop()

    ann = ann.on(launch(database_url))
    [game] = ann.get("/api/games").json()["games"]
    assert (game["id"], game["score"]) == (view["game_id"], view["score"])
    record = ann.get(f"/api/games/{game['id']}").json()
    moves = [move for deal in record["deals"] for move in deal["moves"]]
    assert len(moves) == view["step"]
    assert {(m["seat"], m["by"], m["player"]) for m in moves} == {
        (seat, "person", each.person.id) for seat, each in enumerate(sockets)
    }
    assert seed_hash(record["seed"]) == view["seed_hash"]
    assert [tuple(deal["deck"]) for deal in record["deals"]] == [
        shuffle(record["seed"], number, rules().pack) for number in range(1, view["deal"] + 1)
    ]


def test_a_restart_returns_everyone_to_the_same_card(launch, database_url):
    server = launch(database_url)
    sockets = server.table_of_four()
    play(sockets, until=lambda view: view["deal"] == 2 and "played" in view)
    before = [each.view for each in sockets]
    server.stop()

    server = launch(database_url)
    sockets = [each.person.on(server).connect(each.code) for each in sockets]
    assert [each.sync() for each in sockets] == before
    play(sockets)


@pytest.mark.parametrize("preset", ["tournament", "british"])
def test_patches_rebuild_the_snapshot_after_every_move(server, preset):
    sockets = server.table_of_four(preset=preset, rules={"target": 5})
    watcher = server.watch(sockets[0].code)
    while sockets[0].view["status"] == "playing":
        step = sockets[0].view["step"]
        play([*sockets, watcher], until=lambda view, step=step: view["step"] > step, seed=step)
        patched = [*sockets, watcher][step % 5]
        fresh = (
            patched.person.connect(patched.code) if patched.person else server.watch(patched.code)
        )
        assert fresh.view == patched.view
        fresh.close()


def test_every_move_has_its_own_patch_even_among_instant_bots(server):
    ann = server.game_with_bots()
    first = ann.view["step"]
    view = play([ann])
    steps = [m["patch"]["step"] for m in ann.messages[1:] if "step" in m["patch"]]
    assert steps == list(range(first + 1, view["step"] + 1))


def test_a_move_is_checked_for_malformed_stale_turn_and_legality_in_that_order(server):
    sockets = server.table_of_four()
    mover = to_move(sockets)
    other = next(each for each in sockets if each is not mover)
    before = [each.view for each in sockets]
    assert other.refusal("move", step=7, move="play Zz").code == "malformed"
    assert other.refusal("move", step=7, move="play Jd").code == "stale"
    assert other.refusal("move", step=0, move="play Jd").code == "not_your_turn"
    refused = mover.refusal("move", step=0, move="play Jd")
    assert refused.code == "illegal_move"
    assert refused.message == "It is your turn to order up the upcard or pass."
    assert server.watch(mover.code).refusal("move", step=0, move="pass").code == "not_your_turn"
    assert [each.sync() for each in sockets] == before


def test_a_move_resent_after_a_lost_patch_is_made_once(server):
    mover = to_move(server.table_of_four())
    mover.send("move", step=0, move="pass")
    assert mover.refusal("move", step=0, move="pass").code == "stale"
    assert mover.view["step"] == 1


def test_a_move_may_be_typed_in_any_case_and_spacing(server):
    assert to_move(server.table_of_four()).move("  ORDER   Alone ")["alone"] is True


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "nonsense",
        "[]",
        b"\xff\x00",
        "[" * 2000 + "]" * 2000,
        '{"type": "dance"}',
        '{"type": "sit", "seat": 4}',
        '{"type": "sit", "seat": true}',
        '{"type": "move", "move": "pass"}',
        '{"type": "chat", "text": "\\ud800"}',
    ],
    ids=lambda frame: repr(frame)[:30],
)
def test_nonsense_is_malformed_and_the_socket_stays_open(server, frame):
    ann = server.guest()
    socket = ann.connect(ann.make_table())
    socket.ws.send(frame)
    assert socket.refusal().code == "malformed"


def test_the_dealer_holds_six_and_the_discard_is_shown_as_a_verb_alone(server):
    sockets = server.table_of_four()
    to_move(sockets).move("order")
    dealer = to_move(sockets)
    assert dealer.view["seat"] == dealer.view["dealer"]
    assert len(dealer.view["hand"]) == 6
    dealer.move()
    assert {each.sync()["last_move"]["move"] for each in sockets} == {"discard"}


def test_an_unknown_table_is_accepted_and_then_closed_for_good(server):
    with pytest.raises(ConnectionClosed) as closed:
        server.watch("ZZZZZZ")
    assert closed.value.rcvd.code == 4404


def test_a_code_works_in_any_case_with_or_without_spaces(server):
    code = server.guest().make_table()
    typed = f" {code[:3].lower()} {code[3:]} "
    assert server.http.get("/join", params={"code": typed}).headers["location"] == f"/t/{code}"
    pasted = {"code": f"{server.url}/t/{code}/"}
    assert server.http.get("/join", params=pasted).headers["location"] == f"/t/{code}"
    assert server.watch(code.lower()).code == code


def test_the_seed_hash_is_shown_before_the_first_deal_and_each_game_has_its_own(server):
    sockets = server.table_of_four(start=False, rules={"deals": 1})
    promised = sockets[0].view["next_seed_hash"]
    assert sockets[0].do("start")["seed_hash"] == promised
    finished = play(sockets)
    assert sockets[0].do("start")["seed_hash"] == finished["next_seed_hash"] != promised


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"rules": {"jokers": True}}, "rules.jokers"),
        ({"rules": {"target": 22}}, "rules.target"),
        ({"rules": {"deck": 52}}, "rules.deck"),
        ({"rules": {"benny": True, "no_trump": True}}, "(benny) clashes with “No trump”"),
        ({"preset": "basic", "rules": {"defend_alone": True}}, "(defend_alone) needs"),
        ({"preset": "martian"}, "preset"),
    ],
)
def test_senseless_rules_get_a_422_that_names_them(server, body, named):
    response = server.guest().post("/api/tables", json=body)
    assert response.status_code == 422
    assert named in response.json()["detail"]


def test_the_host_changes_the_rules_between_games_only_and_everyone_sees_them(server):
    ann, bob, *_ = server.table_of_four(start=False)
    assert bob.refusal("configure", preset="british").code == "forbidden"
    assert "benny" in ann.refusal("configure", preset="british", rules={"no_trump": True}).message
    ann.do("configure", preset="british")
    assert "The Benny" in json.dumps(server.watch(ann.code).view["rules"])
    ann.do("start")
    assert ann.refusal("configure", preset="basic").code == "forbidden"
    assert bob.sync()["preset"] == "british"
