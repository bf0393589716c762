"""Undoing, conceding, calling off, and hints."""

from tests.client import play, to_move


def others(sockets, one):
    return [each for each in sockets if each is not one]


def cards_of(view):
    return {key: view.get(key) for key in ("hand", "legal", "turn", "phase", "trump", "played")}


def test_an_undo_needs_everyone_and_puts_every_card_back(server):
    sockets = server.table_of_four()
    mover = to_move(sockets)
    before = [cards_of(each.view) for each in sockets]
    mover.move("order")
    to_move(sockets).move()
    mover.do("ask", what="undo")
    for each in others(sockets, mover):
        assert mover.sync()["step"] == 2
        each.do("answer", agree=True)
    assert [cards_of(each.sync()) for each in sockets] == before
    assert mover.view["step"] == 3
    view = play(sockets)
    record = mover.person.get(f"/api/games/{view['game_id']}").json()
    assert sum(len(deal["moves"]) for deal in record["deals"]) == view["step"] - 3


def test_an_undo_lapses_on_a_no_or_on_the_next_move(server):
    sockets = server.table_of_four()
    mover = to_move(sockets)
    mover.move("pass")
    assert mover.do("ask", what="undo")["request"]["what"] == "undo"
    others(sockets, mover)[0].do("answer", agree=False)
    assert "request" not in mover.sync()
    mover.do("ask", what="undo")
    to_move(sockets).move("pass")
    assert "request" not in mover.sync()
    assert mover.view["step"] == 2


def test_against_bots_an_undo_is_at_once_and_takes_back_their_replies(server):
    ann = server.game_with_bots()
    ann.until(lambda view: view["legal"])
    while not (ann.view["phase"] == "play" and len(ann.view["hand"]) > 2):
        ann.move()
        ann.until(lambda view: view["legal"])
    before = cards_of(ann.view)
    ann.move()
    ann.until(lambda view: view["legal"])
    assert cards_of(ann.do("ask", what="undo")) == before


def test_an_undo_never_crosses_the_end_of_a_deal_and_never_happens_in_public(server):
    sockets = server.table_of_four()
    play(sockets, until=lambda view: view["deal"] == 2)
    assert {each.refusal("ask", what="undo").code for each in sockets} == {"forbidden"}
    mover = to_move(server.table_of_four(public=True))
    mover.move()
    assert mover.refusal("ask", what="undo").code == "forbidden"
    assert mover.refusal("ask", what="call_off").code == "forbidden"


def test_conceding_needs_the_partner_alone(server):
    ann, bob, cy, _ = server.table_of_four(public=True)
    ann.do("ask", what="concede")
    assert bob.refusal("answer", agree=True).code == "forbidden"
    view = cy.do("answer", agree=True)
    assert (view["status"], view["ending"], view["winner"], view["legal"]) == (
        "finished",
        "conceded",
        1,
        [],
    )
    assert ann.refusal("move", step=0, move="pass").code == "not_your_turn"


def test_a_game_that_is_called_off_keeps_its_deals_and_has_no_winner(server):
    ann, *rest = sockets = server.table_of_four(preset="tournament")
    score = play(sockets, until=lambda view: view["deal"] == 3)["score"]
    ann.do("ask", what="call_off")
    for each in rest:
        each.do("answer", agree=True)
    view = ann.sync()
    assert (view["ending"], len(view["sheet"]), view.get("winner")) == ("called_off", 2, None)
    assert "games" not in view["seats"][0]
    assert ann.person.get("/api/games").json()["games"][0]["score"] == score


def test_a_hint_is_a_legal_move_with_a_reason_and_the_record_notes_it(server):
    server.run(server.site.bots.ready())
    ann = server.game_with_bots()
    ann.until(lambda view: view["legal"])
    ann.send("hint")
    hint = ann.next("hint")
    assert hint["move"] in ann.view["legal"]
    assert hint["reason"]
    play([ann])
    record = ann.person.get(f"/api/games/{ann.view['game_id']}").json()
    by = [move["by"] for deal in record["deals"] for move in deal["moves"] if move["seat"] == 0]
    assert (by[0], set(by[1:])) == ("hint", {"person"})


def test_among_people_hints_need_the_hosts_leave_and_in_public_there_are_none(server):
    server.run(server.site.bots.ready())
    sockets = server.table_of_four()
    mover = to_move(sockets)
    assert mover.refusal("hint").code == "forbidden"
    sockets[0].do("configure", hints=True)
    assert others(sockets, mover)[0].refusal("hint").code == "not_your_turn"
    mover.send("hint")
    assert mover.next("hint")["step"] == 0
    alone = server.game_with_bots(public=True, hints=True)
    alone.until(lambda view: view["legal"])
    assert alone.refusal("hint").code == "forbidden"
