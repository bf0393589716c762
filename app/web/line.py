"""uvicorn's WebSocket connection, changed to suit thousands of quiet sockets.

ASGI's `send` waits, with no timeout, for a client that has stopped reading, and its `close` does
too. Here the transport's buffer is the socket's bounded queue and the event loop is its writer.

An ASGI call lasts as long as its socket, and holds every layer of middleware all that time. Here a
route shakes hands, hands the socket over to a listener, and returns.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import lru_cache
from typing import Any, cast

from starlette.websockets import WebSocket
from uvicorn._types import ASGIReceiveEvent
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import State

from app.refusal import Refusal
from app.web.limits import Allowance

BACKLOG_BYTES = 64 * 1024  # Unsent, beyond the kernel's buffer: a whole game's patches.
PIECE_BYTES = 1024
# 44xx means that there is no use in trying again.
CLOSE_CODES = {"signed_out": 4401, "forbidden": 4403, "not_found": 4404}
TRY_AGAIN_LATER = 1013
_OPEN = State.OPEN  # Looking an enum's member up is slow, and this is done for every frame.
_WHOLE_TEXT = 0x81
Listener = Callable[[bytes], Awaitable[None]]


@lru_cache(maxsize=2048)
def _header(length: int) -> bytes:
    """Of a text frame. Having the library build each frame costs more than encoding its patch."""
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[:-length]


def _is_one_short_frame(data: bytes) -> bool:
    """By RFC 6455: a final frame, masked, whose length is in its second byte and fills the read."""
    return 6 <= len(data) < 132 and data[0] >= 0x80 and data[1] == 0x80 + len(data) - 6


class SocketLine(WebSocketsSansIOProtocol):
    # What every move touches. With more than 30 attributes left, each socket would need a dict.
    __slots__ = (
        *("_unsent", "intake", "close_sent", "conn", "curr_msg_data_type", "frames"),
        *("handshake_initiated", "loop", "queue", "read_paused", "tasks", "transport"),
        *("_in_step", "request", "response", "scope"),
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Pings and fragments never reach the app, so only a limit on bytes stops a flood of them.
        self.intake: Allowance | None = None
        self._unsent = b""
        # A move is one short frame, and the library's parser takes 7% of a move's CPU. So
        # such frames go round it, until a read of any other shape may have left it part-way.
        self._in_step = False

    def hand_over(self, listener: Listener, parting: AsyncExitStack) -> None:
        """From now on `listener` gets each message in turn, and `parting` closes after the last."""
        early, self.queue = self.queue, cast(Any, Inbox(self, listener, parting))
        while not early.empty():
            self.queue.put_nowait(early.get_nowait())

    def put(self, frame: bytes) -> None:
        """Send once the loop has told every table: code runs far slower after a system call."""
        if not self._unsent:
            self.loop.call_soon(self._send_frames)
        self._unsent += _header(len(frame)) + frame
        if len(self._unsent) > PIECE_BYTES:
            self._send_frames()

    def turn_away(self, refusal: Refusal) -> None:
        """Close with a reason. The viewer is gone at once, whatever the client does."""
        if not self._is_open():
            return
        self._send_frames()
        code = CLOSE_CODES.get(refusal.code, TRY_AGAIN_LATER)
        self.conn.send_close(code, refusal.message)
        self._flush()
        self.close_sent = True
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code})
        self.close_timer = self.loop.call_later(self.close_timeout, self.transport.abort)
        self.read_on()

    def read_on(self) -> None:
        if self.read_paused and not self.transport.is_closing():
            self.read_paused = False
            self.transport.resume_reading()

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"]["line"] = {"line": self}
            self._in_step = True

    async def run_asgi(self) -> None:
        try:
            with suppress(ClientDisconnected):
                await self.app(self.scope, self.receive, self.send)
        except Exception:
            self.logger.exception("A socket's route failed")
        if not isinstance(self.queue, Inbox) and not self.close_timer:
            self.transport.close()
        self.request.headers.clear()  # The parser keeps hold of the request itself.
        del self.scope, self.request, self.response

    def data_received(self, data: bytes) -> None:
        self._in_step = self._in_step and _is_one_short_frame(data)
        if self._in_step and data[0] == _WHOLE_TEXT:
            if self._affords(len(data)):
                self._deliver(apply_mask(data[6:], data[2:6]))
            return
        # One read can hold 40,000 tiny frames, and no other table moves while they are parsed.
        for start in range(0, len(data), PIECE_BYTES):
            piece = data[start : start + PIECE_BYTES]
            if self._affords(len(piece)):
                super().data_received(piece)
            if self.transport.is_closing():
                return

    def handle_events(self) -> None:
        """Each frame that comes hard on the heels of another costs as much as a whole piece."""
        crowded = len(self.conn.events) - 1
        if crowded <= 0 or self._affords(crowded * PIECE_BYTES):
            super().handle_events()

    def send_receive_event_to_app(self) -> None:
        message, self.frames = b"".join(self.frames), []
        self._deliver(message)

    def handle_ping(self) -> None:
        self._flush()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.transport.abort()  # A plain close would wait for a dead peer to read.

    def _deliver(self, message: bytes) -> None:
        """uvicorn stops reading after every message, at two system calls. We stop when behind."""
        if self.close_sent:
            return
        if not self.queue.empty() and not self.read_paused:
            self.read_paused = True
            self.transport.pause_reading()
        self.queue.put_nowait({"type": "websocket.receive", "bytes": message})

    def _affords(self, size: int) -> bool:
        if self.intake is None or self.intake.take(size):
            return True
        self.turn_away(Refusal("rate_limited", "Too much was sent."))
        self.transport.abort()
        return False

    def _is_open(self) -> bool:
        return self.conn.state is _OPEN and not self.transport.is_closing()

    def _send_frames(self) -> None:
        frames, self._unsent = self._unsent, b""
        if frames and self._is_open():
            self._write(frames)

    def _flush(self) -> None:
        if not self.transport.is_closing():
            self._write(b"".join(self.conn.data_to_send()))

    def _write(self, data: bytes) -> None:
        self.transport.write(data)
        if self.transport.get_write_buffer_size() > BACKLOG_BYTES:
            self.transport.abort()  # The client comes back to a fresh snapshot.


class Inbox:
    """Takes the place of uvicorn's queue of events. It has a task only while it has work."""

    __slots__ = ("_events", "_line", "_listener", "_parting", "_task")

    def __init__(self, line: SocketLine, listener: Listener, parting: AsyncExitStack) -> None:
        self._line, self._listener, self._parting = line, listener, parting
        self._events: list[ASGIReceiveEvent] = []
        self._task: asyncio.Task[None] | None = None

    def empty(self) -> bool:
        return not self._events

    def put_nowait(self, event: ASGIReceiveEvent) -> None:
        self._events.append(event)
        if self._task is None:
            self._task = self._line.loop.create_task(self._work())
            self._line.tasks.add(self._task)  # The server waits for these as it stops.

    async def _work(self) -> None:
        line = self._line
        while self._events:
            events, self._events = self._events, []
            for event in events:
                try:
                    if event["type"] != "websocket.receive":
                        await self._parting.aclose()
                    elif not line.close_sent:
                        await self._listener(event["bytes"] or b"")
                except Refusal as refusal:
                    line.turn_away(refusal)
                except Exception:
                    line.logger.exception("A socket's listener failed")
                    line.transport.abort()
        line.read_on()
        line.tasks.discard(self._task)
        self._task = None
        if line.disconnected:  # Or these would wait in a cycle for a rare, full collection.
            line.conn.parser.close()
            del self._line, self._listener


def line_of(socket: WebSocket) -> SocketLine:
    return cast(SocketLine, socket.scope["extensions"]["line"]["line"])
