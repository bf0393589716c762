"""Records of games of random moves, dealt from a seed as the server deals."""

import random
import secrets
from datetime import UTC, datetime, timedelta

from app.records.record import DealRecord, Record, SeatRecord, final_deals
from app.records.store import save_game
from app.rules.game import deal_again, new_game, next_dealer, play
from app.rules.legal import legal_moves
from app.rules.scoring import leader
from app.rules.shuffle import first_dealer, shuffle
from tests.notation import rules

NAMES = ["Ann", "Bob", "Cy", "Di"]
DAY_ONE = datetime(2026, 3, 1, 12, tzinfo=UTC)


def record_of(game, people=("ann", "bob", "cy", "di"), *, number=0, **fields):
    """The record of a game, which ended `number` days after day one. None is a bot's seat."""

    def decision(seat, move):
        by = "person" if people[seat] else "bot"
        return {"seat": seat, "move": str(move), "by": by, "player": people[seat]}

    given = {
        "id": f"game{number}",
        "table": "TABLE",
        "public": False,
        "rated": False,
        "rules": game.rules,
        "seats": [SeatRecord(players=[p]) if p else SeatRecord(bot="casual") for p in people],
        "started_at": DAY_ONE + timedelta(days=number, minutes=-20),
        "finished_at": DAY_ONE + timedelta(days=number),
        "seed": None,
        "ending": "played_out" if game.over else "called_off",
        "score": game.score,
        "winner": leader(game.score) if game.over else None,
        "deals": [
            DealRecord(dealer=d.dealer, deck=d.deck, moves=[decision(*made) for made in d.moves])
            for d in game.deals
        ],
    }
    return Record(**given | fields)


def played(number=0, people=("ann", "bob", "cy", "di"), *, house=None, moves=None, **fields):
    """A whole game, or one that was called off after so many moves."""
    house, rng = house or rules(), random.Random(number)
    seed = rng.randbytes(32).hex()
    game = new_game(house, first_dealer(seed), shuffle(seed, 1, house.pack))
    made = 0
    while not game.over and made != moves:
        legal = legal_moves(game.deal)
        passes = legal[0].verb == "pass" and rng.random() < 0.65
        game, made = play(game, legal[0] if passes else rng.choice(legal)), made + 1
        if game.deal.phase == "over" and not game.over:
            deck = shuffle(seed, game.number + 1, house.pack)
            game = deal_again(game, next_dealer(game.deal), deck)
    return record_of(game, people, number=number, **{"seed": seed} | fields)


def put_on_record(server, record):
    """Store a game at a running server, under an id of its own, which is returned."""
    record.id = secrets.token_hex(10)
    server.run(server.database.write(save_game, record, final_deals(record)))
    return record.id


def four_guests(server):
    people = [server.guest(name) for name in NAMES]
    return people, [person.id for person in people]
