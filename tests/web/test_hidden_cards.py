"""Nothing that leaves the server depends on a card that its reader can't see."""

import json
import re
import secrets

import pytest

from app.rules.moves import parse_move
from app.tables import playing
from tests.client import play, to_move
from tests.notation import rules, stacked

CARD = re.compile(r'[" ]([789TJQKA][cdhs]|B)(?=[" ])')
VOLATILE = re.compile(r'"(code|game_id|seed_hash|next_seed_hash|now|deadline)": [^,}]+')


def cards_in(value):
    return set(CARD.findall(json.dumps(value)))


def test_swapping_cards_that_a_seat_cannot_see_changes_nothing_that_it_is_sent(server, monkeypatch):
    people = [server.guest(name) for name in ("Ann", "Bob", "Cy", "Di")]
    monkeypatch.setattr(playing, "first_dealer", lambda _seed: 3)
    server.run(server.site.bots.ready())

    def transcript(bobs_card, discard, kitty):
        deck = stacked(
            rules().pack, f"Ah Kh 9c Tc Qc / Qh {bobs_card} / Th / {discard}", "9h", kitty
        )
        monkeypatch.setattr(playing, "shuffle", lambda *_: deck)
        ann, *_ = sockets = server.table_of_four(people=people, start=False, hints=True)
        watcher = server.watch(ann.code)
        ann.messages.clear()
        ann.do("start")
        for move in ("order", f"discard {discard}", "play Ah", "play Qh", "play Th", "play 9h"):
            to_move(sockets).move(move)
        ann.sync()
        for card in ("As", "Ks", "Js"):
            ann.refusal("move", step=6, move=f"play {card}")
        ann.do("hint")
        watcher.sync()
        sent = [[m for m in each.messages if m["type"] != "pong"] for each in (ann, watcher)]
        sent.append(ann.person.connect(ann.code).messages)
        page = ann.person.get(f"/t/{ann.code}").text
        assert any(message["type"] == "hint" for message in sent[0])
        return VOLATILE.sub("", json.dumps(sent)), re.sub(
            "(?:</span><span>)?".join(ann.code), "", page
        )

    assert transcript("As", "Ks", "Js") == transcript("Js", "As", "Ks")


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "standard"},
        {"preset": "british", "rules": {"partners_best": True}},
        {"rules": {"farmers_hand": "go_under", "partners_best": True}},
    ],
    ids=["standard", "british", "going under"],
)
def test_every_card_on_the_wire_is_yours_or_face_up(server, options):
    sockets = server.table_of_four(**options)
    sockets.append(server.watch(sockets[0].code))
    face_up = set()
    while sockets[0].view["status"] == "playing":
        view = sockets[0].view
        face_up = face_up if "last_move" in view and view["phase"] == "play" else set()
        for each in sockets:
            seen = {k: v for k, v in each.view.items() if k not in ("last_deal", "last_move")}
            assert cards_in(seen) <= {*each.view["hand"], view["upcard"], *face_up}
        view = play(sockets, until=lambda v, step=view["step"]: v["step"] > step, seed=view["step"])
        said = view["last_move"]["move"]
        assert said.startswith("play") or not cards_in(said)
        if said.startswith("play"):
            face_up.update(parse_move(said).cards)
    assert sockets[-1].view["hand"] == []


def test_a_spectator_finds_no_card_and_no_seed_in_the_page_the_lobby_or_the_socket(
    server, monkeypatch
):
    drawn, token_hex = [], secrets.token_hex
    monkeypatch.setattr(secrets, "token_hex", lambda n: drawn.append(token_hex(n)) or drawn[-1])
    ann, *_ = server.table_of_four(public=True)
    watcher = server.watch(ann.code)
    pages = [server.http.get(path).text for path in (f"/t/{ann.code}", "/api/tables")]
    assert cards_in(watcher.messages) == {ann.view["upcard"]}
    assert not cards_in(json.loads(pages[1])) and 'data-face="9' not in pages[0]
    seeds = [secret for secret in drawn if len(secret) == 64]
    assert seeds
    assert not any(seed in json.dumps([pages, watcher.messages, ann.messages]) for seed in seeds)


def test_a_player_who_leaves_one_seat_cannot_take_another_in_that_game(server):
    _, bob, cy, _ = server.table_of_four()
    cy.do("leave")
    assert bob.refusal("sit", seat=2).code == "forbidden"
    assert bob.do("leave")["hand"] == []
    assert bob.refusal("sit", seat=2).code == "forbidden"
    assert bob.do("sit", seat=1)["seat"] == 1


def test_a_running_game_has_no_record_export_or_review(server):
    ann, *_ = server.table_of_four()
    for tail in ("", "/egn", "/review"):
        assert ann.person.get(f"/api/games/{ann.view['game_id']}{tail}").status_code == 404


def test_taking_a_bots_seat_at_a_public_table_shows_no_card_until_the_next_deal(server):
    ann = server.game_with_bots(public=True, preset="tournament")
    ann.until(lambda view: view["legal"])
    peeker = server.guest("Ann again").connect(ann.code)
    deal = peeker.do("sit", seat=1)["deal"]
    assert (peeker.view["next_seat"], peeker.view["seats"][1]["next"]) == (1, "Ann again")
    assert peeker.person.connect(ann.code).view["hand"] == []
    play([ann], until=lambda view: view["deal"] > deal)
    while peeker.view["deal"] == deal:
        assert (peeker.view["hand"], peeker.view.get("seat")) == ([], None)
        peeker.receive()
    assert (peeker.view["seat"], len(peeker.view["hand"])) == (1, 5)
