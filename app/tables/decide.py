"""From a player's command to the entry that it earns."""

from pydantic import ValidationError

from app.refusal import Refusal, explain, forbidden
from app.rules.house import Options, Preset, Rules, resolve
from app.tables import commands, playing, requests, seating
from app.tables.entries import Arranged, Entry, Started
from app.tables.playing import Moment
from app.tables.setup import PUBLIC_TIMER, Setup
from app.tables.state import Table


def decide(
    table: Table, player: str, command: commands.TableCommand, moment: Moment
) -> Entry | None:
    match command:
        case commands.Start():
            return _start(table, player, command, moment)
        case commands.Ask():
            return requests.ask(table, player, command.what, command.seat, moment.now)
        case commands.Answer():
            return requests.answer(table, player, moment.now, agree=command.agree)
        case commands.Sit():
            return seated(table, seating.sit(table, player, command.seat, moment.now), moment)
        case commands.Leave():
            setup = seating.leave(table, player)
        case commands.AddBot():
            setup = seating.add_bot(table, player, command.seat, command.level)
        case commands.Remove():
            setup = seating.remove(table, player, command.seat, bar=command.bar)
        case commands.Swap():
            setup = seating.swap(table, player, *command.seats)
        case commands.Configure():
            setup = _configure(table, player, command)
        case commands.StandIn():
            table.require_seat(player)
            if table.setup.public:
                raise forbidden("At a public table a bot stands in by itself, after a short wait.")
            setup = seating.stand_in(table, command.seat)
    return arranged(table, setup)


def arranged(table: Table, setup: Setup) -> Arranged | None:
    return None if setup == table.setup else Arranged(setup)


def seated(table: Table, setup: Setup, moment: Moment) -> Entry | None:
    """A quick match begins as its fourth player sits down."""
    if setup.quick and table.status == "waiting" and not setup.empty_seats():
        return playing.start(table, setup, moment)
    return arranged(table, setup)


def house_rules(preset: Preset, overrides: Options | None) -> Rules:
    try:
        return resolve(preset, overrides or Options())
    except ValidationError as error:
        raise Refusal("invalid", explain(error.errors())) from None


def _start(table: Table, player: str, command: commands.Start, moment: Moment) -> Started:
    setup = table.setup
    if setup.quick:
        setup = seating.amend(setup, table.require_seat(player), patient=False)
    else:
        seating.require_arranger(table, player)
    if command.bots:
        setup = seating.fill(setup, command.bots)
    if command.rotate:
        setup = seating.rotate(setup)
    return playing.start(table, setup, moment)


def _configure(table: Table, player: str, command: commands.Configure) -> Setup:
    seating.require_arranger(table, player)
    setup = table.setup
    changes = command.model_dump(include={"name", "pace", "hints", "locked"}, exclude_none=True)
    if command.preset or command.rules:
        table.require_break()
        changes["rules"] = house_rules(command.preset or "standard", command.rules)
    if "timer" in command.model_fields_set:
        changes["timer"] = command.timer or (PUBLIC_TIMER if setup.public else None)
    if setup.public and changes.keys() - {"name"}:
        table.require_break()  # Strangers agreed to the terms that they sat down to.
    return setup.but(**changes)
