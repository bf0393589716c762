"""Carrying out a viewer's command in a room."""

import time
from functools import partial

from app.players import manners
from app.refusal import Refusal, forbidden
from app.rules.view import view
from app.tables import chat, commands, playing, seating
from app.tables.audience import Viewer
from app.tables.decide import decide
from app.tables.entries import Entry
from app.tables.room import Room
from app.tables.state import Table


async def make_move(room: Room, viewer: Viewer, command: commands.MakeMove) -> None:
    def move(table: Table) -> Entry:
        return playing.person_moves(table, viewer.player, command.step, command.move, time.time())

    try:
        await room.submit(move)
    except Refusal as refusal:
        if refusal.code != "paused":
            raise
        room.held[viewer] = move


async def obey(
    room: Room, viewer: Viewer, command: commands.TableCommand | commands.Say | commands.AskHint
) -> None:
    player = viewer.player
    if player is None:
        raise forbidden("Choose a name first.")
    if isinstance(command, commands.Say):
        await _say(room, player, command.text)
    elif isinstance(command, commands.AskHint):
        await _hint(room, viewer)
    else:
        avoided: set[str] = set()
        if isinstance(command, commands.Sit) and room.table.setup.public:
            avoided = await room.services.database.read(manners.avoided_by, [player])
        await room.submit(partial(_decide, room, player, command, avoided))


def _decide(
    room: Room, player: str, command: commands.TableCommand, avoided: set[str], table: Table
) -> Entry | None:
    if avoided.intersection(table.setup.holders().values()):
        raise forbidden("You and a player here can't be seated together.")
    # Presence is not in the log, so `decide` knows nothing of it.
    if isinstance(command, commands.Start) and table.setup.quick:
        table = seating.without(table, room.away)
    entry = decide(table, player, command, room.moment())
    match command:
        case commands.StandIn(seat=seat) | commands.Ask(what="claim", seat=int(seat)):
            if table.setup.holders().get(seat) not in room.away:
                raise forbidden("That is only for the seat of a player who is away.")
    return entry


async def _say(room: Room, player: str, text: str) -> None:
    await room.open()
    chat.require_voice(room.table, player, text)
    await room.services.database.write(chat.store_line, room.code, player, text)
    room.services.notifier.send(f"chat:{room.code}")
    await room.look_around()


async def _hint(room: Room, viewer: Viewer) -> None:
    await room.open()
    table = room.table
    game = playing.require_coach(table, viewer.player).game
    hint = await room.services.bots.hint(view(game, table.require_seat(viewer.player)))
    if hint is None:
        raise Refusal("busy", "The coach is busy. Please ask again in a moment.")
    await room.submit(partial(playing.hinted, step=table.step))
    viewer.tell({"type": "hint", "step": table.step, "move": str(hint.move), "reason": hint.reason})
