"""Deciding who sits where. Each function returns the new setup, or refuses."""

from collections.abc import Container
from typing import Any

from msgspec.structs import replace

from app.bots.levels import Level
from app.refusal import Refusal, forbidden
from app.rules.cards import SEATS, Seat, partner_of
from app.tables.setup import STAND_IN, Place, Setup
from app.tables.state import Table


def sit(table: Table, player: str, seat: Seat, now: float, *, patient: bool = False) -> Setup:
    setup, place = table.setup, table.setup.seats[seat]
    mine = setup.seat_of(player)
    if mine == seat:
        return setup
    if player in setup.barred or setup.practice or (setup.locked and mine is None):
        raise forbidden("This table is not taking players.")
    if place and place.holder:
        raise Refusal("seat_taken", "That seat is taken.")
    newcomer = Place(player=player, since=now, patient=patient)
    if match := table.playing:
        _require_fresh_eyes(table, player, seat)
        if match.start.rated and player not in match.seen:
            raise forbidden("Nobody can join a rated game once it has begun.")
        if setup.public and place:  # Or a second window could peek at the bot's hand and leave.
            newcomer = Place(bot=place.bot, next=player, since=now)
    elif mine is not None:
        setup = setup.seating(mine, None)
    setup = setup.but(requeued=setup.requeued - {player})
    return _hosted(setup.seating(seat, newcomer))


def seek(table: Table, party: list[str], now: float, *, patient: bool) -> Setup:
    """Seat one seeker anywhere, or two as partners."""
    free = table.setup.bot_seats() if table.playing else table.setup.empty_seats()
    pairs = [seat for seat in free if partner_of(seat) in free]
    # One seeker takes a seat that is no use to a pair, if there is one.
    options = pairs if len(party) == 2 else [seat for seat in free if seat not in pairs] + pairs
    if not options or table.status == "finished" or (patient and table.playing):
        raise Refusal("seat_taken", "That table is full.")
    for player, seat in zip(party, (options[0], partner_of(options[0])), strict=False):
        table = replace(table, setup=sit(table, player, seat, now, patient=patient))
    return table.setup


def vacate(table: Table, seat: Seat) -> Setup:
    """Unseat whoever is there. A game needs four, so in a game a bot takes over."""
    place = table.setup.seats[seat]
    bot = Place(bot=(place and place.bot) or STAND_IN)
    return _hosted(table.setup.seating(seat, bot if table.playing else None))


def leave(table: Table, player: str) -> Setup:
    seat = table.setup.seat_of(player)
    return table.setup if seat is None else vacate(table, seat)


def without(table: Table, players: Container[str]) -> Table:
    """The table less those seekers who have gone, and who would only hold up its next game."""
    for seat, player in table.setup.holders().items():
        if player in players:
            table = replace(table, setup=vacate(table, seat))
    return table


def remove(table: Table, host: str, seat: Seat, *, bar: bool) -> Setup:
    require_arranger(table, host)
    if table.setup.public:
        table.require_break()  # Or a host could be rid of a winning opponent.
    setup, removed = vacate(table, seat), table.setup.holders().get(seat)
    if removed and removed != host and (bar or setup.public):
        return setup.but(barred=setup.barred | {removed})
    return setup


def add_bot(table: Table, host: str, seat: Seat, level: Level) -> Setup:
    require_arranger(table, host)
    table.require_break()
    if seat in table.setup.holders():
        raise Refusal("seat_taken", "That seat is taken.")
    return table.setup.seating(seat, Place(bot=level))


def swap(table: Table, host: str, one: Seat, other: Seat) -> Setup:
    require_arranger(table, host)
    table.require_break()
    seats = table.setup.seats
    return table.setup.seating(one, seats[other]).seating(other, seats[one])


def rotate(setup: Setup) -> Setup:
    """New partners. After three rotations everyone has played with everyone."""
    return setup.but(seats=tuple(setup.seats[seat] for seat in (0, 3, 1, 2)))


def fill(setup: Setup, level: Level) -> Setup:
    """Bots in the empty seats. Seekers who chose to wait for people go back to the queue."""
    requeued = set()
    for seat in SEATS if setup.empty_seats() else ():
        place = setup.seats[seat]
        if place and place.patient and place.player:
            requeued.add(place.player)
        if place is None or place.patient:
            setup = setup.seating(seat, Place(bot=level))
    return _hosted(setup.but(requeued=frozenset(requeued)))


def amend(setup: Setup, seat: Seat, **changes: Any) -> Setup:
    place = setup.seats[seat]
    return setup.seating(seat, place and place.but(**changes))


def stand_in(table: Table, seat: Seat) -> Setup:
    if seat not in table.setup.people():
        return table.setup
    return amend(table.setup, seat, bot=STAND_IN)


def hand_over(table: Table, old: str, new: str) -> Setup:
    """One person under a new id: a guest who signed in, or who came back in another browser."""
    setup, seat = table.setup, table.setup.seat_of(old)
    if seat is None or setup.seat_of(new) is not None:
        return leave(table, old)
    if table.playing:
        _require_fresh_eyes(table, new, seat)
    setup = amend(setup, seat, **{"player" if old in table.sitting else "next": new})
    tally = dict(setup.tally)
    if old in tally:
        tally[new] = tally.pop(old).plus(tally.get(new))
    return setup.but(
        host=new if setup.host == old else setup.host,
        founder=new if setup.founder == old else setup.founder,
        tally=tally,
    )


def require_arranger(table: Table, player: str) -> None:
    table.require_host(player)
    if table.setup.quick or table.setup.practice:
        raise forbidden("This table's seats and rules are fixed.")


def _require_fresh_eyes(table: Table, player: str, seat: Seat) -> None:
    had = table.require_game().seen.get(player, table.setup.seat_of(player))
    if had not in (None, seat):
        raise forbidden("You have had another seat in this game, so you can't take this one.")


def _hosted(setup: Setup) -> Setup:
    """A table that has people has a host among them."""
    holders = list(setup.holders().values())
    host = setup.host if setup.host in holders else next(iter(holders), None)
    return setup.but(host=host, founder=setup.founder if setup.founder in holders else host)
