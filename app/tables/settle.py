"""What a finished game leaves behind: its record and, if it was rated, the ratings."""

from datetime import UTC, datetime

from sqlalchemy import Connection

from app.players.identity import current_ids
from app.players.ratings import rate_game
from app.records.record import DealRecord, Decision, Record, SeatRecord
from app.records.store import save_game
from app.rules.cards import SEATS, Seat
from app.tables.state import Match, Table

DOZED_OFF = 5  # Timeouts in a row at the end, which is walking out with the tab left open.


def settle(db: Connection, code: str, table: Table) -> None:
    match = table.match
    assert match
    ids = current_ids(db, match.seen)
    rated = match.start.rated and not _had_a_no_show(table, match)
    save_game(db, _record(code, table, match, ids, rated=rated), match.game.deals)
    if rated:
        seated = list(match.start.setup.people().values())
        walkers = [seat for seat in SEATS if _walked_out(table, match, seat)]
        finished = match.ending != "abandoned"
        rate_game(
            db, match.start.game_id, seated, walkers, match.winner, table.at, finished=finished
        )


def _had_a_no_show(table: Table, match: Match) -> bool:
    """A quick match starts by itself, perhaps just after a seeker has closed their tab."""
    came = {player for by, player in match.choosers if by == "person"}
    stood_in_for = table.sitting.keys() - table.setup.people().values()
    return table.setup.quick and bool(stood_in_for - came)


def _walked_out(table: Table, match: Match, seat: Seat) -> bool:
    return seat not in table.setup.people() or match.timeouts[seat] >= DOZED_OFF


def _record(code: str, table: Table, match: Match, ids: dict[str, str], *, rated: bool) -> Record:
    assert match.ending
    choosers = iter(match.choosers)
    deals = [
        DealRecord(
            dealer=deal.dealer,
            deck=deal.deck,
            moves=[
                Decision(seat=seat, move=str(move), by=by, player=player and ids[player])
                for (seat, move), (by, player) in zip(deal.moves, choosers, strict=False)
            ],
        )
        for deal in match.game.deals
    ]
    seats = [
        SeatRecord(
            players=list({ids[player]: None for player, had in match.seen.items() if had == seat}),
            bot=match.bots.get(seat),
        )
        for seat in SEATS
    ]
    return Record(
        id=match.start.game_id,
        table=code,
        public=table.setup.public,
        rated=rated,
        rules=match.game.rules,
        seats=seats,
        started_at=datetime.fromtimestamp(match.start.at, UTC),
        finished_at=datetime.fromtimestamp(table.at, UTC),
        seed=match.start.seed,
        ending=match.ending,
        score=match.game.score,
        winner=match.winner,
        deals=deals,
    )
