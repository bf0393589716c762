import json
import random

import pytest

from app.records.egn.read import MAX_BYTES, read_file
from app.records.egn.write import write_file
from app.records.record import final_deals
from app.refusal import Refusal
from tests.notation import rules
from tests.records.played import NAMES, played

HOUSES = [
    *(rules(preset) for preset in ("basic", "standard", "tournament", "canadian", "british")),
    rules(target=5),
    rules(deals=6),
    rules(win_by_two=True),
    rules(loner_lead="left_of_loner"),
    rules(defend_alone=True),
    rules(super_euchre=True),
    rules(partners_best=True),
    rules(partners_best=True, defend_alone=True, discard_upcard=True),
    rules(natural_trump=True, stick_the_dealer=True),
    rules(discard_upcard=True),
    rules(farmers_hand="go_under", partners_best=True),
    rules(farmers_hand="redeal", target=21),
    rules(farmers_hand="ace_no_face", target=21),
    rules(deck=28),
    rules(deck=32, no_trump=True),
    rules(benny=True, partners_best=True, target=21),
]
# Ann deals and picks up the nine of hearts. Her side takes four tricks.
TRICKS = "Ac 9c Tc Qc / As Ks 9s 9h / Jh Th Qh Kh / Jd Ah Td Qs / Ad Kd Qd Kc"


def label(house):
    return " ".join(f"{option}={value}" for option, value in house.changed().items())


def file(
    tricks=TRICKS, calls="Pass Pass Pass Order", *, up="9h", hands=(), bid=(), play=(), **metadata
):
    bidding = {"type": "EUCHRE_BIDDING", "calls": calls.split(), **dict(bid)}
    playing = {"type": "TRICK_PLAY", "tricks": [t.split() for t in tricks.split("/")], **dict(play)}
    state = {"dealer": 0, "upCard": up, "playerCards": [hand.split() for hand in hands]}
    return {
        "fileType": "Euchre Game Notation",
        "version": "1.6",
        "metadata": {"players": NAMES, "initialScore": [0, 0], **metadata},
        "deals": [{"initialState": state, "phases": [bidding, playing]}],
    }


def read(document):
    [record] = read_file(json.dumps(document).encode())
    return record


def game_in(record):
    deals = [(d.dealer, d.upcard, d.moves, d.hands) for d in final_deals(record)]
    return record.rules, record.score, record.winner, deals


@pytest.mark.parametrize("house", HOUSES, ids=label)
def test_export_then_import_gives_the_same_game(house):
    for number in range(5):
        record = played(number, house=house)
        [again] = read_file(write_file(record, NAMES))
        assert game_in(again) == game_in(record)
        assert [seat.name for seat in again.seats] == NAMES
        assert again.source.warnings == []
        assert not any(deal.unknown for deal in again.deals)


def test_a_game_that_was_called_off_anywhere_comes_back_the_same():
    for moves in range(45):
        record = played(3, house=rules(partners_best=True), moves=moves)
        [again] = read_file(write_file(record, NAMES))
        assert game_in(again) == game_in(record)
        assert again.source.description == "The game was called off."


@pytest.mark.parametrize("house", [h for h in HOUSES if not h.natural_trump], ids=label)
def test_any_hands_and_discards_may_be_left_out(house):
    rng = random.Random(1)
    for number in range(5):
        record = played(number, house=house, moves=rng.choice([None, rng.randrange(60)]))
        document = json.loads(write_file(record, NAMES))
        for deal in document["deals"]:
            hands, bidding = deal["initialState"]["playerCards"], deal["phases"][0]
            hands[:] = [hand if rng.random() < 0.3 else [] for hand in hands]
            if house.farmers_hand != "go_under":
                bidding.pop("discard", None)
                bidding.pop("cardExchanges", None)
        again = read(document)
        assert again.score == record.score
        for deal, truth in zip(final_deals(again), final_deals(record), strict=True):
            assert (deal.tricks, deal.trick) == (truth.tricks, truth.trick)
            assert sorted(deal.deck) == sorted(house.pack)


def test_a_file_says_which_rules_it_cannot_express():
    def description(**options):
        document = json.loads(write_file(played(house=rules(**options)), NAMES))
        return document["metadata"].get("description")

    assert description(preset="canadian", target=11, deck=28) is None
    assert description(preset="basic", super_euchre=True) == (
        'House rules that EGN can\'t express: {"going_alone": false, "super_euchre": true}.'
    )


def test_a_missing_discard_is_a_guess_among_the_unknown_cards():
    [deal] = read(file()).deals
    assert set(deal.unknown) == {"Jc", "Js", "Ts", "9d"}
    assert deal.moves[4]["guessed"]
    assert deal.moves[4]["move"].removeprefix("discard ") in deal.unknown


def test_a_missing_discard_is_worked_out_from_the_dealers_hand():
    [deal] = read(file(hands=["Qc Jh Jd Ad 9d"])).deals
    assert deal.moves[4] == {"seat": 0, "move": "discard 9d", "by": "person", "player": None}


def test_other_spellings_are_the_same_game():
    tricks = "AC Nc 10c qc / As Ks 9s 9h / R Th Qh Kh / L Ah Td Qs / Ad Kd Qd Kc"
    assert game_in(read(file(tricks, "p PASS pass o"))) == game_in(read(file()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_windows_saved_are_read(encoding):
    [record] = read_file(json.dumps(file(title="Café"), ensure_ascii=False).encode(encoding))
    assert (record.source.title, record.score) == ("Café", (1, 0))


@pytest.mark.parametrize(
    ("written", "key", "exported"),
    [
        ("2026-07-04", "date", "2026-07-04T00:00:00"),
        ("2026-07-04 22:30-04:00", "date", "2026-07-05T02:30:00+00:00"),
        ("2026/07/04 22:30", "date", "2026-07-04T22:30:00"),
        ("4 July 2026", "description", "Dated 4 July 2026."),
    ],
)
def test_a_date_survives_in_any_spelling(written, key, exported):
    assert json.loads(write_file(read(file(date=written)), NAMES))["metadata"][key] == exported


def test_annotations_go_to_their_moves():
    bid = {"discard": "9d", "callAnnotations": {"3": ["[!] Bold"], "16": ["Void"]}}
    [deal] = read(file(bid=bid, play={"playAnnotations": {"5": ["Hm"], "99": ["Late"]}})).deals
    assert {move["move"]: move["notes"] for move in deal.moves if "notes" in move} == {
        "order": ["[!] Bold"],
        "discard 9d": ["Void"],
        "play Ks": ["Hm"],
        "play Kc": ["Late"],
    }


def test_annotations_are_kept_up_to_an_unknown_trump():
    [deal] = read(file("", "Pass Pass Pass Pass x", bid={"callAnnotations": {"1": ["Hm"]}})).deals
    assert deal.moves[1]["notes"] == ["Hm"]


def test_another_line_is_told_with_its_notes_in_the_order_of_play():
    document = file()
    notes = {"1": ["Second"], "0": ["First"]}
    phase = {"type": "TRICK_PLAY", "tricks": [["As", "Ks"]], "playAnnotations": notes}
    document["deals"][0]["alternativeLines"] = [{"branchIndex": 4, "phases": [phase]}]
    assert read(document).deals[0].moves[5]["notes"] == ["Another line: A♠ K♠", "First", "Second"]


def test_a_game_with_no_target_is_over_after_its_last_deal_though_one_was_thrown_in():
    document = file(ruleset={"winning_score": 0, "std": False})
    document["deals"][:0] = file("", "Pass " * 8)["deals"]
    record = read(document)
    assert (record.ending, record.winner) == ("played_out", 0)


def test_a_gift_that_could_be_any_of_the_loners_cards_is_a_guess():
    bid = {"isAlone": True, "discard": "Qs"}
    calls, ruleset = "Pass Pass Pass Pass d", {"partners_best": True}
    tricks = "Ac 9c Tc / As Ks 9s / Ah Th Qh / Jd 9d Td / Ad Kd Qd"
    [deal] = read(file(tricks, calls, bid=bid, ruleset=ruleset)).deals
    assert deal.moves[5]["move"].startswith("give")
    assert deal.moves[5].get("guessed")


@pytest.mark.parametrize(
    "document",
    [
        file(bid={"callAnnotations": {"\x1bclear": []}}),
        file(description='House rules that EGN can\'t express: {"\\u001bclear": 1}.'),
    ],
)
def test_a_refusal_passes_on_none_of_a_files_control_characters(document):
    with pytest.raises(Refusal, match="clear") as refused:
        read(document)
    assert refused.value.message.isprintable()


@pytest.mark.parametrize(
    ("document", "score", "warning"),
    [
        (file("Ac 9c Tc Qc / As Ks"), (0, 0), "Deal 1 is unfinished"),
        (file(calls="Pass Pass Pass Pass x"), (0, 0), "Deal 1 is unfinished"),
        (file(TRICKS.replace("As", "Xx")), (0, 0), "Deal 1 is unfinished"),
        (file(TRICKS.replace("Td", "Xx")), (1, 0), "Deal 1, trick 4: each unknown card"),
        (file(TRICKS.replace("Tc", "Xc")), (1, 0), "Deal 1, trick 1: each unknown card"),
        (file(TRICKS.replace("Tc", "Jx")), (1, 0), "Deal 1, trick 1: each unknown card"),
        (file(TRICKS.replace("9h", "Xh")), (0, 0), "can't be followed past an unknown card"),
        (file(initialScore=[3, 10]), (4, 10), "The starting score may be wrong"),
        (file(initialScore=[]), (1, 0), "no starting score"),
        (file(finalScore=[10, 2]), (1, 0), "10–2, but its deals add up to 1–0"),
        (file(date="03/04/2026"), (1, 0), "“03/04/2026” is not like 2026-07-04"),
        (file(ruleset={"moon": True}), (1, 0), '"moon"'),
    ],
)
def test_what_is_amiss_but_playable_imports_with_a_warning(document, score, warning):
    record = read(document)
    assert record.score == score
    assert warning in " ".join(record.source.warnings)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (file(TRICKS.replace("Qd", "Jc").replace("Tc", "Qd")), "Deal 1, trick 1: Di reneges"),
        (file(TRICKS.replace("Kc", "9c")), "Deal 1, trick 5: the nine of clubs is repeated"),
        (file(TRICKS.replace("Ah", "Ac")), "trick 4: .* is also played in trick 1"),
        (file(bid={"discard": "Ad"}), "trick 5: the ace of diamonds is repeated"),
        (file(hands=["", "9d Ts Js Jc Ac"]), "trick 2: the ace of spades is a sixth card for Bob"),
        (file(TRICKS.replace("Qc", "8c")), "trick 1: the eight of clubs is not in this game"),
        (file(TRICKS.replace("Qc", "1c")), "“1c” is not a card"),
        (file(TRICKS.replace("Qc", "Qt")), "generic suit"),
        (file(TRICKS.replace("Qc", "")), "trick 1: it should have 4 cards"),
        (file(TRICKS + " / 9d"), "trick 6: the deal was already over"),
        (file(bid={"isAlone": True}), "trick 1: it should have 3 cards"),
        (file("", "Pass " * 8), "sticks the dealer"),
        (file("", "Pass Pass Pass Pass h"), "Hearts were turned down"),
        (file("", "Pass Order", ruleset={"canadian": True}), "must go alone"),
        (file(calls="s"), "Order belongs in the first four calls"),
        (file(calls="Order Pass"), "go on after trump was made"),
        (file(calls="Pass"), "nobody made trump"),
        (file(bid={"aloneDefender": 1}), "aloneDefender"),
        (file(up="Xx"), "the upcard is unknown"),
        (file(ruleset={"fast_break": True}), "can't play the rule fast_break: true"),
        (file(ruleset={"winning_score": 50}), "winning_score"),
        (file() | {"version": "2.0"}, "versions 1.0 to 1.6"),
        (file() | {"deals": []}, "no deals"),
        (file() | {"deals": file()["deals"] * 101}, "at most 100"),
        (file() | {"deals": ["Gkgm3G4T"]}, "egn-convert"),
    ],
)
def test_what_cannot_have_happened_is_refused_with_its_place(document, message):
    with pytest.raises(Refusal, match=message):
        read(document)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b'{"fileType": ', "line 1, column 14"),
        (b"[" * 500_000, "nested too deeply"),
        ('{"title": "Café"}'.encode("cp1252"), "UTF-8"),
        (b"\x01\n\x14Euchre", "egn-convert"),
        (b"PK\x03\x04\x99", "Unzip"),
        (b" " * (MAX_BYTES + 1), "2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_game_is_refused_with_the_cause(data, message):
    with pytest.raises(Refusal, match=message):
        read_file(data)


def test_a_match_seats_its_players_by_id():
    def match(*games):
        players = [{"id": name[0], "name": name.upper()} for name in NAMES]
        document = {"fileType": "Euchre Match Notation", "version": "1.1", "games": games}
        return read_file(json.dumps(document | {"metadata": {"players": players}}).encode())

    good = {"playersOverride": list("DCBA"), "gameData": file()}
    assert [seat.name for seat in match(good)[0].seats] == ["DI", "CY", "BOB", "ANN"]
    with pytest.raises(Refusal, match=r"Game 2\. Deal 1, trick 5"):
        match(good, {"gameData": file(TRICKS.replace("Kc", "9c"))})
    with pytest.raises(Refusal, match="Game 1: it must seat four"):
        match(good | {"playersOverride": list("AABC")})


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    rng = random.Random(5)
    junk = [None, 0, 1, 3, -1, True, "", "Xx", "Jx", "B", "R", "x", "n", "Order", "Pass", [], {}]
    junk += ["Jh", "9c", "Ts", "\ud800", 1e300, ["Xx"] * 3]

    def slots(part):
        for key in range(len(part)) if isinstance(part, list) else part:
            yield part, key
            if isinstance(part[key], list | dict):
                yield from slots(part[key])

    files = [write_file(played(n, house=h, moves=40), NAMES) for n, h in enumerate(HOUSES * 2)]
    outcomes = set()
    for _ in range(800):
        document = json.loads(rng.choice(files))
        for deal in document["deals"][rng.randrange(3) :]:
            del deal["initialState"]["playerCards"]
        for part, key in rng.sample(list(slots(document)), rng.choice([1, 1, 2, 3])):
            part[key] = rng.choice(junk)
        try:
            write_file(read(document), NAMES)
            outcomes.add("read")
        except Refusal as refusal:
            assert refusal.message.encode()
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
