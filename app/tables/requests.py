"""What needs other people's agreement: an undo, conceding, calling off, and claiming a seat."""

from dataclasses import replace

from app.refusal import forbidden
from app.rules.cards import Seat, partner_of, team_of
from app.rules.game import undo_point
from app.tables import seating
from app.tables.entries import Arranged, Asked, Ended, Entry, Request, Undone
from app.tables.setup import Question
from app.tables.state import Table


def ask(table: Table, player: str, what: Question, claimed: Seat | None, now: float) -> Entry:
    if table.request:
        raise forbidden("The table has another question to answer first.")
    if table.setup.public and what != "concede":
        raise forbidden("That is for private tables only.")
    seat = _claimable(table, player, claimed) if what == "claim" else table.require_seat(player)
    others = tuple(other for other in table.setup.people() if other != seat)
    if what == "concede":
        others = tuple(other for other in others if other == partner_of(seat))
    if what == "claim" and not others:
        raise forbidden("Nobody is here to vouch for you. Use that player's personal link instead.")
    request = Request(what, player, seat, others)
    granted = _grant(table, request, now)  # This refuses now what could never be granted.
    return Asked(request, now) if others else granted


def answer(table: Table, player: str, now: float, *, agree: bool) -> Entry:
    request = table.request
    if request is None:
        raise forbidden("There is no question to answer.")
    seat = table.sitting.get(player)
    if not agree and (player == request.player or seat in request.waiting_for):
        return Asked(None, now)
    if seat not in request.waiting_for:
        raise forbidden("That question is not waiting for you.")
    if rest := tuple(other for other in request.waiting_for if other != seat):
        return Asked(replace(request, waiting_for=rest), now)
    return _grant(table, request, now)


def _claimable(table: Table, player: str, seat: Seat | None) -> Seat:
    if table.setup.seat_of(player) is not None:
        raise forbidden("You already have a seat.")
    if seat is None or seat not in table.setup.holders():
        raise forbidden("Name the seat of the player who you are.")
    return seat


def _grant(table: Table, request: Request, now: float) -> Entry:
    if request.what == "claim":
        holder = table.setup.holders()[request.seat]
        return Arranged(seating.hand_over(table, holder, request.player))
    match = table.require_game()
    if request.what == "concede":
        return Ended("conceded", 1 - team_of(request.seat), now)
    if request.what == "call_off":
        return Ended("called_off", None, now)
    keep = undo_point(match.game.deal, request.seat)
    if keep is None or keep < len(match.start.opening):
        raise forbidden("An undo can't cross the end of a deal, or a move that showed new cards.")
    return Undone(keep, now)
