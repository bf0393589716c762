import re
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from app.records.egn.read import read_file
from app.records.egn.write import write_file
from app.records.fairness import first_flaw, luck
from app.rules.shuffle import first_dealer, seed_hash, shuffle
from tests.notation import game_of, rules
from tests.records.played import NAMES, played, record_of

PACK = rules().pack


def is_plausible(counts, cells):
    """Pearson's chi-squared, within four standard deviations either way of what chance gives."""
    expected = counts.total() / len(cells)
    statistic = sum((counts[cell] - expected) ** 2 / expected for cell in cells)
    return abs(statistic - (len(cells) - 1)) < 4 * (2 * len(cells)) ** 0.5


def test_the_shuffle_is_uniform():
    seeds = [f"{number:064x}" for number in range(1000)]
    decks = [shuffle(seed, deal, PACK) for seed in seeds for deal in range(1, 11)]
    places = Counter(cell for deck in decks for cell in enumerate(deck))
    assert is_plausible(places, [(place, card) for place in range(24) for card in PACK])
    neighbours = Counter(deck[:2] for deck in decks)
    assert is_plausible(neighbours, list(permutations(PACK, 2)))
    orders = Counter(tuple(card for card in deck if card in PACK[8:13]) for deck in decks)
    assert is_plausible(orders, list(permutations(PACK[8:13])))
    upcards_in_a_row = Counter((a[20], b[20]) for a, b in zip(decks[::2], decks[1::2], strict=True))
    assert is_plausible(upcards_in_a_row, [(a, b) for a in PACK for b in PACK])
    assert is_plausible(Counter(map(first_dealer, seeds)), range(4))

    # The measure does see a bias: here, one deck in thirty has the jack of spades turned up.
    stacked = Counter("Js" if n % 30 == 0 else deck[20] for n, deck in enumerate(decks))
    assert not is_plausible(stacked, PACK)


def test_the_docs_program_checks_a_record_without_our_code(tmp_path, monkeypatch, capsys):
    docs = (Path(__file__).parents[2] / "docs" / "records.md").read_text()
    [program] = re.findall(r"```python\n(.*?)```", docs, re.DOTALL)
    record = played(house=rules("british", deck=28))
    (tmp_path / "record.json").write_text(record.model_dump_json())
    monkeypatch.chdir(tmp_path)
    exec(program, {})
    assert seed_hash(record.seed) in capsys.readouterr().out

    record.deals[2].deck = record.deals[2].deck[::-1]
    (tmp_path / "record.json").write_text(record.model_dump_json())
    with pytest.raises(AssertionError):
        exec(program, {})

    example = shuffle("00" * 32, 1, PACK)
    assert " ".join(example) in docs
    assert seed_hash("00" * 32) in docs


def test_five_hands_without_a_bower_come_about_one_time_in_eleven():
    record = record_of(game_of("9c Tc Qc Kc Ac / Jh Jd", "9h"))
    record.deals *= 5
    ann, bob, *_ = luck(record)
    assert ann["bowers"] == pytest.approx((0, 5 * 5 * 2 / 23, (18 * 17 / 23 / 22) ** 5))
    assert 0.08 < ann["bowers"].chance < 0.09
    assert (ann["aces"].dealt, bob["bowers"].dealt) == (5, 10)
    assert bob["bowers"].chance == pytest.approx((5 * 4 / 23 / 22) ** 5)


def test_fair_deals_give_what_is_expected_on_average():
    seats = [seat for number in range(25) for seat in luck(played(number, house=rules("british")))]
    for kind in ("bowers", "aces", "trumps"):
        dealt, expected = (sum(seat[kind][field] for seat in seats) for field in (0, 1))
        assert dealt == pytest.approx(expected, rel=0.05)


def test_an_honest_record_keeps_its_promise():
    for house in (rules("british"), rules(deals=8, farmers_hand="ace_no_face")):
        for moves in (None, 30):
            record = played(house=house, moves=moves)
            assert first_flaw(record, seed_hash(record.seed)) is None


@pytest.mark.parametrize(
    ("tamper", "flaw"),
    [
        (lambda r: setattr(r, "seed", "00" * 32), "not the one given"),
        (lambda r: setattr(r.deals[3], "deck", r.deals[3].deck[::-1]), "Deal 4 is not the deck"),
        (lambda r: r.deals.pop(2), "Deal 3 is not the deck"),
        (lambda r: setattr(r.deals[1], "dealer", r.deals[0].dealer), "wrong dealer"),
        (lambda r: r.deals[1].moves.pop(), "Deal 2 was not played to its end"),
        (lambda r: r.deals[0].moves[0].update(move="play Jd"), "could not play Jd"),
        (lambda r: r.deals.pop(), "do not add up"),
        (lambda r: vars(r).update(start_score=(1, 0), score=(r.score[0] + 1, r.score[1])), "0–0"),
    ],
)
def test_a_changed_record_is_caught(tamper, flaw):
    record = played()
    promised = seed_hash(record.seed)
    tamper(record)
    assert flaw in first_flaw(record, promised)


def test_an_import_has_nothing_to_verify():
    [record] = read_file(write_file(played(), NAMES))
    assert "no seed" in first_flaw(record, "00" * 32)
