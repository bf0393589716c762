"""Coming and going, hosting, asking the others, and manners."""

import json
import re
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.browser.staging import ANY_MOVE, make, offer, press, seated, stage, wired
from tests.client import play


def test_a_player_goes_offline_in_mid_trick_and_returns_to_the_same_card(server, visit):
    sockets = stage(server)
    make(sockets, "order", None, None)
    page = seated(visit, sockets[2])
    expect(page.locator(".board .slot")).to_have_count(1)

    page.context.set_offline(True)
    expect(page.locator("#notices")).to_contain_text("Reconnecting")
    make(sockets, None)
    page.context.set_offline(False)

    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator(".board .slot")).to_have_count(2)
    page.locator(ANY_MOVE).first.click()
    assert sockets[0].until(lambda view: len(view["played"]) == 3)["last_move"]["seat"] == 2
    page.problems[:] = [problem for problem in page.problems if "DISCONNECTED" not in problem]


def test_a_phone_locked_in_the_waiting_room_wakes_into_the_game(server, visit):
    sockets = server.table_of_four(start=False)
    page, wire = wired(visit, sockets[1], size=(360, 640))
    expect(page.get_by_text("Ann will start the game.")).to_be_visible()
    page.evaluate("window.samePage = true")
    wire.go_silent()
    sockets[0].do("start")

    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    expect(page.locator(".hand button")).to_have_count(5)
    assert page.evaluate("window.samePage")
    assert wire.connections == 2


def test_a_page_of_an_older_release_reloads_itself(server, visit):
    socket = stage(server)[0]
    page, wire = wired(visit, socket)
    expect(offer(page, "pass")).to_be_visible()
    with page.expect_event("load"):
        wire.page_end.send(json.dumps(socket.messages[0] | {"release": "newer"}))


def test_a_locked_table_says_so_and_is_not_tried_again(server, visit, axe):
    sockets = stage(server, locked=True)
    page = visit(None)
    attempts = []
    page.on("websocket", lambda socket: attempts.append(socket.url))
    page.goto(f"/t/{sockets[0].code}")
    expect(page.locator("#notices")).to_contain_text("locked")
    page.evaluate("dispatchEvent(new Event('online'))")
    axe(page)
    assert len(attempts) == 1


def test_a_host_on_a_plain_http_lan_arranges_the_table(server, visit, axe):
    lan = SimpleNamespace(url=f"http://lan.test:{server.port}")
    host = server.guest("Guest")
    socket = host.connect(host.make_table())
    server.guest("Bob").connect(socket.code).do("sit", seat=1)
    page = seated(visit, socket, site=lan)
    assert page.evaluate("[navigator.clipboard, navigator.wakeLock, navigator.share]") == [None] * 3
    axe(page)
    press(page, "Copy")
    expect(page.get_by_role("alert")).to_have_text("The link is copied.")

    press(page, "Choose your name")
    page.get_by_role("textbox", name="Name").fill("<b>Ann</b>")
    press(page, "Save")
    expect(page.get_by_role("group", name="Seat 1")).to_contain_text("<b>Ann</b>")
    press(page, "Bob")
    expect(page.get_by_role("button", name="Mute")).to_be_visible()
    axe(page)
    press(page, "Move to the top seat")
    expect(page.get_by_role("group", name="Seat 3")).to_contain_text("BobPartner")
    page.get_by_role("radio", name="Club").check()
    press(page.get_by_role("group", name="Seat 2"), "Add a bot")
    expect(page.get_by_role("group", name="Seat 2")).to_contain_text("Club bot")
    press(page, "Bob")
    press(page, "Remove from the seat")

    press(page, "Table settings")
    page.get_by_label("Table's name").fill("Fridays")
    page.get_by_label("Seconds for a turn").fill("90")
    page.get_by_label("Lock the table").check()
    axe(page)
    press(page, "Done")
    press(page, "Start with 2 bots")

    expect(page.locator(".clock")).to_have_text(re.compile(r"\d+"))
    view = socket.sync()
    assert (view["name"], view["timer"], view["locked"]) == ("Fridays", 90, True)
    assert [seat.get("bot") for seat in view["seats"]] == [None, "club", "club", "club"]
    press(page, "Menu")
    expect(page.locator("#seed-hash")).to_have_text(view["seed_hash"])
    axe(page)
    press(page, "Look and sound")
    page.get_by_role("radio", name="Dark").check()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    axe(page)


def test_an_undo_and_calling_off_need_the_others(server, visit, axe):
    sockets = stage(server)
    ann, bob = (seated(visit, socket) for socket in sockets[:2])
    offer(ann, "pass").click()
    expect(offer(bob, "pass")).to_be_visible()
    press(ann, "Undo")
    expect(bob.locator("#notices")).to_contain_text("Ann asks to take back a move.")
    axe(bob)
    for socket in sockets[2:]:
        socket.do("answer", agree=True)
    press(bob, "Agree")
    expect(offer(ann, "pass")).to_be_visible()
    expect(bob.get_by_role("log", name="The play so far")).to_contain_text("taken back")

    for name in ("Menu", "Call it off", "Call it off"):
        press(ann, name)
    press(bob, "Refuse")
    expect(ann.locator("#notices")).to_be_empty()
    for name in ("Menu", "Concede", "Concede"):
        press(ann, name)
    sockets[2].until(lambda view: view.get("request", {}).get("what") == "concede")
    sockets[2].do("answer", agree=True)
    expect(bob.get_by_role("heading", name="You win!")).to_be_focused()
    press(bob, "Seats and rules")
    expect(bob.get_by_role("group", name="Seat 2")).to_contain_text("Won 1 of 1")
    expect(bob.locator(".chair.south")).to_contain_text("Bob")
    expect(bob.locator(".chair.west")).to_contain_text("Cy")


def test_a_bot_stands_in_until_the_absent_player_claims_the_seat(server, visit, axe):
    sockets = stage(server)
    bob = seated(visit, sockets[1])
    sockets[0].close()
    expect(bob.locator(".seat.east")).to_contain_text("Away")
    press(bob, "Ask a bot to stand in")
    expect(bob.locator(".seat.east")).to_contain_text("Bot standing in")

    returned = visit(f"/t/{sockets[1].code}", size=(360, 640))
    expect(returned.locator(".hand [data-face=back]")).to_have_count(5)
    axe(returned)
    press(returned, "I am Ann")
    returned.get_by_role("textbox", name="Your name").fill("Annie")
    axe(returned)
    press(returned, "Ask for my seat")
    press(bob, "Agree")
    for socket in sockets[2:]:
        socket.do("answer", agree=True)
    expect(returned.locator(".hand button")).to_have_count(5)


def test_a_latecomer_takes_a_bots_seat_at_the_next_deal_and_may_leave(server, visit):
    code = server.game_with_bots(public=True).code
    page = visit(f"/t/{code}", server.guest("Bob"))
    press(page, "Play for Cedar Bot")
    expect(page.locator("#notices")).to_have_text("You take over from Cedar Bot at the next deal.")
    expect(page.locator(".hand button")).to_have_count(0)
    for name in ("Menu", "Leave my seat", "Leave"):
        press(page, name)
    expect(page).to_have_url("/")


def test_a_pair_finds_opponents_together_and_starts_with_bots(launch, visit, axe):
    site = launch()
    ann, bob = site.guest("Ann"), site.guest("Bob")
    code = ann.make_table()
    bob.connect(code).do("sit", seat=2)
    host, partner = (visit(f"/t/{code}", person, site=site) for person in (ann, bob))
    expect(partner.get_by_text("Ann will start the game.")).to_be_visible()
    press(host, "Find opponents together")
    expect(partner.locator("#countdown")).to_contain_text("Bots fill the empty seats in")
    press(partner, "Start with bots now")
    expect(host.locator(".seat.north")).to_contain_text("Bob")

    partner.goto(f"/t/{code}")
    expect(partner.get_by_role("link", name="Go there")).to_be_visible()
    axe(partner)


def test_a_seeker_who_waits_for_people_is_sent_to_another_table(launch, visit):
    site = launch()
    patient, hasty = site.guest("Ann"), site.guest("Bob")
    code = patient.seek(wait=True)
    page = visit(f"/t/{code}", patient, site=site)
    expect(page.get_by_text("Looking for 3 more players")).to_be_visible()
    hasty.connect(hasty.seek()).do("start", bots="casual")
    expect(page).not_to_have_url(f"/t/{code}")
    expect(page.get_by_text("Looking for 3 more players")).to_be_visible()


def test_chat_stays_text_and_a_speaker_can_be_reported_muted_and_blocked(server, visit, axe):
    ann, bob, *_ = stage(server)
    page = seated(visit, ann, size=(360, 640))
    bob.do("chat", text="<img src=x> hi")
    expect(page.locator("#overheard")).to_have_text("Bob <img src=x> hi")
    press(page, "Chat, 1 unread")
    press(page, "Good luck!")
    page.get_by_role("textbox", name="Message").fill("x" * 301)
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("300 characters")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("x" * 301)
    expect(page.locator("#chat-lines p")).to_have_text(["Bob <img src=x> hi", "Ann Good luck!"])
    axe(page)

    press(page.locator("#chat-lines"), "Bob")
    press(page, "Report")
    page.get_by_label("What happened?").fill("Rude")
    press(page, "Send report")
    expect(page.get_by_role("alert")).to_contain_text("Your report was sent")
    press(page.locator("#chat-lines"), "Bob")
    press(page, "Mute")
    expect(page.locator("#chat-lines p")).to_have_text(["Ann Good luck!"])
    assert [each["kind"] for each in ann.person.get("/api/me").json()["relations"]] == ["mute"]

    press(page.locator("#chat"), "Close")
    for name, kinds in (("Block", ["block"]), ("Unblock", [])):
        press(page, "Bob")
        with page.expect_response("**/relation"):
            press(page, name)
        assert [each["kind"] for each in ann.person.get("/api/me").json()["relations"]] == kinds


def test_a_turn_chimes_the_screen_stays_awake_and_the_link_is_shared(server, visit):
    sockets = stage(server, dealer=2, rules={"deals": 1})
    page = visit(None, sockets[0].person)
    page.add_init_script("""
        Object.assign(window, {tones: 0, awake: 0});
        const {start} = OscillatorNode.prototype;
        OscillatorNode.prototype.start = function (at) { tones++; start.call(this, at) };
        window.AudioContext = class extends AudioContext {
            #watch = this.onstatechange = () => document.body.dataset.audio = this.state;
        };
        navigator.wakeLock.request = async () => (awake++, {release: () => awake--});
        navigator.share = async ({url}) => { window.shared = url };
    """)
    page.goto(f"/t/{sockets[0].code}")
    for name in ("Menu", "Invite", "Share the link", "Close"):
        press(page, name)
    expect(page.locator("body")).to_have_attribute("data-audio", "running")
    assert page.evaluate("[shared, awake, tones]") == [page.url, 1, 0]

    make(sockets, "pass")
    expect(page).to_have_title(re.compile("^Your turn!"))
    assert page.evaluate("tones") == 2  # One chime.
    play(sockets)
    expect(page.locator("#ending")).to_be_visible()
    assert page.evaluate("awake") == 0


def test_a_rated_game_has_phrases_only_and_a_pause_is_explained(server, visit):
    socket = stage(server)[0]
    page, wire = wired(visit, socket)
    press(page, "Chat")
    expect(offer(page, "pass")).to_be_visible()
    wire.page_end.send(json.dumps({"type": "patch", "patch": {"rated": True, "paused": True}}))
    expect(page.locator("#notices")).to_contain_text("Play resumes by itself")
    expect(page.get_by_role("textbox", name="Message")).to_be_hidden()
    expect(page.get_by_role("button", name="Nice one!")).to_be_visible()


def test_a_practice_deal_ends_with_a_way_back_and_no_replay(server, visit):
    person = server.guest()
    game = play([server.game_with_bots(person, rules={"deals": 1})])["game_id"]
    again = person.post(f"/api/games/{game}/practice", json={"deal": 0, "index": 0})
    socket = person.connect(again.raise_for_status().json()["code"])
    page = seated(visit, socket)
    play([socket])
    expect(page.locator("#ending").get_by_role("link")).to_have_text(["Go back"])
