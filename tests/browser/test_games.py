"""The pages of past games, used as a player would."""

import re

from playwright.sync_api import expect

from app.records.egn.write import write_file
from app.records.record import final_deals
from tests.client import play
from tests.notation import game_of, rules
from tests.records.played import NAMES, four_guests, played, put_on_record, record_of

PHONE = (360, 640)
SHORT = rules(deals=2, stick_the_dealer=True)


def faces(page, selector):
    return page.locator(f"{selector} .card").evaluate_all("all => all.map(c => c.dataset.face)")


def test_a_newcomer_replays_the_sample_game_on_a_phone(visit, axe):
    page = visit("/games", size=PHONE)
    axe(page)
    page.get_by_role("link", name="Watch a sample game").click()
    expect(page.get_by_text("Sample game, played by bots")).to_be_visible()
    expect(page.locator("#comment")).to_contain_text("dealt, and turned up")
    expect(page.locator("#forward")).to_be_in_viewport()
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#slider")).to_have_value("2")
    page.get_by_role("button", name="Pause").click()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    axe(page)


def test_every_position_has_a_link_and_a_seat_sees_only_its_own_cards(server, visit):
    (_, bob, *_), ids = four_guests(server)
    record = played(1, ids, house=SHORT)
    game, deal = put_on_record(server, record), final_deals(record)[1]
    page = visit(f"/games/{game}", bob)
    expect(page.locator("#where")).to_have_text("Deal 1 of 2")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#where")).to_have_text("Deal 2 of 2")
    assert faces(page, ".hand") == list(deal.dealt(1))
    assert faces(page, ".seat.north .holding") == list(deal.dealt(3))

    page.get_by_label("Whose cards to show").select_option(label="Cy's view")
    assert faces(page, ".hand") == list(deal.dealt(2))
    assert set(faces(page, ".holding")) == {"back"}
    page.locator("#slider").press("End")
    page.get_by_role("button", name="Previous move").click()
    expect(page).to_have_url(re.compile(f"#deal=2&move={len(deal.moves) - 1}&seat=2$"))

    shared = visit(page.url)
    expect(shared.locator("#where")).to_have_text("Deal 2 of 2")
    assert set(faces(shared, ".board > .middle")) == {
        card for _, card in deal.tricks[-1].plays[:-1]
    }
    shared.get_by_role("link", name="Replay deal 1").click()
    expect(shared.locator("#slider")).to_have_value("0")


def test_a_game_ends_one_tap_from_its_review_and_the_check_of_its_hash(server, visit):
    socket = server.game_with_bots(rules={"deals": 1})
    page = visit(f"/t/{socket.code}", socket.person, size=PHONE)
    expect(page.locator(".hand .card").first).to_be_visible()
    game = play([socket])["game_id"]
    page.get_by_role("link", name="Review the game").click()
    expect(page.locator(".report-card").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#promise")).to_contain_text("the same hash")
    page.evaluate("key => localStorage.setItem(key, '0'.repeat(64))", f"seed-hash:{game}")
    page.reload()
    expect(page.locator("#promise")).to_contain_text("NOT the hash")


def test_one_tap_reviews_a_game_and_its_worst_move_can_be_tried_again(server, visit, axe):
    (ann, *_), ids = four_guests(server)
    game = put_on_record(server, record_of(game_of("Jh Jd Ah Kh Qh", "9h", "pass," * 8), ids))
    page = visit(f"/games/{game}", ann, color_scheme="dark")
    page.get_by_role("link", name="Review this game").click()
    page.locator(".report-card", has_text="Ann").get_by_role("link", name="blunder").click()
    expect(page.locator("#comment")).to_contain_text("Ann passed Blunder")
    expect(page.locator("#comment")).to_contain_text("Better: order up alone")
    expect(page.locator(".note")).to_have_text("Blunder by Ann. Better: order up alone.")
    expect(page.locator(".choices tbody tr")).to_have_count(3)
    axe(page)
    chart = page.locator(".chance > svg")
    chart.click(position={"x": chart.bounding_box()["width"] / 2, "y": 60})
    expect(page.locator("#slider")).to_have_value("4")

    page.goto(f"/players/{ann.id}")
    expect(page.get_by_text("You chose to pass")).to_be_visible()
    axe(page)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator('[data-move="pass"]')).to_be_visible()
    assert set(faces(page, ".hand")) == {"Jh", "Jd", "Ah", "Kh", "Qh"}


def test_a_visitor_imports_files_and_filters_their_history(visit, axe):
    record = played(3, house=SHORT)
    record.deals[0].moves[0]["notes"] = ["<img src=x> is only text"]

    def file(name, data):
        return {"name": name, "mimeType": "application/octet-stream", "buffer": data}

    good = file("good.egn", write_file(record, ["<b>Ann</b>", *NAMES[1:]]))
    page = visit("/games")
    page.locator("#files").set_input_files([good, file("packed.egnb", b"\x01\x0a")])
    expect(page.locator("#imported")).to_contain_text("good.egn: 1 game imported")
    expect(page.locator("#imported")).to_contain_text("egn-convert")
    expect(page.locator(".games li")).to_contain_text("<b>Ann</b> & Cy")
    assert ["422" in problem for problem in page.problems] == [True]
    page.problems.clear()

    page.get_by_text("Filter").click()
    page.get_by_label("Result").select_option("won")
    page.get_by_role("button", name="Show these games").click()
    expect(page).to_have_url(re.compile(r"/games\?result=won$"))
    expect(page.get_by_text("None of your games is like that")).to_be_visible()
    page.get_by_role("link", name="Clear").click()
    axe(page)

    page.locator(".games a").click()
    expect(page.locator("#comment")).to_contain_text("dealt")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".annotation")).to_have_text("<img src=x> is only text")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete this import").click()
    expect(page.get_by_role("link", name="Watch a sample game")).to_be_visible()
