"""What the drill's players saw and sent, held against what the database has afterwards."""

import random
from collections import Counter, defaultdict

from sqlalchemy import Connection, func, select

from app.db.record_schema import games, totals
from app.db.schema import log, players, ratings
from app.records.stored import Stored
from app.tables.entries import Moved, Started, decode
from bench.client import Person, Socket, Table

FAILURES = (
    "moves seen and then lost",
    "moves stored twice, or never sent",
    "games unfinished",
    "records missing, extra or wrong",
    "ratings missing or extra",
    "statistics missing or extra",
    "SIGTERMs that did not end cleanly",
    "tracebacks",
)


class Witnesses(Table):
    """A table whose players remember every move."""

    def __init__(self, ports: list[int], code: str, people: list[Person]) -> None:
        super().__init__(ports, code, people, think=lambda: random.uniform(0, 0.05))
        self.bots = "casual"
        self.seen: set[tuple[int, str]] = set()  # Each step, and the move that led to it.
        self.sent: set[tuple[int, str]] = set()
        self.undone = 0  # Times that someone came back to an earlier card.
        self.step = 0
        self._steps: dict[Socket, int] = {}

    def saw(self, socket: Socket) -> None:
        step = socket.view["step"]
        self.undone += step < self._steps.get(socket, 0)
        self._steps[socket] = step
        self.step = max(self.step, step)
        if last := socket.view.get("last_move"):
            self.seen.add((step, last["move"]))

    def moving(self, step: int, move: str) -> None:
        self.sent.add((step + 1, move))


def audit(db: Connection, tables: list[Witnesses]) -> Counter[str]:
    counts: Counter[str] = Counter()
    moves_of: defaultdict[str, list[str]] = defaultdict(list)  # By game.
    played: Counter[str] = Counter()
    rated: set[tuple[str, str]] = set()
    records = {row.id: Stored(*row).record() for row in db.execute(select(games))}
    for table in tables:
        stored: list[Moved] = []
        for text in db.scalars(select(log.c.entry).filter_by(code=table.code).order_by(log.c.seq)):
            if isinstance(entry := decode(text), Started):
                game, people = entry.game_id, entry.setup.people().values()
                played.update(people)
                rated |= {(player, game) for player in people if entry.rated}
            elif isinstance(entry, Moved):
                stored.append(entry)
                moves_of[game].append(entry.move)
        # A discard is seen as its verb alone.
        kept = {(n, text) for n, e in enumerate(stored, 1) for text in (e.move, e.move.split()[0])}
        by_people = {(n, e.move) for n, e in enumerate(stored, 1) if e.by == "person"}
        counts["moves seen"] += len(table.seen)
        counts["moves stored"] += len(stored)
        counts["moves seen and then lost"] += len(table.seen - kept) + table.undone
        counts["moves stored twice, or never sent"] += len(by_people - table.sent)
        counts["games unfinished"] += table.host.view["status"] != "finished"

    recorded = {
        id: [decision["move"] for deal in record.deals for decision in deal.moves]
        for id, record in records.items()
    }
    counts["games"] = len(moves_of)
    counts["records missing, extra or wrong"] = sum(
        recorded.get(game) != moves_of.get(game) for game in recorded.keys() | moves_of.keys()
    )
    rows = {(row.player, row.game) for row in db.execute(select(ratings))}
    counted = db.scalar(select(func.sum(players.c.rated_games))) or 0
    counts["ratings"] = len(rows)
    counts["ratings missing or extra"] = len(rows ^ rated) + abs(counted - len(rated))
    tallied = db.scalar(select(func.sum(totals.c.games))) or 0
    counts["statistics missing or extra"] = abs(tallied - played.total())
    return counts
