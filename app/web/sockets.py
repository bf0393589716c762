"""The two sockets: a table's and the lobby's."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import APIRouter, WebSocket
from pydantic import TypeAdapter, ValidationError
from sqlalchemy.exc import SQLAlchemyError

from app.refusal import Refusal, explain
from app.tables import commands
from app.tables.audience import Viewer
from app.tables.obey import make_move, obey
from app.tables.room import Room, paused
from app.web.deps import site_of, table_code, token_of, visitor_of
from app.web.limits import Allowance, Limits
from app.web.line import SocketLine, line_of
from app.web.site import Site

router = APIRouter()
_read: Callable[[bytes], commands.Command] = TypeAdapter(commands.Command).validator.validate_json

# Each is a rate a second, and a burst. A move that is accepted counts as bytes only.
BYTES = (32 * 1024, 128 * 1024)
MESSAGES = (10, 100)
CHAT_LINES = (0.5, 10)


@asynccontextmanager
async def _accepted(socket: WebSocket) -> AsyncIterator[tuple[Site, SocketLine]]:
    """Accept first and refuse afterwards, since a browser can read only a close frame's reason."""
    site, line = await site_of(socket), line_of(socket)
    if site.limits.enabled:
        line.intake = Allowance(*BYTES)
    await socket.accept()
    try:
        yield site, line
    except Refusal as refusal:
        line.turn_away(refusal)
    except SQLAlchemyError:
        line.turn_away(paused())


@router.websocket("/ws/tables/{typed}")
async def table_socket(socket: WebSocket, typed: str) -> None:
    async with _accepted(socket) as (site, line):
        me = await visitor_of(socket, site)
        viewer = Viewer(line, me.id if me else None, token_of(socket))
        with site.limits.socket(socket, viewer.player):
            async with table_code(site, socket, typed, me) as code, site.rooms.visit(code) as room:
                await room.enter(viewer, me)
                try:
                    # As a task of its own, a move wakes it without resuming all the middleware.
                    await asyncio.create_task(_converse(room, viewer, socket, site.limits))
                finally:
                    room.exit(viewer)


@router.websocket("/ws/lobby")
async def lobby_socket(socket: WebSocket) -> None:
    async with _accepted(socket) as (site, line):
        with site.limits.socket(socket, None):
            site.lobby.watch(line)
            try:
                while await line.next_message() is not None:
                    site.limits.count("messages", socket)
                    line.put(b'{"type":"pong"}')  # A ping is all that there is to say here.
            finally:
                site.lobby.leave(line)


async def _converse(room: Room, viewer: Viewer, socket: WebSocket, limits: Limits) -> None:
    line, limited = line_of(socket), limits.enabled
    messages, chat_lines = Allowance(*MESSAGES), Allowance(*CHAT_LINES)
    while (text := await line.next_message()) is not None:
        try:
            command = _parse(text)
            if isinstance(command, commands.MakeMove):
                await make_move(room, viewer, command)
                continue
            if isinstance(command, commands.Say) and limited and not chat_lines.take():
                raise Refusal("rate_limited", "You are chatting too fast. Wait a few seconds.")
            if isinstance(command, commands.Ping):
                viewer.tell({"type": "pong"})
            else:
                await obey(room, viewer, command)
        except (Refusal, SQLAlchemyError) as error:
            viewer.refuse(error if isinstance(error, Refusal) else paused())
        if limited and not messages.take():
            refusal = Refusal("rate_limited", "Too many messages. Please slow down.")
            viewer.refuse(refusal)
            raise refusal
        limits.count("messages", socket)


def _parse(text: bytes) -> commands.Command:
    try:
        return _read(text)
    except ValidationError as error:
        problems = error.errors(include_url=False)
        for problem in problems:
            problem["loc"] = problem["loc"][1:]  # Less the command's type, which the sender knows.
        raise Refusal("malformed", explain(problems)) from None
