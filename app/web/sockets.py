"""The two sockets: a table's and the lobby's."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from fastapi import APIRouter, WebSocket
from pydantic import TypeAdapter, ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import HTTPConnection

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


@router.websocket("/ws/tables/{typed}")
async def table_socket(socket: WebSocket, typed: str) -> None:
    async with _accepted(socket) as (site, line, caller, stay):
        me = await visitor_of(socket, site)
        viewer = Viewer(line, me.id if me else None, token_of(socket))
        stay.enter_context(site.limits.socket(caller, viewer.player))
        async with table_code(site, caller, typed, me) as code:
            room = await stay.enter_async_context(site.rooms.visit(code))
        await room.enter(viewer, me)
        stay.callback(room.exit, viewer)
        line.hand_over(Sitting(room, viewer, caller, site.limits).hear, stay.pop_all())


@router.websocket("/ws/lobby")
async def lobby_socket(socket: WebSocket) -> None:
    async with _accepted(socket) as (site, line, caller, stay):

        async def hear(_ping: bytes) -> None:  # A ping is all that there is to say here.
            site.limits.count("messages", caller)
            line.put(b'{"type":"pong"}')

        stay.enter_context(site.limits.socket(caller, None))
        site.lobby.watch(line)
        stay.callback(site.lobby.leave, line)
        line.hand_over(hear, stay.pop_all())


@asynccontextmanager
async def _accepted(
    socket: WebSocket,
) -> AsyncIterator[tuple[Site, SocketLine, HTTPConnection, AsyncExitStack]]:
    """Accept first and refuse afterwards, since a browser can read only a close frame's reason."""
    site, line = await site_of(socket), line_of(socket)
    if site.limits.enabled:
        line.intake = Allowance(*BYTES)
    # The limits need only the address, so the rest of the handshake need not be kept.
    caller = HTTPConnection({"type": "websocket", "client": socket.scope["client"]})
    await socket.accept()
    try:
        async with AsyncExitStack() as stay:
            yield site, line, caller, stay
    except Refusal as refusal:
        line.turn_away(refusal)
    except SQLAlchemyError:
        line.turn_away(paused())


@dataclass(slots=True)
class Sitting:
    """One socket's stay at a table."""

    room: Room
    viewer: Viewer
    caller: HTTPConnection
    limits: Limits
    messages: Allowance = field(default_factory=lambda: Allowance(*MESSAGES))
    chat_lines: Allowance = field(default_factory=lambda: Allowance(*CHAT_LINES))

    async def hear(self, text: bytes) -> None:
        """Deal with one message. A refusal that is raised from here closes the socket."""
        try:
            command = _parse(text)
            if isinstance(command, commands.MakeMove):
                await make_move(self.room, self.viewer, command)
                return
            if isinstance(command, commands.Say) and self._is_over(self.chat_lines):
                raise Refusal("rate_limited", "You are chatting too fast. Wait a few seconds.")
            if isinstance(command, commands.Ping):
                self.viewer.tell({"type": "pong"})
            else:
                await obey(self.room, self.viewer, command)
        except (Refusal, SQLAlchemyError) as error:
            self.viewer.refuse(error if isinstance(error, Refusal) else paused())
        if self._is_over(self.messages):
            refusal = Refusal("rate_limited", "Too many messages. Please slow down.")
            self.viewer.refuse(refusal)
            raise refusal
        self.limits.count("messages", self.caller)

    def _is_over(self, allowance: Allowance) -> bool:
        return self.limits.enabled and not allowance.take()


def _parse(text: bytes) -> commands.Command:
    try:
        return _read(text)
    except ValidationError as error:
        problems = error.errors(include_url=False)
        for problem in problems:
            problem["loc"] = problem["loc"][1:]  # Less the command's type, which the sender knows.
        raise Refusal("malformed", explain(problems)) from None
