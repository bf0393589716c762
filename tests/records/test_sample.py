import zlib

from app.records.fairness import first_flaw
from app.records.sample import sample_game
from app.rules.shuffle import seed_hash


def test_the_sample_is_an_honest_game_and_never_changes():
    record = sample_game()
    assert first_flaw(record, seed_hash(record.seed)) is None
    # Databases hold its review. If it must change, delete that review in a migration.
    moves = " ".join(decision["move"] for deal in record.deals for decision in deal.moves)
    assert zlib.crc32(moves.encode()) == 3785655145
