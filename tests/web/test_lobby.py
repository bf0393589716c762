"""The public lobby and quick match."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from app.tables.chores import QUICK_WAIT
from tests.client import Socket, play


def names(view):
    return [seat and ("bot" if "bot" in seat else seat["name"]) for seat in view["seats"]]


def playing(view):
    return view["status"] == "playing"


def test_the_lobby_shows_public_tables_their_seats_and_their_score_live(launch):
    server = launch()
    lobby = Socket(server, "/ws/lobby")
    server.table_of_four()
    sockets = server.table_of_four(public=True, preset="tournament")
    code = sockets[0].code
    score = play(sockets, until=lambda view: view["deal"] == 2)["score"]
    view = lobby.until(lambda view: view["tables"].get(code, {}).get("score") == score)
    assert view["order"] == [code]
    row = view["tables"][code]
    assert (names(row), row["preset"], row["joinable"]) == (
        ["Ann", "Bob", "Cy", "Di"],
        "tournament",
        False,
    )
    for each in sockets:
        each.do("leave")
    lobby.until(lambda view: not view["order"])


def test_the_list_of_tables_is_paged_and_those_that_need_players_come_first(launch, database_url):
    server = launch(database_url)
    ann = server.guest()
    waiting = [ann.make_table(public=True) for _ in range(52)]
    in_play = ann.make_table(public=True, bots="casual")
    first = server.http.get("/api/tables").json()
    second = server.http.get("/api/tables", params={"cursor": first["next"]}).json()
    assert [table["code"] for table in first["tables"] + second["tables"]] == [
        *waiting[::-1],
        in_play,
    ]
    assert second["next"] is None


def test_four_seekers_share_a_table_that_starts_by_itself_with_a_timer(launch):
    server = launch()
    people = [server.guest(name) for name in ("Ann", "Bob", "Cy", "Di")]
    assert server.guest().seek(preset="tournament") != people[0].seek()
    [code] = {person.seek() for person in people}
    view = people[3].connect(code).view
    assert (view["status"], view["preset"], view["timer"]) == ("playing", "standard", 30)
    assert sorted(names(view)) == ["Ann", "Bob", "Cy", "Di"]
    assert server.guest().seek() != code


def test_two_hundred_seekers_at_one_instant_fill_fifty_tables(launch, database_url):
    servers = [launch(database_url), launch(database_url)]
    people = [servers[n % 2].guest(f"Seeker {n}") for n in range(200)]
    with ThreadPoolExecutor(200) as crowd:
        codes = list(crowd.map(lambda person: person.seek(), people))
    assert sorted(Counter(codes).values()) == [4] * 50
    tables = servers[0].http.get("/api/tables").json()["tables"]
    assert {table["status"] for table in tables} == {"playing"}
    seated = {(table["code"], seat["id"]) for table in tables for seat in table["seats"]}
    assert seated == {(code, person.id) for code, person in zip(codes, people, strict=True)}


def test_a_double_tap_on_quick_match_takes_one_seat(launch):
    server = launch()
    ann = server.guest()
    with ThreadPoolExecutor(4) as taps:
        [code] = set(taps.map(lambda _: ann.seek(), range(4)))
    assert names(ann.connect(code).view) == ["Ann", None, None, None]


def test_bots_fill_in_after_twenty_seconds_and_a_later_seeker_replaces_one(launch, clock):
    server = launch()
    ann = server.guest()
    ann = ann.connect(ann.seek())
    assert ann.sync()["status"] == "waiting"
    clock(server, QUICK_WAIT)
    assert names(ann.until(playing)) == ["Ann", "bot", "bot", "bot"]
    bob = server.guest("Bob")
    assert bob.seek() == ann.code
    assert "next_seat" in bob.connect(ann.code).view


def test_any_seeker_can_start_with_bots_in_one_tap_but_nobody_can_change_the_rules(launch):
    server = launch()
    ann, bob = (person.connect(person.seek()) for person in (server.guest(), server.guest("Bob")))
    assert ann.refusal("configure", preset="british").code == "forbidden"
    assert ann.refusal("remove", seat=bob.view["seat"]).code == "forbidden"
    assert playing(bob.do("start", bots="expert"))


def test_someone_who_waits_for_people_is_never_started_with_bots(launch, clock):
    server = launch()
    ann = server.guest()
    patient = ann.connect(ann.seek(wait=True))
    clock(server, 10 * QUICK_WAIT)
    assert "deadline" not in patient.sync()
    bob = server.guest("Bob")
    assert bob.seek() == patient.code
    bob.connect(patient.code)
    clock(server, QUICK_WAIT)
    view = patient.until(playing)
    assert (view["requeue"], view["hand"], "Ann" in names(view)) == (True, [], False)
    assert ann.seek(wait=True) != patient.code


def test_a_seeker_who_has_gone_does_not_hold_up_a_start_with_bots(launch, clock):
    server = launch()
    server.guest("Gone").seek()
    ann = server.guest()
    ann = ann.connect(ann.seek())
    clock(server, QUICK_WAIT)
    assert sorted(names(ann.until(playing))) == ["Ann", "bot", "bot", "bot"]


def test_a_quick_rematch_leaves_out_whoever_has_gone(launch):
    server = launch()
    ann, bob = (person.connect(person.seek()) for person in (server.guest(), server.guest("Bob")))
    ann.do("start", bots="casual")
    ann.do("ask", what="concede")
    bob.do("answer", agree=True)
    bob.close()
    ann.until(lambda view: view["seats"][2].get("away"))
    assert names(ann.do("start", bots="casual")) == ["Ann", "bot", "bot", "bot"]


def test_partners_are_seated_opposite_each_other(launch):
    server = launch()
    code = server.guest("Cy").seek()
    ann = server.guest()
    home = ann.connect(ann.make_table())
    assert ann.post("/api/quickmatch", json={"table": home.code}).status_code == 403
    bob = server.guest("Bob").connect(home.code)
    bob.do("sit", seat=1)
    assert bob.person.post("/api/quickmatch", json={"table": home.code}).status_code == 403
    assert ann.seek(table=home.code) == bob.sync()["follow"] == code
    assert server.guest("Di").seek() == code
    assert names(ann.connect(code).view) == ["Cy", "Ann", "Di", "Bob"]


def test_a_block_keeps_two_people_apart_whoever_comes_first(launch):
    server = launch()
    ann, bob = server.guest(), server.guest("Bob")
    ann.put(f"/api/players/{bob.id}/relation", json={"kind": "block"})
    code = ann.seek()
    assert bob.seek() != code
    assert bob.connect(code).refusal("sit", seat=1).code == "forbidden"
    assert bob.seek(preset="tournament") != ann.seek(preset="tournament")
