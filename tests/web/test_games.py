"""History, records, replays, files and profiles, over HTTP."""

import csv
import io
import json
import re
import zipfile

import pytest

from app.records.egn.read import MAX_BYTES, read_file
from app.records.egn.write import write_file
from app.records.record import final_deals
from app.rules.shuffle import seed_hash
from tests.client import merge, play
from tests.notation import rules
from tests.records.played import NAMES, four_guests, played, put_on_record

SHORT = rules(deals=1, stick_the_dealer=True)


def listed(person, path="/api/games", **query):
    return [
        game["id"] for game in person.get(path, params=query).raise_for_status().json()["games"]
    ]


def views_of(replay):
    view = replay["snapshot"]
    return [view := merge(view, frame["patch"]) for frame in replay["frames"]]


def without_hands(record):
    """A file as people record one: only what was said and played."""
    document = json.loads(write_file(record, NAMES))
    for deal in document["deals"]:
        del deal["initialState"]["playerCards"]
        deal["phases"][0].pop("discard", None)
    return json.dumps(document)


def rows_of(response):
    return list(
        csv.DictReader(io.StringIO(response.raise_for_status().content.decode("utf-8-sig")))
    )


def test_a_game_is_on_record_once_over_and_its_replay_is_what_the_table_showed(server):
    sockets = server.table_of_four(rules={"deals": 2})
    ann, promised = sockets[0].person, sockets[0].view["seed_hash"]
    path = f"/api/games/{sockets[0].view['game_id']}"
    for part in ("", "/egn", "/replay", "/review"):
        assert ann.get(path + part).status_code == 404
    assert ann.post(f"{path}/practice", json={"deal": 0, "index": 0}).status_code == 404

    live = {}

    def watch(view):
        live[view["step"]] = view
        return view["status"] == "finished"

    end = play(sockets, until=watch)
    record = ann.get(path).json()
    assert (record["score"], record["table"]) == (end["score"], end["code"])
    assert record["seed_hash"] == seed_hash(record["seed"]) == promised
    assert listed(ann) == [record["id"]]

    # A live table skips the end of each deal but the last, as the same move deals the next.
    *views, last = views_of(ann.get(f"{path}/replay").json())
    replayed = [*(view for view in views if view["phase"] != "over"), last]
    for shown, view in zip(live.values(), replayed, strict=True):
        assert view is last or view["hands"][0] == shown["hand"]
        for field in ("deal", "score", "turn", "phase", "said", "played", "won", "trump", "upcard"):
            assert view.get(field) == shown.get(field)


def test_a_private_game_opens_by_its_link_but_is_never_listed_and_hides_its_table(server):
    (ann, *_), ids = four_guests(server)
    private = put_on_record(server, played(0, ids, house=SHORT, table="BCDFGH"))
    public = put_on_record(server, played(1, ids, house=SHORT, table="JKMNPQ", public=True))
    assert listed(ann, f"/api/players/{ann.id}/games") == [public, private]
    assert "BCDFGH" in ann.get(f"/games/{private}").text

    for stranger in (server.guest(), server.http):
        assert listed(stranger, f"/api/players/{ann.id}/games") == [public]
        assert listed(stranger, f"/api/players/{ann.id}/games", table="BCDFGH") == [public]
        about_ann = (f"/api/players/{ann.id}/{end}" for end in ("games", "statistics.csv"))
        for path in (f"/players/{ann.id}", *about_ann):
            text = stranger.get(path).raise_for_status().text
            assert private not in text
            assert "JKMNPQ" not in text
        for path in ("/games/{}", "/api/games/{}", "/api/games/{}/replay", "/api/games/{}/egn"):
            assert "BCDFGH" not in stranger.get(path.format(private)).raise_for_status().text


def test_the_history_is_paged_and_filtered(server):
    (ann, bob, cy, di), ids = four_guests(server)
    swapped = (ann.id, cy.id, bob.id, None)
    records = [
        played(n, swapped if n % 2 else ids, house=SHORT, table="BCDFG" + "HJ"[n > 3])
        for n in range(6)
    ]
    games = [put_on_record(server, record) for record in records][::-1]
    first = ann.get("/api/games?limit=4").json()
    rest = ann.get("/api/games", params={"cursor": first["next"]}).json()
    assert [game["id"] for game in first["games"] + rest["games"]] == games
    assert rest["next"] is None

    assert listed(ann, partner=bob.id) == listed(ann, opponent="bot") == games[::2]
    assert listed(ann, opponent=di.id, result="", since="") == games[1::2]
    assert listed(ann, result=" Lost") == [r.id for r in reversed(records) if r.winner == 1]
    assert listed(ann, table="bcd-fgj") == games[:2]
    assert listed(ann, since="2026-03-02", until="2026-03-03") == games[3:5]
    # Noon in London is the next day in Auckland.
    assert listed(ann, since="2026-03-02", until="2026-03-03", utc_offset=780) == games[4:]
    for bad in ("cursor=x", "partner=%00", "table=B", "since=3/1/26", "result=x", "limit=0"):
        refused = ann.get(f"/api/games?{bad}")
        assert refused.status_code == 422
        assert bad.partition("=")[0] in refused.json()["detail"]


def test_an_import_is_private_counts_nowhere_and_can_be_deleted(server):
    ann, record = server.guest(), played(2)
    before = ann.get(f"/api/players/{ann.id}/statistics").json()
    made = ann.post("/api/games/import", content=write_file(record, NAMES))
    [game] = made.json()["games"]
    assert (made.status_code, game["score"], game["warnings"]) == (201, list(record.score), [])
    assert listed(ann, result="imported") == [game["id"]]
    assert ann.get(f"/api/players/{ann.id}/statistics").json() == before

    path = f"/api/games/{game['id']}"
    for stranger in (server.guest(), server.http):
        for each in (
            f"/games/{game['id']}",
            path,
            f"{path}/egn",
            f"{path}/replay",
            f"{path}/review",
        ):
            assert stranger.get(each).status_code == 404
    assert server.guest().delete(path).status_code == 404
    assert ann.delete(path).status_code == 204
    assert (ann.get(path).status_code, listed(ann)) == (404, [])
    assert (
        ann.delete(
            f"/api/games/{put_on_record(server, played(0, [ann.id, None, None, None], moves=1))}"
        ).status_code
        == 403
    )


def test_a_bad_file_is_refused_and_leaves_nothing(server):
    ann = server.guest()
    assert server.http.post("/api/games/import", content=b"{}").status_code == 401
    assert ann.post("/api/games/import", content=b" " * (MAX_BYTES + 1)).status_code == 413
    refused = ann.post("/api/games/import", content=b"\x01\x02")
    assert (refused.status_code, "egn-convert" in refused.json()["detail"]) == (422, True)
    assert listed(ann) == []


@pytest.mark.parametrize("moves", [None, 44])
def test_nothing_shows_a_card_that_an_import_made_up(server, moves):
    ann, record = server.guest(), played(4, house=rules(deals=8), moves=moves)
    [game] = ann.post("/api/games/import", content=without_hands(record)).json()["games"]
    path = f"/api/games/{game['id']}"
    replay, shown = ann.get(f"{path}/replay").json(), ann.get(path).json()
    assert ann.get(f"/games/{game['id']}").status_code == 200

    deals = final_deals(record)
    named = [{d.upcard, *(m.cards[0] for _, m in d.moves if m.verb == "play")} for d in deals]
    unnamed = [set(record.rules.pack) - cards for cards in named]
    for frame, view in zip(replay["frames"], views_of(replay), strict=True):
        text = json.dumps([frame["made"], view])
        assert not [card for card in unnamed[frame["deal"]] if re.search(rf'\b{card}"', text)]
    for deal, cards in zip(shown["deals"], unnamed, strict=True):
        assert not [card for card in cards if f'{card}"' in json.dumps(deal)]
    assert moves or "discard Xx" in json.dumps(shown)
    assert any("Xx" in hand for view in views_of(replay) for hand in view["hands"])


def test_all_my_games_export_as_files_and_as_rows_that_are_safe_in_a_spreadsheet(server):
    ann, sly = server.guest("Añn"), server.guest('=1+1,"x"')
    records = [played(n, (None, ann.id, None, sly.id), house=SHORT) for n in range(30)]
    for record in records:
        put_on_record(server, record)

    with zipfile.ZipFile(io.BytesIO(ann.get("/api/games/export").content)) as archive:
        files = [read_file(archive.read(name))[0] for name in sorted(archive.namelist())]
    assert [(f.score, f.deals[0].deck[20]) for f in files] == [
        (r.score, r.deals[0].deck[20]) for r in records
    ]
    assert [seat.name for seat in files[0].seats][1::2] == ["Añn", '=1+1,"x"']

    rows = rows_of(ann.get("/api/games/export?format=csv&result=won"))
    assert [row["game"] for row in rows] == [r.id for r in reversed(records) if r.winner == 1]
    assert {(row["player"], row["partner"], row["them"]) for row in rows} == {
        ("Añn", '\'=1+1,"x"', "0")
    }
    figures = rows_of(ann.get(f"/api/players/{ann.id}/statistics.csv"))
    values = {(row["games with"], row["about"], row["statistic"]): row["value"] for row in figures}
    assert (
        values["bots", "all", "games"] == values["bots", '\'=1+1,"x"', "games as partner"] == "30"
    )
    assert values["people", "all", "games"] == "0"


def test_any_decision_can_be_tried_again_and_counts_nowhere(server):
    eve, record = server.guest(), played(1, [None] * 4, house=SHORT)
    path = f"/api/games/{put_on_record(server, record)}"
    index = len(record.deals[0].moves) - 6
    wanted = views_of(eve.get(f"{path}/replay").json())[index]
    socket = eve.connect(
        eve.post(f"{path}/practice", json={"deal": 0, "index": index}).json()["code"]
    )
    assert socket.view["seat"] == socket.view["turn"] == wanted["turn"]
    assert socket.view["hand"] == wanted["hands"][wanted["turn"]]
    assert socket.view["played"] == wanted["played"]
    play([socket])
    assert listed(eve) == []
    assert eve.post(f"{path}/practice", json={"deal": 0, "index": index + 6}).status_code == 422


def test_what_does_not_exist_is_not_found(server):
    for path in ("/games/nothing", "/api/games/%00", "/players/nobody", "/api/players/%00/games"):
        assert server.http.get(path).status_code == 404
