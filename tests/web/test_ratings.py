"""Rated games, walking out, and the leaderboard."""

import pytest

from app.players import accounts
from app.players.ratings import PROVISIONAL_GAMES, WALK_OUT_WAIT
from app.tables.chores import GRACE
from tests.client import play


@pytest.fixture
def server(launch, database_url):
    return launch(database_url)


@pytest.fixture
def members(server):
    people = [server.guest(name) for name in ("Ann", "Bob", "Cy", "Di")]
    with server.database.writer.begin() as db:
        for person in people:
            accounts.register(db, person.id, person.name.lower(), "no password")
    return people


def under_way(server, members, **table):
    sockets = server.table_of_four(people=members, public=True, **table)
    play(sockets, until=lambda view: view["deal"] == 2)
    return sockets


def changes(members):
    """Whether each rating went up (1) or down (-1) from a newcomer's, or was never set (0)."""
    ratings = [person.get("/api/me").json()["rating"] or 1500 for person in members]
    return [(rating > 1500) - (rating < 1500) for rating in ratings]


def concede(*team):
    team[0].do("ask", what="concede")
    for partner in team[1:]:
        partner.do("answer", agree=True)


def test_only_a_public_game_of_four_account_holders_is_rated(server, members):
    assert server.table_of_four(people=members, public=True)[0].view["rated"]
    assert not server.table_of_four(people=members)[0].view["rated"]
    assert not server.table_of_four(people=[*members[:3], server.guest()], public=True)[0].view[
        "rated"
    ]


def test_winners_rise_and_losers_fall_and_both_are_provisional(server, members):
    sockets = under_way(server, members)
    winner = play(sockets)["winner"]
    assert changes(members) == [1 if seat % 2 == winner else -1 for seat in range(4)]
    sockets[0].until(lambda view: all(seat.get("provisional") for seat in view["seats"]))
    assert server.http.get("/api/leaderboard").json()["players"] == []


def test_the_leaderboard_lists_those_with_enough_games_best_first(server, members):
    sockets = server.table_of_four(people=members, public=True, start=False)
    for _ in range(PROVISIONAL_GAMES):
        sockets[0].do("start")
        concede(sockets[1], sockets[3])
    listed = server.http.get("/api/leaderboard").json()["players"]
    assert {player["name"] for player in listed[:2]} == {"Ann", "Cy"}
    assert [player["games"] for player in listed] == [PROVISIONAL_GAMES] * 4
    assert "Bob" in server.http.get("/leaderboard").text


def test_walking_out_is_a_loss_for_the_leaver_and_not_for_the_partner(server, members):
    ann, _, cy, _ = under_way(server, members)
    ann.do("leave")
    assert server.guest().connect(ann.code).refusal("sit", seat=0).code == "forbidden"
    concede(cy)
    assert changes(members) == [-1, 1, 0, 1]


def test_someone_who_is_gone_at_the_end_loses_even_if_their_team_wins(server, members, clock):
    ann, bob, _, di = under_way(server, members, timer=600)
    ann.close()
    bob.until(lambda view: view["seats"][0].get("away"))
    clock(server, GRACE)
    bob.until(lambda view: "stand_in" in view["seats"][0])
    concede(bob, di)
    assert changes(members) == [-1, -1, 1, -1]


def test_a_quick_match_that_a_seeker_never_came_to_is_not_rated_after_all(server, members, clock):
    [code] = {person.seek() for person in members}
    sockets = sorted((person.connect(code) for person in members[1:]), key=lambda s: s.view["seat"])
    assert sockets[0].view["rated"]
    clock(server, GRACE)
    sockets[0].until(lambda view: "stand_in" in view["seats"][0])
    concede(sockets[0], sockets[2])
    assert changes(members) == [0, 0, 0, 0]


def test_leaving_at_the_sight_of_the_first_hand_is_a_loss(server, members):
    ann, _, cy, _ = server.table_of_four(people=members, public=True)
    ann.do("leave")
    concede(cy)
    assert changes(members) == [-1, 1, 0, 1]


def test_a_second_walk_out_earns_a_wait_for_quick_match(server, members, clock):
    for status in (200, 429):
        ann, _, cy, _ = server.table_of_four(people=members, public=True)
        ann.do("leave")
        concede(cy)
        assert members[0].post("/api/quickmatch").status_code == status
    assert members[2].post("/api/quickmatch").status_code == 200
    clock(server, WALK_OUT_WAIT + 1)
    assert members[0].post("/api/quickmatch").status_code == 200


def test_chat_in_a_rated_game_is_the_phrases_only(server, members):
    ann, bob, *_ = server.table_of_four(people=members, public=True)
    assert ann.refusal("chat", text="Lead a spade").code == "forbidden"
    ann.do("chat", text="Good luck!")
    assert bob.next("chat")["lines"][0]["text"] == "Good luck!"
