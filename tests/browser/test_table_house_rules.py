"""Each decision that a house rule adds, made by clicking on a phone."""

from playwright.sync_api import expect

from tests.browser.staging import low_cards, make, offer, press, seated, stage

PHONE = (360, 640)


def next_move(socket):
    return socket.until(lambda view, step=socket.view["step"]: view["step"] > step)["last_move"][
        "move"
    ]


def test_the_dealer_names_trump_unseen_when_the_benny_is_turned_up(server, visit, axe):
    dealer = stage(server, rules={"benny": True}, when=lambda deal: deal.upcard == "B")[3]
    page = seated(visit, dealer, size=PHONE)
    expect(page.locator(".hand [data-face=back]")).to_have_count(5)
    expect(page.locator(".kitty [data-face=B]")).to_be_visible()
    axe(page)
    offer(page, "call c").click()
    assert next_move(dealer) == "call c"
    expect(page.locator(".hand button")).to_have_count(6)
    expect(page.locator(".hand .task")).to_have_text(["Discard"] * 5)
    axe(page)


def test_a_defender_goes_alone_too(server, visit):
    sockets = stage(server, rules={"defend_alone": True})
    make(sockets, "order alone")
    page = seated(visit, sockets[1], size=PHONE)
    expect(offer(page, "pass")).to_have_text("Defend together")
    offer(page, "defend alone").click()
    press(page, "Yes, defend alone")
    assert next_move(sockets[1]) == "defend alone"
    expect(page.get_by_text("Sits out")).to_have_count(2)


def test_a_farmer_claims_a_redeal(server, visit):
    farmer = stage(server, rules={"farmers_hand": "redeal"}, when=low_cards(0, 5))[0]
    page = seated(visit, farmer, size=PHONE)
    offer(page, "redeal").click()
    assert next_move(farmer) == "redeal"
    expect(page.locator(".note")).to_contain_text("dealt again")


def test_a_farmer_chooses_three_cards_to_go_under(server, visit, axe):
    farmer = stage(server, rules={"farmers_hand": "go_under"}, when=low_cards(0, 4))[0]
    move = farmer.view["legal"][-1]
    chosen = move.split()[1:]
    page = seated(visit, farmer, size=PHONE)
    press(page, "Go under…")
    for card in chosen:
        expect(page.locator("[data-move^=under]")).to_have_count(0)
        page.locator(f".held:has([data-face='{card}'])").click()
    axe(page)
    offer(page, move).click()
    assert next_move(farmer) == "under"
    assert not set(chosen) & set(farmer.view["hand"])
    expect(offer(page, "pass")).to_be_visible()


def test_a_partner_gives_a_card_and_the_loner_makes_room(server, visit):
    sockets = stage(server, rules={"partners_best": True})
    make(sockets, "order alone", None)
    giver, loner = (seated(visit, sockets[seat], size=PHONE) for seat in (2, 0))
    gift, spare = sockets[2].view["hand"][0], sockets[0].view["hand"][-1]
    expect(giver.locator(".hand .task")).to_have_text(["Give"] * 5)
    offer(giver, f"give {gift}").click()
    offer(loner, f"discard {spare}").click()
    expect(offer(loner, f"play {gift}")).to_be_visible()
    expect(loner.locator(".hand button")).to_have_count(5)


def test_a_stuck_dealer_calls_no_trump(server, visit):
    sockets = stage(server, rules={"no_trump": True, "stick_the_dealer": True})
    make(sockets, *["pass"] * 7)
    page = seated(visit, sockets[3], size=PHONE)
    expect(page.locator(".waiting")).to_have_text("You must name trump")
    expect(offer(page, "pass")).to_have_count(0)
    offer(page, "call n").click()
    assert next_move(sockets[3]) == "call n"
    expect(page.locator(".trump")).to_contain_text("No trump")


def test_the_dealers_partner_can_only_order_alone_under_the_canadian_loner(server, visit):
    sockets = stage(server, rules={"canadian_loner": True})
    make(sockets, "pass")
    page = seated(visit, sockets[1], size=PHONE)
    press(page, "and go alone")
    press(page, "Yes, go alone")
    assert next_move(sockets[1]) == "order alone"


def test_the_host_changes_the_rules_and_a_clash_is_named(server, visit, axe):
    host = server.guest()
    socket = host.connect(host.make_table())
    page = seated(visit, socket, size=PHONE)
    press(page, "Change rules")
    page.get_by_role("radio", name="British").check()
    page.get_by_text("House rules").click()
    page.get_by_role("checkbox", name="No trump").check()
    press(page, "Save rules")
    expect(page.get_by_role("alert")).to_contain_text("clashes")
    assert ["422" in problem for problem in page.problems] == [True]
    page.problems.clear()
    axe(page)

    page.get_by_role("checkbox", name="No trump").uncheck()
    page.get_by_label("Fixed number of deals").fill("8")
    page.get_by_label("Cards in the deck").select_option("32")
    press(page, "Save rules")

    expect(page.locator("#room")).to_contain_text("Fixed number of deals: 8")
    options = socket.sync()["options"]
    assert (options["benny"], options["deck"], options.get("target")) == (True, 32, None)
    remembered = page.evaluate("JSON.parse(localStorage.preferences)")
    assert remembered["preset"] == "british"
    assert remembered["rules"] == {"deals": 8, "deck": 32, "target": None}
