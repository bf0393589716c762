"""The part of what a seat may see that a screen needs, as the fields of a `TableView`.

A view is made of parts with no field in common, so that a move rebuilds only the small ones.
"""

from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any, cast

from app.players.identity import Player
from app.rules.cards import SAME_COLOUR, SEATS, Seat
from app.rules.deal import Deal
from app.rules.game import Game
from app.rules.house import Rules, describe, preset_of
from app.rules.moves import PASS, spell
from app.rules.scoring import result
from app.rules.shuffle import seed_hash
from app.rules.view import Public, private_view, public_view
from app.tables.chores import bot_turn, bots_due
from app.tables.messages import DealSummary, LastDeal, SeatView, TableView
from app.tables.playing import has_coach
from app.tables.setup import BEATS, BOT_NAMES, Place
from app.tables.state import Table


def scene_view(
    table: Table,
    code: str,
    people: Mapping[str, Player],
    away: Mapping[str, float],
    *,
    paused: bool,
) -> TableView:
    """What everybody sees, and what stays the same from one card to the next."""
    setup, match, request = table.setup, table.match, table.request
    seats = [seat_view(seat, place, people, away) for seat, place in enumerate(setup.seats)]
    for player, seat in table.sitting.items():
        if (tally := setup.tally.get(player)) and (shown := seats[seat]):
            shown["games"], shown["wins"] = tally
    view: dict[str, Any] = {
        "code": code,
        "name": setup.name,
        "status": table.status,
        "public": setup.public,
        "quick": setup.quick,
        "practice": setup.practice,
        "locked": setup.locked,
        "paused": paused,
        "host": setup.seat_of(setup.host),
        "seats": seats,
        "pace": setup.pace,
        "beat": BEATS[setup.pace],
        "timer": setup.timer,
        "hints": setup.hints,
        "coach": has_coach(table),
        "next_seed_hash": None if table.playing else seed_hash(setup.seed),
        **rules_view(setup.rules),
    }
    if request:
        view["request"] = {
            "what": request.what,
            "name": people[request.player].name,
            "player": request.player,
            "seat": request.seat,
            "waiting_for": list(request.waiting_for),
        }
    if match:
        view |= score_view(match.game, over=match.ending is not None)
        view |= {
            "game_id": match.start.game_id,
            "seed_hash": seed_hash(match.start.seed),
            "rated": match.start.rated,
            "ending": match.ending,
            "winner": match.winner,
        }
    return cast(TableView, _given(view))


def action_view(table: Table, away: Mapping[str, float]) -> TableView:
    """What everybody sees, and what a card changes."""
    view = play_view(table.match.game) if table.match else TableView()
    view["step"] = table.step
    if table.status != "playing":
        view.pop("turn", None)
        if due := bots_due(table, away):
            view["deadline"] = round(due, 1)
    elif table.setup.timer and (turn := bot_turn(table)) and turn.by == "timeout":
        view["deadline"] = round(turn.due, 1)
    return view


def own_view(table: Table, player: str | None) -> TableView:
    """What one player alone sees."""
    if player in table.sitting and (match := table.playing):
        return hand_view(match.game.deal, table.sitting[player])
    setup, view = table.setup, TableView(hand=(), legal=[])
    if (seat := setup.seat_of(player)) is not None:
        view["seat" if player in table.sitting else "next_seat"] = seat
    if player in setup.follow:
        view["follow"] = setup.follow[player]
    if player in setup.requeued:
        view["requeue"] = True
    return view


def hand_view(deal: Deal, seat: Seat) -> TableView:
    private = private_view(deal, seat)
    return {"seat": seat, "hand": private.hand, "legal": list(map(spell, private.legal))}


def seat_view(
    seat: Seat, place: Place | None, people: Mapping[str, Player], away: Container[str] = ()
) -> SeatView | None:
    if place is None:
        return None
    if place.player:
        player = people[place.player]
        view = {
            "name": player.name,
            "id": player.id,
            "away": player.id in away or None,
            "stand_in": place.bot,
            "rating": player.rating,
            "provisional": player.provisional or None,
        }
    else:
        view = {
            "name": BOT_NAMES[seat],
            "bot": place.bot,
            "next": place.next and people[place.next].name,
        }
    return cast(SeatView, _given(view))


@lru_cache(maxsize=256)
def rules_view(rules: Rules) -> TableView:
    view = {
        "preset": preset_of(rules),
        "options": rules.model_dump(exclude_none=True),
        "rules": describe(rules),
    }
    return cast(TableView, _given(view))


def score_view(game: Game, *, over: bool) -> TableView:
    """The fields that change only from deal to deal."""
    public = public_view(game.deal)
    view: TableView = {
        "score": game.score,
        "deal": game.number,
        "dealer": public.dealer,
        "upcard": public.upcard,
    }
    finished = game.deals if public.phase == "over" else game.past
    if finished:
        view["last_deal"] = _last_deal(finished[-1])
    if over:
        view["sheet"] = [deal_summary(deal) for deal in finished]
    return view


def play_view(game: Game) -> TableView:
    """The fields that change from move to move."""
    public = public_view(game.deal)
    view: TableView = {"phase": public.phase}
    if public.turn is not None:
        view["turn"] = public.turn
    if last := public.last_move or (game.past and public_view(game.past[-1]).last_move):
        view["last_move"] = {"seat": last[0], "move": spell(last[1])}
    if public.trump and public.maker is not None:
        view["trump"], view["maker"], view["alone"] = public.trump, public.maker, public.alone
        if public.trump != "n":
            view["left_bower_suit"] = SAME_COLOUR[public.trump]
        if public.upcard_taken:
            view["upcard_taken"] = True
        if public.idle:
            view["idle"] = public.idle
        if public.lone_defender is not None:
            view["lone_defender"] = public.lone_defender
    if public.tricks or public.trick:
        played: dict[str, str] = {}
        won: list[Seat] = []
        for trick in public.tricks:
            slots = _SLOTS[len(won)]
            won.append(trick.winner)
            for seat, card in trick.plays:
                played[slots[seat]] = card
        for seat, card in public.trick:
            played[_SLOTS[len(won)][seat]] = card
        view["played"] = played
        if won:
            view["won"] = won
    elif said := _said(public):
        view["said"] = said
    return view


def deal_summary(deal: Deal) -> DealSummary:
    public = public_view(deal)
    summary = result(deal)._asdict() | {
        "dealer": public.dealer,
        "maker": public.maker,
        "trump": public.trump,
        "alone": public.alone or None,
    }
    return cast(DealSummary, _given(summary))


def _last_deal(deal: Deal) -> LastDeal:
    last = cast(LastDeal, deal_summary(deal))
    if tricks := public_view(deal).tricks:
        cards = dict(tricks[-1].plays)
        last["trick"], last["winner"] = [cards.get(seat) for seat in SEATS], tricks[-1].winner
    return last


def _said(public: Public) -> dict[str, str]:
    said, passes, made = {}, 0, False
    for seat, move in public.bids:
        made = made or move.verb in ("order", "call")
        passes += move == PASS
        if move == PASS and passes == 4 and not made:
            said = {str(seat): "turn down"}  # Round two starts with a clean slate.
        elif move.verb not in ("discard", "give"):
            said[str(seat)] = str(move)
    return said


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


_SLOTS = [[str(4 * trick + seat) for seat in SEATS] for trick in range(5)]
