"""What one game adds to each of its players' history and statistics."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypeAlias

from app.records.record import Chooser, DealRecord, Decision, Record, Summary
from app.rules.cards import SEATS, Seat, team_of
from app.rules.deal import Deal
from app.rules.scoring import result

Result: TypeAlias = Literal["won", "lost", "tied", "unfinished", "imported"]
Role: TypeAlias = Literal["partner", "opponent"]

BOT = "bot"  # Stands for any bot where a partner or an opponent is named.
OWN_CHOICE: tuple[Chooser, ...] = ("person", "hint")


def result_for(game: Summary, seat: Seat) -> Result:
    if game.winner is not None:
        return "won" if game.winner == team_of(seat) else "lost"
    return "tied" if game.ending == "played_out" else "unfinished"


def company_of(game: Summary, player: str, seat: Seat) -> set[tuple[Role, str]]:
    """Whom this player played with and against."""
    return {
        ("partner" if team_of(other) == team_of(seat) else "opponent", who)
        for other in SEATS
        if other != seat
        for who in game.seats[other].players or [BOT]
        if who != player
    }


def tally(record: Record, deals: Sequence[Deal]) -> dict[str, Counter[str]]:
    """Each person's counts, under the names of `record_schema.COUNTS`."""
    counts: dict[str, Counter[str]] = {player: Counter() for player in record.people}
    for player, seat in record.people.items():
        how = result_for(record, seat)
        counts[player].update(
            games=int(how != "unfinished"), wins=int(how == "won"), ties=int(how == "tied")
        )
    # A loner's partner may make no move in a deal, which then goes with the seat's nearest move.
    nearest = {move["seat"]: move for deal in record.deals[::-1] for move in deal.moves[::-1]}
    for recorded, deal in zip(record.deals, deals, strict=True):
        nearest |= {move["seat"]: move for move in recorded.moves}
        if deal.phase == "over":
            for who, count in _counts(recorded, deal, nearest.values()):
                if who in counts:
                    counts[who][count] += 1
    return counts


def _counts(
    recorded: DealRecord, deal: Deal, nearest: Iterable[Decision]
) -> Iterator[tuple[str | None, str]]:
    outcome, points, _ = result(deal)
    made = deal.maker is not None and points[team_of(deal.maker)] > 0
    own = [decision for decision in (*recorded.moves, *nearest) if decision["by"] in OWN_CHOICE]
    for player, seat in {decision["player"]: decision["seat"] for decision in own}.items():
        yield player, "deals"
        if deal.maker is not None and team_of(seat) != team_of(deal.maker):
            yield player, "defences"
            if not made:
                yield player, "euchres"

    passes = 0
    for decision, (seat, move) in zip(recorded.moves, deal.moves, strict=True):
        if move.verb in ("under", "redeal"):
            continue
        player = decision["player"] if decision["by"] in OWN_CHOICE else None
        bid = f"{1 + passes // 4}_{(seat - deal.dealer - 1) % 4 + 1}"
        yield player, f"bids_{bid}"
        if move.verb == "pass":
            passes += 1
            continue
        yield player, f"calls_{bid}"
        yield player, f"made_{bid}" if made else f"euchred_{bid}"
        if outcome in ("march", "lone_march"):
            yield player, f"{outcome}es"
        if move.alone:
            yield player, "loners"
            if made:
                yield player, "loners_made"
        return
