"""Home, the lobby, the rules and the account page, as a person uses them."""

import re

import pytest
from playwright.sync_api import expect

AT_A_TABLE = re.compile(r"/t/\w{6}$")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def table_of(server, page):
    expect(page).to_have_url(AT_A_TABLE)
    return server.watch(page.url[-6:]).view


def test_play_now_deals_in_one_tap_and_remembers_rules_bots_and_pace(server, visit, axe):
    page = visit("/", size=(360, 640))
    press(page, "Play now")
    view = table_of(server, page)
    assert (view["status"], view["preset"], view["seats"][1]["bot"]) == (
        "playing",
        "standard",
        "expert",
    )

    page.goto("/")
    expect(page.get_by_role("link", name="Resume")).to_be_visible()
    expect(page.get_by_role("link", name="Go back")).to_be_in_viewport()
    page.locator("#change").click()
    for choice in ("British", "Casual", "Fast"):
        page.locator("#settings").get_by_label(choice, exact=True).check()
    page.get_by_text("House rules", exact=True).click()
    page.get_by_role("checkbox", name="No trump").check()
    press(page, "Save")
    expect(page.locator("#settings [role=alert]")).to_contain_text("clashes with “No trump”")
    assert "422" in page.problems.pop()
    axe(page)
    page.get_by_role("checkbox", name="No trump").uncheck()
    press(page, "Save")
    expect(page.locator("#settings")).to_be_hidden()
    page.reload()
    press(page, "Play now")
    view = table_of(server, page)
    assert (view["preset"], view["seats"][1]["bot"], view["pace"]) == ("british", "casual", "fast")


def test_play_with_friends_asks_for_a_name_and_a_friend_types_the_code(server, visit, axe):
    page = visit("/")
    press(page, "Play with friends")
    axe(page)
    page.get_by_role("textbox", name="Your name").fill("Ann")
    press(page, "Continue")
    view = table_of(server, page)
    assert (view["status"], view["seats"][0]["name"]) == ("waiting", "Ann")

    friend = visit("/")
    friend.get_by_label("The table's code").fill(" ".join(view["code"].lower()))
    press(friend, "Join")
    expect(friend).to_have_url(page.url)


def test_the_lobby_is_live_and_names_stay_text(launch, visit, axe):
    site = launch()
    page = visit("/", site.guest("Bob"), site=site)
    expect(page.locator("#no-tables")).to_be_visible()
    host = site.guest("<img src=x>")
    table = host.connect(host.make_table(public=True))
    expect(page.get_by_role("link", name="Join: <img src=x>'s table")).to_be_visible()
    table.do("start", bots="casual")
    expect(page.locator("#lobby")).to_contain_text("0–0")
    axe(page)
    press(page, "Find a game")
    assert table_of(site, page)["quick"]


def test_an_account_from_making_it_to_deleting_it(server, visit, axe):
    page = visit("/account", server.guest("Margaret"))
    axe(page)
    page.get_by_label("Choose a username").fill("Margaret78")
    page.get_by_label("Choose a password").fill("correct horse")
    press(page, "Make my account")
    expect(page.get_by_text("Signed in as margaret78")).to_be_visible()
    press(page, "Make my link")
    expect(page.locator(".qr svg")).to_be_visible()
    press(page, "Copy")
    expect(page.get_by_text("The link is copied.")).to_be_visible()
    axe(page)

    tablet = visit(page.locator(".personal-link input").input_value())
    expect(tablet.get_by_role("button", name="Continue as Margaret")).to_be_visible()
    axe(tablet)
    assert tablet.context.cookies() == []
    press(tablet, "Continue as Margaret")
    tablet.get_by_role("button", name="Play now").wait_for()
    tablet.goto("/account")
    press(tablet, "Sign out here")
    tablet.locator("#sign-in [name=username]").fill("MARGARET78 ")
    tablet.locator("#sign-in [name=password]").fill("correct horse")
    press(tablet, "Sign in")

    tablet.get_by_text("Delete my account").click()
    tablet.get_by_label("Your password").fill("correct horse")
    press(tablet, "Delete for good")
    expect(tablet.get_by_text("Your data is deleted.")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Your account")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_plain_page_is_accessible_and_fits_a_narrow_screen(visit, axe, scheme):
    page = visit(None, size=(320, 640), color_scheme=scheme)
    for path in ("/", "/rules", "/leaderboard", "/account", "/t/ZZZZZZ"):
        page.goto(path)
        axe(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
    assert "404" in page.problems.pop()
