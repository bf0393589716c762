"""Hands and eyes: making a move, on purpose and only once, and seeing what happened."""

import json

from playwright.sync_api import expect

from tests.browser.staging import holds, make, offer, press, seated, stage, wired


def hearts(deal):
    """Seat 0 leads, and seat 1 holds the left bower and a card that it can't follow with."""
    return deal.upcard == "Qh" and holds(0, "Ah")(deal) and holds(1, "Jd", "9c")(deal)


def first_lead(server, **table):
    sockets = stage(server, when=hearts, **table)
    make(sockets, "order", None)
    return sockets


def lift(card):
    """A finger is ignored just after the controls change, so tap until the card is up."""
    while card.get_attribute("aria-pressed") != "true":
        card.tap(force=True)


def test_bids_are_in_the_tables_words_and_going_alone_asks_again(server, visit, axe):
    sockets = stage(server, when=hearts)
    page, wire = wired(visit, sockets[0])
    expect(offer(page, "order")).to_have_text("Tell Di to pick up the queen of hearts")
    expect(page).to_have_title(f"Your turn! · Table {sockets[0].code} · Euchre")
    expect(page.locator(".seat.east").get_by_role("img", name="Dealer")).to_be_visible()
    axe(page)

    offer(page, "order alone").dblclick()
    expect(page.get_by_text("Go alone in hearts?")).to_be_visible()
    axe(page)
    press(page, "Back")
    assert wire.moves() == []
    offer(page, "order alone").click()
    press(page, "Yes, go alone")

    expect(page.locator(".seat.north")).to_contain_text("Sits out")
    expect(page.locator(".trump")).to_contain_text("Heartsby you")
    assert wire.moves() == ["order alone"]


def test_a_double_click_never_lands_on_the_control_that_just_appeared(server, visit):
    sockets = stage(server, when=hearts)
    make(sockets, "pass", "pass", "pass")
    page, wire = wired(visit, sockets[3])
    expect(offer(page, "pass")).to_have_text("Turn it down")
    box = offer(page, "pass").bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(page.locator(".said.south")).to_contain_text("Turned down")
    make(sockets, "pass", "pass", "pass")
    expect(offer(page, "pass")).to_have_text("Pass")

    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    offer(page, "call s").click()

    expect(page.locator(".trump")).to_contain_text("Spades")
    assert wire.moves() == ["pass", "call s"]


def test_a_finger_that_was_already_coming_down_misses_a_new_button(server, visit):
    sockets = stage(server, when=hearts)
    page, wire = wired(visit, sockets[1], has_touch=True)
    expect(page.locator(".hand button")).to_have_count(5)
    page.evaluate("""document.querySelector("euchre-table").addEventListener("drawn", () => {
        const button = document.querySelector("[data-move=pass]");
        const finger = {bubbles: true, pointerType: "touch"};
        button?.dispatchEvent(new PointerEvent("pointerdown", finger));
        button?.dispatchEvent(new MouseEvent("click", {bubbles: true, detail: 1}));
    })""")
    make(sockets, "pass")
    expect(offer(page, "pass")).to_be_visible()
    assert wire.moves() == []


def test_a_lifted_card_keeps_its_lift_and_focus_through_a_patch(server, visit):
    sockets = first_lead(server)
    page, wire = wired(visit, sockets[1], has_touch=True)
    card = page.locator('[data-move="play Jd"]')
    lift(card)
    card.focus()

    make(sockets, "play Ah")

    expect(offer(page, "play Jd")).to_have_attribute("aria-pressed", "true")
    expect(card).to_be_focused()
    assert wire.moves() == []
    while not wire.moves():
        page.locator('[data-move="play Jd"], .middle:has([data-face=Jd])').first.tap()
    assert wire.moves() == ["play Jd"]


def test_a_dimmed_card_says_why_and_a_trick_can_be_read_without_colour(server, visit, axe):
    sockets = first_lead(server)
    make(sockets, "play Ah")
    page = seated(visit, sockets[1], color_scheme="dark")
    expect(offer(page, "play Jd")).to_have_accessible_name(
        "jack of diamonds the left bower, a trump"
    )

    page.locator('[data-move="play 9c"][aria-disabled]').click(force=True)
    expect(page.locator(".note")).to_contain_text("Hearts were led")
    axe(page)
    offer(page, "play Jd").click()
    sockets[0].until(lambda view: len(view["played"]) == 2)
    make(sockets, None, None)

    winner = sockets[0].view["won"][0]
    side = ("east", "south", "west", "north")[winner]
    expect(page.locator(f".board .slot.{side}")).to_contain_text("Wins")
    shapes = page.locator(".seat .avatar").evaluate_all(
        "all => all.map(a => getComputedStyle(a).borderRadius)"
    )
    assert shapes[0] == shapes[2] != shapes[1] == shapes[3]
    make(sockets, None)
    expect(page.locator(".board .slot")).to_have_count(1)
    press(page, "Last trick")
    expect(page.get_by_role("dialog").locator(".card")).to_have_count(4)
    axe(page)


def test_a_card_answers_at_once_on_a_slow_link_and_goes_back_if_refused(server, visit):
    sockets = first_lead(server)
    page, wire = wired(visit, sockets[0])
    wire.holding = True
    offer(page, "play Ah").click()
    expect(page.locator(".middle [data-face=Ah]")).to_be_visible()
    sockets[3].close()  # News that is not the answer leaves the card where it is.
    sockets[0].do("configure", name="Slow")
    expect(page).to_have_title("Slow · Euchre")
    expect(page.locator(".hand button")).to_have_count(4)

    wire.server_end.send(json.dumps(wire.sent[-1] | {"step": -1}))

    expect(page.get_by_role("alert")).to_contain_text("moved on")
    expect(offer(page, "play Ah")).to_be_visible()
    expect(page.locator(".middle [data-face=Ah]")).to_have_count(0)


def test_a_deal_ends_with_its_last_trick_and_a_sentence_before_the_next(server, visit, axe):
    sockets = first_lead(server, pace="relaxed")
    make(sockets, *[None] * 19)
    page = seated(visit, sockets[0])
    expect(page.locator(".board .slot")).to_have_count(3)
    # The long pause after a deal never runs out by itself here, however slow the machine.
    page.evaluate("""() => {
        const real = setTimeout;
        window.setTimeout = (then, ms) => ms > 5000 || real(then, ms);
    }""")
    make(sockets, None)

    points = max(sockets[0].view["last_deal"]["points"])
    expect(page.locator(".verdict")).to_contain_text("You called hearts")
    expect(page.locator(".verdict")).to_contain_text(f": {points} point")
    expect(page.locator(".board .slot")).to_have_count(4)
    axe(page)
    press(page, "Next deal")
    expect(page.locator(".hand button")).to_have_count(5)


def test_a_hint_points_at_a_legal_move_and_says_why(server, visit):
    page = seated(visit, first_lead(server, hints=True)[0])
    while not page.locator(".note").count():  # The coach may still be waking up.
        page.evaluate("document.querySelector('.toast')?.remove()")
        press(page, "Hint")
        page.wait_for_selector(".note, .toast")
    expect(page.locator(".suggested:not([aria-disabled])")).to_have_count(1)


OVERLAPS = """(cards) => {
    document.documentElement.dataset.cards = cards;
    const parts = [...document.querySelectorAll(
        ".corners button, .team, .trump, .plate, .recall, .tools button, .hand, .bids, .slot"
    )].filter((part) => part.checkVisibility());
    const faults = [];
    const page = document.documentElement;
    if (page.scrollWidth > innerWidth || page.scrollHeight > innerHeight) faults.push("scrolls");
    for (const [index, one] of parts.entries()) {
        const a = one.getBoundingClientRect();
        if (a.left < 0 || a.top < 0 || a.right > innerWidth + 1 || a.bottom > innerHeight + 1)
            faults.push(`${one.className} is cut off`);
        for (const other of parts.slice(index + 1)) {
            const b = other.getBoundingClientRect();
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
            const trick = one.matches(".slot") && other.matches(".slot");
            if (across > 2 && down > 2 && !trick)
                faults.push(`${one.className} is on ${other.className}`);
        }
    }
    return faults;
}"""
# The last is 1440 by 900 at a zoom of 200%.
SIZES = [(360, 640), (640, 360), (820, 1180), (1180, 820), (1024, 768), (1440, 900), (720, 450)]


def test_the_table_fits_every_screen_with_the_longest_names(server, visit):
    sockets = stage(server, when=hearts, names=["W" * 20] * 4, rules={"no_trump": True}, hints=True)
    page = seated(visit, sockets[0])
    states = {
        "[data-move=order]": [],
        "[data-move='call n']": ["pass"] * 4,
        ".wins": ["call s", None, None, None, None],
    }
    faults = {}
    for drawn, moves in states.items():
        make(sockets, *moves)
        page.wait_for_selector(drawn)
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            for cards in ("normal", "large"):
                faults[drawn, width, height, cards] = page.evaluate(OVERLAPS, cards)
    assert {where: found for where, found in faults.items() if found} == {}


def test_a_first_load_is_under_150_kb(server, visit):
    page = seated(visit, first_lead(server)[0])
    page.wait_for_load_state("networkidle")
    entries = page.evaluate("performance.getEntries().map(e => [e.name, e.transferSize ?? 0])")
    assert any("cards.svg" in name and size for name, size in entries)
    assert sum(size for _, size in entries) < 150_000
