"""What a table does by itself, and when: bots' moves, timeouts, and covering for the absent."""

from collections.abc import Mapping
from typing import NamedTuple

from app.bots.levels import Level
from app.records.record import Chooser
from app.rules.game import Game
from app.tables import seating
from app.tables.setup import BEATS, STAND_IN, Setup
from app.tables.state import Table

GRACE = 30  # Seconds away before a public seat gets a stand-in, or is freed between games.
HOST_GRACE = 15  # Outlasts a reload, so that the host's controls don't wander.
QUICK_WAIT = 20
DOZING_TIMER = 8  # For whoever ran out twice in a row, so that three people don't wait on and on.


class BotTurn(NamedTuple):
    due: float
    level: Level
    by: Chooser


class Chore(NamedTuple):
    due: float
    setup: Setup
    then_start: bool = False


def bot_turn(table: Table) -> BotTurn | None:
    """When a bot will make the next move, unless a person does first."""
    match = table.playing
    if match is None or (table.request and table.request.what == "undo"):
        return None
    seat, setup = match.game.deal.turn, table.setup
    assert seat is not None
    place = setup.seats[seat]
    if place and place.bot:
        return BotTurn(
            _shown_at(table, match.game), place.bot, "stand_in" if place.player else "bot"
        )
    if setup.timer:
        timer = setup.timer if match.timeouts[seat] < 2 else min(setup.timer, DOZING_TIMER)
        return BotTurn(_shown_at(table, match.game) + timer, STAND_IN, "timeout")
    return None


def _shown_at(table: Table, game: Game) -> float:
    """When the browsers will have finished showing the last move."""
    deal = game.deal
    if deal.moves:
        beats = 2.5 if deal.tricks and not deal.trick else 1
    else:
        beats = 6 if game.past else 2.5
    return table.at + beats * BEATS[table.setup.pace]


def bots_due(table: Table, away: Mapping[str, float]) -> float | None:
    """When a quick match stops waiting for people."""
    if not table.setup.quick or table.status != "waiting":
        return None
    places = [place for place in table.setup.seats if place and place.player not in away]
    return min((place.since + QUICK_WAIT for place in places if not place.patient), default=None)


def next_chore(table: Table, away: Mapping[str, float]) -> Chore | None:
    """The soonest change of seats that is called for. `away` has when each absence began."""
    setup, chores = table.setup, []
    holders, people = setup.holders(), setup.people()
    for seat, player in holders.items():
        holds_own_seat = seat in people
        if player not in away:
            if player in table.sitting and not holds_own_seat:
                chores.append(Chore(0, seating.amend(setup, seat, bot=None)))
        elif setup.public and (not table.playing or player not in table.sitting):
            chores.append(Chore(away[player] + GRACE, seating.vacate(table, seat)))
        elif setup.public and holds_own_seat:
            chores.append(Chore(away[player] + GRACE, seating.stand_in(table, seat)))

    here = [player for player in holders.values() if player not in away]
    if setup.founder in here and setup.host != setup.founder:
        chores.append(Chore(0, setup.but(host=setup.founder)))
    if setup.host and setup.host in away and here:
        chores.append(Chore(away[setup.host] + HOST_GRACE, setup.but(host=here[0])))

    if (due := bots_due(table, away)) is not None:
        with_bots = seating.fill(seating.without(table, away).setup, STAND_IN)
        chores.append(Chore(due, with_bots, then_start=True))
    return min(chores, key=lambda chore: chore.due, default=None)
