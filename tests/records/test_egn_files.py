"""Other people's files, against results that another program worked out."""

import json
from pathlib import Path

import pytest

from app.records.egn.read import read_file
from app.records.egn.write import write_file
from app.records.record import final_deals
from app.refusal import Refusal
from app.rules.cards import team_of
from app.rules.scoring import result
from tests.notation import rules
from tests.records.played import NAMES, played

EGN = Path(__file__).parents[3] / "shared" / "egn"
if not EGN.is_dir():
    pytest.skip("../shared/egn is missing", allow_module_level=True)
EXPECTED = json.loads((EGN / "expected.json").read_text())


@pytest.fixture(scope="module")
def schemas():
    from jsonschema import Draft7Validator

    return [
        Draft7Validator(json.loads(path.read_text()), format_checker=Draft7Validator.FORMAT_CHECKER)
        for path in (EGN / "schemas").glob("egn-schema-*.json")
    ]


def summary(record):
    deals = final_deals(record)
    return {
        "initial_score": list(record.start_score),
        "final_score": list(record.score),
        "finished": record.ending == "played_out",
        "points": [list(result(d).points) if d.phase == "over" else [0, 0] for d in deals],
        "tricks": [[sum(team_of(t.winner) == k for t in d.tricks) for k in (0, 1)] for d in deals],
        "makers": [deal.maker for deal in deals],
        "trumps": [deal.trump for deal in deals],
        "alone": [deal.alone for deal in deals],
    }


def refusal_for(name, expected):
    if "condensed" in name or name.endswith(".egnb"):
        return "egn-convert"
    if expected.get("rejected"):
        return "not a game"
    reneges = [each for each in expected.get("anomalies", ()) if each["kind"] == "renege"]
    first = min(((each["deal"] + 1, each["detail"][-1]) for each in reneges), default=None)
    return first and f"Deal {first[0]}, trick {first[1]}: .* reneges"


def test_every_file_is_listed():
    files = {p for p in EGN.glob("*/*") if p.parent.name != "schemas"}
    assert files == {EGN / name for name in EXPECTED}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_gives_its_expected_result_and_exports_as_the_same_game(name, schemas):
    data, expected = (EGN / name).read_bytes(), EXPECTED[name]
    if refusal := refusal_for(name, expected):
        with pytest.raises(Refusal, match=refusal):
            read_file(data)
        return
    for record, wanted in zip(read_file(data), expected.get("games", [expected]), strict=True):
        found = summary(record)
        assert found == {key: wanted[key] for key in found}
        amiss = [each for each in wanted["anomalies"] if each["kind"] != "deal_number"]
        assert bool(record.source.warnings) == bool(amiss)

        exported = write_file(record, [seat.name for seat in record.seats])
        for schema in schemas:
            schema.validate(json.loads(exported))
        [again] = read_file(exported)
        assert (again.rules, again.seats, again.deals) == (record.rules, record.seats, record.deals)


def test_every_annotation_of_a_real_game_is_kept():
    def texts(part):
        if isinstance(part, list):
            return [text for each in part for text in texts(each)]
        if isinstance(part, dict):
            return [t for k, each in part.items() for t in (each if k.isdigit() else texts(each))]
        return []

    data = (EGN / "games/vwec-finals.egn").read_bytes()
    [record] = read_file(data)
    kept = {note for deal in record.deals for move in deal.moves for note in move.get("notes", ())}
    written = {" ".join(text.split()) for text in texts(json.loads(data))}
    assert len(written) > 10
    assert written <= kept


@pytest.mark.parametrize(
    "house",
    [
        rules("basic", win_by_two=True),
        rules("british", partners_best=True, deck=32, farmers_hand="ace_no_face"),
        rules("canadian", deals=100, no_trump=True),
        rules(deals=100, natural_trump=True),
        rules(farmers_hand="go_under", partners_best=True, defend_alone=True),
    ],
)
def test_the_schema_accepts_our_exports(house, schemas):
    for number in range(1 if house.deals else 4):
        record = played(number, house=house, moves=None if number < 3 else 37)
        exported = write_file(record, NAMES, {(0, 0): "[?] A mistake."})
        for schema in schemas:
            schema.validate(json.loads(exported))
