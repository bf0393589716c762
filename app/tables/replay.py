"""A record as the live table would have sent it: a snapshot, and then a patch for each position."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from msgspec.structs import replace
from typing_extensions import TypedDict

from app.records.record import (
    UNKNOWN,
    Chooser,
    DealRecord,
    Decision,
    Record,
    Summary,
    known_move,
    positions,
)
from app.rules.cards import Seat, partner_of
from app.rules.game import Game
from app.rules.legal import legal_moves
from app.rules.moves import parse_move
from app.tables.messages import SeatView, TableView
from app.tables.patches import diff
from app.tables.setup import BOT_NAMES
from app.tables.views import play_view, rules_view, score_view


class MoveMade(TypedDict):
    seat: Seat
    move: str
    by: Chooser
    notes: list[str]


class Frame(TypedDict):
    """One position: `index` moves into a deal, both counted from 0."""

    deal: int
    index: int
    patch: dict[str, Any]  # From the frame before; for the first, from the snapshot.
    made: MoveMade | None  # The move that led here.


def seat_names(game: Summary, names: Mapping[str, str]) -> list[str]:
    """What to call each seat. One that changed hands has the name of everyone who held it."""
    return [
        held.name or " / ".join(names[player] for player in held.players) or BOT_NAMES[seat]
        for seat, held in enumerate(game.seats)
    ]


def snapshot(record: Record, names: Mapping[str, str]) -> TableView:
    seats: list[SeatView | None] = [
        {"name": name, "bot": held.bot} if held.bot and not held.players else {"name": name}
        for name, held in zip(seat_names(record, names), record.seats, strict=True)
    ]
    return {"status": "playing", "game_id": record.id, "seats": seats, **rules_view(record.rules)}


def frames(record: Record) -> Iterator[list[Frame]]:
    """Each deal's frames."""
    before: TableView = {}
    step = 0
    for number, states in groupby(positions(record), key=lambda position: position[0].number):
        deal = record.deals[number - 1]
        shown = []
        for game, _ in states:
            index = len(game.deal.moves)
            view = _view(game, deal)
            view["deal"], view["step"] = number, step
            made = _made(deal, index - 1) if index else None
            shown.append(Frame(deal=number - 1, index=index, patch=diff(before, view), made=made))
            before, step = view, step + 1
        yield shown


def _made(deal: DealRecord, index: int) -> MoveMade:
    decision = deal.moves[index]
    move, notes = str(known_move(decision)), decision.get("notes", [])
    return {"seat": decision["seat"], "move": move, "by": decision["by"], "notes": notes}


def _view(game: Game, deal: DealRecord) -> TableView:
    game = replace(game, past=())  # In an import, the deal before may have no result.
    view = score_view(game, over=False) | play_view(game)
    view["hands"] = list(game.deal.hands)
    if game.deal.phase == "call":  # The table tells from these whether the dealer is stuck.
        view["legal"] = list(map(str, legal_moves(game.deal)))
    guesses = [move for move in deal.moves[: len(game.deal.moves)] if "guessed" in move]
    if deal.unknown or guesses:
        _hide_guesses(view, deal, guesses)
    return view


def _hide_guesses(view: TableView, deal: DealRecord, guesses: list[Decision]) -> None:
    """Show as unknown each card that an import only supposed to be where it is."""
    hidden = set(deal.unknown)
    named = {card for decision in deal.moves for card in known_move(decision).cards}
    for guess in guesses:
        # Whoever parted with an unknown card may have kept any of those that they never show.
        if guess["move"].startswith("give"):
            hidden.update(view["hands"][partner_of(guess["seat"])])
        hidden.update(view["hands"][guess["seat"]], parse_move(guess["move"]).cards)
    hidden -= named

    def face(card: str) -> str:
        return UNKNOWN if card in hidden else card

    view["hands"] = [
        (
            *(card for card in hand if card not in hidden),
            *[UNKNOWN] * len(hidden.intersection(hand)),
        )
        for hand in view["hands"]
    ]
    if "played" in view:
        view["played"] = {slot: face(card) for slot, card in view["played"].items()}
    if last := view.get("last_move"):
        last["move"] = " ".join(map(face, last["move"].split()))
    if trick := view.get("last_deal", {}).get("trick"):
        trick[:] = [card and face(card) for card in trick]
