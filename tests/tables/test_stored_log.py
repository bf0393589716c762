"""What users have stored must open, whole, in every later release. Never regenerate this log."""

from functools import reduce
from pathlib import Path

from app.tables.entries import Started, decode, encode
from app.tables.state import apply, begin

LOG = [
    decode(line) for line in (Path(__file__).parent / "half_played.jsonl").read_text().splitlines()
]


def fold(entries):
    return reduce(apply, entries[1:], begin(entries[0]))


def test_a_half_played_game_replays_to_the_same_card():
    table = fold(LOG)
    game, deal = table.match.game, table.match.game.deal
    assert (table.setup.name, table.step, game.number, game.score) == (
        "Sunday cards",
        50,
        3,
        (0, 5),
    )
    assert (deal.trump, deal.maker, deal.turn) == ("h", 1, 1)
    assert deal.hands[0] == ("Jd", "Qh", "Th", "Kd", "9s")
    assert sorted(table.setup.tally.values()) == [(1, 0), (1, 0), (1, 1), (1, 1)]


def test_every_entry_reads_back_as_it_was_written():
    assert [decode(encode(entry)) for entry in LOG] == LOG


def test_a_table_loads_alike_from_its_latest_start():
    latest = max(index for index, entry in enumerate(LOG) if isinstance(entry, Started))
    assert fold(LOG[latest:]) == fold(LOG)
