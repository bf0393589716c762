"""Whole games, by mouse, by keyboard and by touch."""

import re
from hashlib import sha256

from playwright.sync_api import expect

from tests.browser.staging import ANY_MOVE, press, seated
from tests.client import is_over

SHORT = {"rules": {"target": 5}}
MOVE_OR_END = f"{ANY_MOVE}, #ending:not([hidden]) h2"


def test_four_friends_open_a_link_sit_and_click_through_a_game(server, visit, axe):
    host = server.guest("Ann")
    code = host.make_table(**SHORT)
    watcher = server.watch(code)
    pages = [visit(f"/t/{code}", host, size=(640, 360))]
    for seat, name in enumerate(("Bob", "Cy", "Di"), 1):
        page = visit(f"/t/{code}", size=(360, 640))
        expect(page.locator("#room")).to_contain_text("Going alone")
        assert not page.context.cookies()
        press(page.get_by_role("group", name=f"Seat {seat + 1}"), "Sit here")
        page.get_by_role("textbox", name="Your name").fill(name)
        press(page, "Sit down")
        expect(pages[0].get_by_role("group", name=f"Seat {seat + 1}")).to_contain_text(name)
        pages.append(page)
    promised = watcher.view["next_seed_hash"]
    press(pages[0], "Start the game")

    view = watcher.until(lambda view: view["status"] == "playing")
    while not is_over(view):
        page = pages[view["turn"]]
        move = page.locator(ANY_MOVE).last
        move.click(force=True)
        view = watcher.until(lambda seen, step=view["step"]: seen["step"] > step)

    assert max(view["score"]) >= 5
    for seat, page in enumerate(pages):
        ours, theirs = view["score"][seat % 2], view["score"][1 - seat % 2]
        expect(page.locator("#ending")).to_contain_text(f"Us {ours}, Them {theirs}")
        expect(page.locator("#sheet tbody tr")).to_have_count(len(view["sheet"]))
    axe(pages[0])
    review = f"/games/{view['game_id']}#review"
    expect(pages[1].get_by_role("link", name="Review the game")).to_have_attribute("href", review)
    pages[2].reload()
    high, low = sorted(view["score"], reverse=True)
    expect(pages[2].locator("#last-game")).to_contain_text(f"ended {high}\N{EN DASH}{low}")
    expect(pages[2].get_by_role("link", name="Review it")).to_have_attribute("href", review)
    seed = host.get(f"/api/games/{view['game_id']}").json()["seed"]
    kept = pages[1].evaluate(f"localStorage['seed-hash:{view['game_id']}']")
    assert kept == promised == sha256(bytes.fromhex(seed)).hexdigest()

    expect(pages[0].locator(".seat.north")).to_contain_text("Cy")
    press(pages[0], "Change partners")
    expect(pages[0].locator(".seat.north")).to_contain_text("Bob")
    expect(pages[3].locator(".hand button")).to_have_count(5)


def test_a_game_by_keyboard_alone_with_each_card_announced_once(server, visit):
    person = server.guest()
    socket = person.connect(person.make_table(**SHORT))
    page = seated(visit, socket, size=(360, 640))
    page.get_by_role("radio", name="Casual").press("Space")
    page.evaluate("""() => {
        window.heard = [];
        new MutationObserver((changes) => changes.forEach(({addedNodes}) =>
            addedNodes.forEach((line) => heard.push(line.textContent)))
        ).observe(document.querySelector("euchre-table [role=log]"), {childList: true});
    }""")
    while "Start with" not in page.evaluate(
        "document.activeElement.closest('button')?.innerText ?? ''"
    ):
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")

    # The focus is on a legal move at every turn, with no hunting for it.
    ready = page.locator(f":is({MOVE_OR_END}):focus")
    while ready.get_attribute("data-move"):
        page.keyboard.press("Enter")

    view = socket.until(is_over)
    moves = [m["patch"] for m in socket.messages if m["type"] == "patch" and "step" in m["patch"]]
    heard = page.evaluate("heard")
    played = [deal for deal in view["sheet"] if "maker" in deal]
    cards = sum(15 if deal.get("alone") else 20 for deal in played)
    one_move = re.compile(r" played the | discarded|^[\w ]+: (?!Us )[A-Z]")
    assert sum(" played the " in line for line in heard) == cards
    assert sum(bool(one_move.search(line)) for line in heard) == len(moves)
    assert sum("took the trick" in line for line in heard) == 5 * len(played)
    assert sum(line.startswith("Score:") for line in heard) == len(view["sheet"])


def test_a_game_by_touch_with_motion_and_the_last_card_played_for_me(server, visit):
    socket = server.game_with_bots(rules={"deals": 2})
    phone = {"has_touch": True, "is_mobile": True, "reduced_motion": "no-preference"}
    page = seated(visit, socket, size=(360, 640), **phone)
    page.get_by_role("button", name="Menu").tap()
    page.get_by_role("button", name="Look and sound").tap()
    page.get_by_label("Play my last card for me").tap()
    page.get_by_role("button", name="Close").tap()

    # A last card is never tapped, so the game ends only if it is played for us.
    target = page.locator(f":is({MOVE_OR_END}):not(.held:only-child)").first
    while not is_over(socket.sync()):
        target.tap()

    expect(page.locator("#sheet tbody tr")).to_have_count(len(socket.view["sheet"]))
