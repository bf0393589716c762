"""A table's state, which is a pure fold over its log."""

from functools import reduce

from msgspec.structs import replace

from app.bots.levels import Level
from app.records.record import Chooser, Ending
from app.refusal import Refusal, forbidden
from app.rules.cards import Seat, Team, team_of
from app.rules.game import Game, deal_again, new_game, next_dealer, play, rewind
from app.rules.moves import parse_move
from app.rules.scoring import leader
from app.rules.value import Value
from app.tables.entries import (
    Arranged,
    Asked,
    Closed,
    Ended,
    Entry,
    Hinted,
    Moved,
    Request,
    Resumed,
    Started,
    Undone,
)
from app.tables.setup import Place, Setup, Status, Tally


class Match(Value):
    """A game at a table: the cards, and who played them."""

    start: Started
    game: Game
    seen: dict[str, Seat]  # Everyone who has been shown a hand, in order, and which seat's.
    bots: dict[Seat, Level]  # Each bot that has had a seat of its own.
    choosers: tuple[tuple[Chooser, str | None], ...] = ()  # For each move, with whose seat it was.
    hinted: frozenset[int] = frozenset()  # The moves, by number, for which a hint was shown.
    timeouts: tuple[int, ...] = (0, 0, 0, 0)  # How often in a row each seat has run out of time.
    ending: Ending | None = None
    winner: Team | None = None


class Table(Value):
    setup: Setup
    sitting: dict[str, Seat]  # Who may see which seat's cards.
    status: Status = "waiting"
    step: int = 0
    at: float = 0  # When the current turn began, or the game ended.
    match: Match | None = None  # It stays when it is over, until the next begins.
    request: Request | None = None
    closed: bool = False

    @property
    def playing(self) -> Match | None:
        return self.match if self.status == "playing" else None

    def require_game(self) -> Match:
        if self.status == "playing" and self.match:
            return self.match
        raise forbidden("No game is being played.")

    def require_seat(self, player: str | None) -> Seat:
        if player in self.sitting:
            return self.sitting[player]
        raise forbidden("Only a player at this table can do that.")

    def require_host(self, player: str | None) -> None:
        if player is None or player != self.setup.host:
            raise forbidden("Only the host can do that.")

    def require_break(self) -> None:
        if self.playing:
            raise forbidden("That has to wait until this game is over.")


def no_such_table() -> Refusal:
    return Refusal("not_found", "There is no table with that code.")


def begin(entry: Entry) -> Table:
    """The table after an entry that needs no earlier one."""
    assert isinstance(entry, Arranged | Started)
    return apply(Table(entry.setup, {}), entry)


def apply(table: Table, entry: Entry) -> Table:
    match entry:
        case Moved():
            return _moved(table, entry)
        case Arranged():
            return _arranged(table, entry.setup)
        case Started():
            game = new_game(
                entry.setup.rules, entry.dealer, entry.deck, entry.score, entry.deals_played
            )
            game = reduce(play, map(parse_move, entry.opening), game)
            table = Table(
                entry.setup, {}, "playing", entry.step, entry.at, Match(entry, game, {}, {})
            )
            return _arranged(table, entry.setup)
        case Undone():
            match = table.require_game()
            undone = len(match.game.deal.moves) - entry.keep
            match = replace(
                match, game=rewind(match.game, entry.keep), choosers=match.choosers[:-undone]
            )
            return replace(table, match=match, step=table.step + 1, at=entry.at, request=None)
        case Hinted():
            match = table.require_game()
            return replace(table, match=replace(match, hinted=match.hinted | {len(match.choosers)}))
        case Asked():
            # The clock stands still while an undo is being decided.
            at = entry.at if table.request and table.request.what == "undo" else table.at
            return replace(table, request=entry.request, at=at)
        case Ended():
            return _ended(replace(table, at=entry.at), entry.ending, entry.winner)
        case Resumed():
            return replace(table, at=entry.at)
        case Closed():
            return replace(table, closed=True)


def _arranged(table: Table, setup: Setup) -> Table:
    places = {seat: place for seat, place in enumerate(setup.seats) if place}
    sitting = {place.player: seat for seat, place in places.items() if place.player}
    if match := table.playing:
        bots = {seat: place.bot for seat, place in places.items() if place.bot and not place.player}
        table = replace(
            table, match=replace(match, seen=match.seen | sitting, bots=match.bots | bots)
        )
    # A request was put to particular people, so it lapses when they change.
    request = table.request if setup.seats == table.setup.seats else None
    return replace(table, setup=setup, sitting=sitting, request=request)


def _moved(table: Table, entry: Moved) -> Table:
    match = table.require_game()
    seat = match.game.deal.turn
    assert seat is not None
    place = table.setup.seats[seat]
    assert place
    game = play(match.game, parse_move(entry.move))
    if entry.deck:
        game = deal_again(game, next_dealer(game.deal), entry.deck)
    timeouts = match.timeouts
    if entry.by == "timeout" or timeouts[seat]:
        in_a_row = timeouts[seat] + 1 if entry.by == "timeout" else 0
        timeouts = (*timeouts[:seat], in_a_row, *timeouts[seat + 1 :])
    choosers = (*match.choosers, (entry.by, place.player))
    table = replace(
        table,
        match=replace(match, game=game, choosers=choosers, timeouts=timeouts),
        step=table.step + 1,
        at=entry.at,
        request=None if table.request and table.request.what == "undo" else table.request,
    )
    if entry.deck:
        return _seat_latecomers(table)
    if game.deal.phase == "over":
        return _ended(table, "played_out", leader(game.score))
    return table


def _seat_latecomers(table: Table) -> Table:
    setup = table.setup
    for seat, place in enumerate(setup.seats):
        if place and place.next:
            setup = setup.seating(seat, Place(player=place.next, since=place.since))
    return table if setup is table.setup else _arranged(table, setup)


def _ended(table: Table, ending: Ending, winner: Team | None) -> Table:
    match = replace(table.require_game(), ending=ending, winner=winner)
    tally = dict(table.setup.tally)
    if ending in ("played_out", "conceded") and not table.setup.practice:
        for player, seat in table.sitting.items():
            tally[player] = Tally(1, int(team_of(seat) == winner)).plus(tally.get(player))
    setup = table.setup.but(tally=tally)
    return _seat_latecomers(
        replace(table, setup=setup, status="finished", match=match, request=None)
    )
