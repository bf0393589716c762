"""uvicorn's WebSocket connection, with a way to send that never waits.

ASGI's `send` waits, with no timeout, for a client that has stopped reading, and its `close` does
too. Here the transport's buffer is the socket's bounded queue and the event loop is its writer,
which also spares a task, and its waking, for every socket.
"""

from typing import cast

from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State

from app.refusal import Refusal
from app.web.limits import Allowance

BACKLOG_BYTES = 64 * 1024  # Unsent, beyond the kernel's buffer: a whole game's patches.
# 44xx means that there is no use in trying again.
CLOSE_CODES = {"signed_out": 4401, "forbidden": 4403, "not_found": 4404}
TRY_AGAIN_LATER = 1013
# The header of a text frame, for each length that a move's patch may have.
_SHORT_TEXT = [
    Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[: 2 if length < 126 else 4]
    for length in range(512)
]


class SocketLine(WebSocketsSansIOProtocol):
    # Pings and fragments never reach the app, so only a limit on bytes can stop a flood of them.
    intake: Allowance | None = None

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"]["line"] = {"line": self}

    def data_received(self, data: bytes) -> None:
        if self.intake and not self.intake.take(len(data)):
            self.turn_away(Refusal("rate_limited", "Too much was sent."))
            self.transport.abort()
        else:
            super().data_received(data)

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading after every message, at two system calls. We stop when behind."""
        message, self.frames = b"".join(self.frames), []
        if self.close_sent:
            return
        self.queue.put_nowait({"type": "websocket.receive", "bytes": message})
        if self.queue.qsize() > 1 and not self.read_paused:
            self.read_paused = True
            self.transport.pause_reading()

    def handle_ping(self) -> None:
        self._flush()

    async def next_message(self) -> bytes | None:
        """What the client sent next, or None once the socket is closed."""
        event = await self.receive()
        if event["type"] != "websocket.receive" or self.close_sent:
            return None
        return event["bytes"]

    def put(self, frame: bytes) -> None:
        if not self.is_open():
            return
        if len(frame) < len(_SHORT_TEXT):  # Most patches are, and this is ten times quicker.
            self._write(_SHORT_TEXT[len(frame)] + frame)
        else:
            self.conn.send_text(frame)
            self._flush()

    def turn_away(self, refusal: Refusal) -> None:
        """Close with a reason. `next_message` learns of it at once, whatever the client does."""
        if not self.is_open():
            return
        code = CLOSE_CODES.get(refusal.code, TRY_AGAIN_LATER)
        self.conn.send_close(code, refusal.message)
        self._flush()
        self.close_sent = True
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code})
        self.close_timer = self.loop.call_later(self.close_timeout, self.transport.abort)
        if self.read_paused and not self.transport.is_closing():
            self.read_paused = False
            self.transport.resume_reading()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.transport.abort()  # A plain close would wait for a dead peer to read.

    def is_open(self) -> bool:
        return self.conn.state is State.OPEN and not self.transport.is_closing()

    def _flush(self) -> None:
        if not self.transport.is_closing():
            self._write(b"".join(self.conn.data_to_send()))

    def _write(self, data: bytes) -> None:
        self.transport.write(data)
        if self.transport.get_write_buffer_size() > BACKLOG_BYTES:
            self.transport.abort()  # The client comes back to a fresh snapshot.


def line_of(socket: WebSocket) -> SocketLine:
    return cast(SocketLine, socket.scope["extensions"]["line"]["line"])
