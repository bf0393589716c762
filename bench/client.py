"""Players for the drill and the load test: thousands in one process, on loopback only."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection
from ipaddress import IPv4Address
from itertools import count
from typing import Any, NamedTuple, cast

from pydantic_core import from_json, to_json
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

LOOPBACK = "127.0.0.1"
_addresses = (str(IPv4Address("198.18.0.0") + n) for n in count(1))  # Reserved for benchmarks.


class Person(NamedTuple):
    token: str | None
    address: str  # The server trusts loopback as a proxy, so its limits count each person apart.

    @classmethod
    def known_by(cls, token: str | None) -> "Person":
        return cls(token, next(_addresses))

    @property
    def headers(self) -> dict[str, str]:
        known = {"authorization": f"Bearer {self.token}"} if self.token else {}
        return known | {"x-forwarded-for": self.address}

    async def request(self, port: int, path: str, body: object = None) -> bytes:
        def run() -> bytes:
            with closing(HTTPConnection(LOOPBACK, port, timeout=120)) as http:
                headers = self.headers | {"content-type": "application/json", "connection": "close"}
                if body is None:
                    http.request("GET", path, None, headers)
                else:
                    http.request("POST", path, to_json(body), headers)
                answer = (response := http.getresponse()).read()
            if response.status >= 400:
                raise ConnectionError(f"{path}: {response.status} {answer.decode()}")
            return answer

        return await asyncio.to_thread(run)

    async def make_table(self, port: int, **table: object) -> str:
        return str(from_json(await self.request(port, "/api/tables", table))["code"])


async def guest(port: int) -> Person:
    stranger = Person.known_by(None)
    session = from_json(await stranger.request(port, "/api/guests", {"name": "Ann"}))
    return stranger._replace(token=session["token"])


def merge(view: dict[str, Any], patch: dict[str, Any]) -> None:
    """RFC 7386, in place."""
    for key, value in patch.items():
        if value is None:
            view.pop(key, None)
        elif type(value) is dict:
            merge(view.setdefault(key, {}), value)
        else:
            view[key] = value


class Socket(asyncio.Protocol):
    """A socket that comes back by itself, by way of any of `ports`, as a browser's does."""

    def __init__(
        self, ports: list[int], path: str, person: Person, changed: Callable[["Socket"], None]
    ) -> None:
        self.view: dict[str, Any] = {}
        self.live = False  # It has a snapshot, and is still connected.
        self.live_at = 0.0
        self.port = self.drops = 0
        self.errors: list[str] = []
        self.answered: object = None  # What it last acted on, over this connection.
        self._path, self._person, self._changed = path, person, changed
        self._transport: asyncio.Transport | None = None
        self._lost = asyncio.Event()
        self._keeper = asyncio.create_task(self._stay_connected(ports))

    def send(self, kind: str, **fields: object) -> None:
        if self.live and self._wire.state is State.OPEN:
            self._wire.send_text(to_json({"type": kind, **fields}))
            self._flush()

    def drop(self) -> None:
        self.live = False
        if self._transport:
            self._transport.abort()

    def close(self) -> None:
        self._keeper.cancel()
        self.drop()

    async def _stay_connected(self, ports: list[int]) -> None:
        while True:
            self.port = random.choice(ports)
            self._lost.clear()
            try:
                await asyncio.get_running_loop().create_connection(
                    lambda: self, LOOPBACK, self.port
                )
                await self._lost.wait()
                self.drops += 1
                await asyncio.sleep(random.uniform(0, 0.1))
            except OSError:
                await asyncio.sleep(random.uniform(0.1, 0.5))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._wire = ClientProtocol(parse_uri(f"ws://{LOOPBACK}:{self.port}{self._path}"))
        handshake = self._wire.connect()
        handshake.headers.update(self._person.headers)
        self._wire.send_request(handshake)
        self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        self.live, self._transport, self.answered = False, None, None
        self._lost.set()

    def data_received(self, data: bytes) -> None:
        self._wire.receive_data(data)
        for event in self._wire.events_received():
            if type(event) is Frame and event.opcode is Opcode.TEXT:
                self._hear(from_json(bytes(event.data)))
        self._flush()
        if self._wire.close_rcvd or self._wire.handshake_exc:
            self.drop()

    def _hear(self, message: dict[str, Any]) -> None:
        match message["type"]:
            case "patch":
                merge(self.view, message["patch"])
            case "snapshot":
                self.view, self.live, self.live_at = {}, True, time.perf_counter()
                merge(self.view, message["view"])
            case "error":
                self.errors.append(message["code"])
                self.answered = None
                return
        self._changed(self)

    def _flush(self) -> None:
        data = b"".join(self._wire.data_to_send())
        if data and self._transport and not self._transport.is_closing():
            self._transport.write(data)


class Table:
    """People who sit down, the host first, and play random legal moves for game after game."""

    def __init__(
        self, ports: list[int], code: str, people: list[Person], think: Callable[[], float]
    ) -> None:
        self.code, self.think = code, think
        self.rematches = True
        self.start_asked = False
        self.sockets: list[Socket] = []
        for person in people:
            self.sockets.append(Socket(ports, f"/ws/tables/{code}", person, self._changed))
        self.host = self.sockets[0]
        self.bots: str | None = None  # For the seats that people don't take.

    @property
    def under_way(self) -> bool:
        return all(socket.live and "game_id" in socket.view for socket in self.sockets)

    def close(self) -> None:
        for socket in self.sockets:
            socket.close()

    def saw(self, socket: Socket) -> None:
        """For subclasses: this socket's view has changed."""

    def moving(self, step: int, move: str) -> None:
        """For subclasses: this move is being sent."""

    def _changed(self, socket: Socket) -> None:
        view = socket.view
        self.saw(socket)
        if view["status"] == "playing":
            if socket is self.host:
                self.start_asked = False
            if view.get("legal") and socket.answered != view["step"]:
                socket.answered = view["step"]
                loop = asyncio.get_running_loop()
                loop.call_later(self.think(), self._move, socket, view["step"])
        elif "seat" not in view:  # Also after a long absence from a public table, between games.
            if socket.answered != "sit" and socket in self.sockets[:4]:
                socket.answered = "sit"
                socket.send("sit", seat=self.sockets.index(socket))
        elif view["seat"] == view.get("host"):
            seated = sum(map(bool, view["seats"])) >= len(self.sockets[:4])
            if seated and (self.rematches or self.start_asked) and socket.answered != "start":
                socket.answered, self.start_asked = "start", True
                socket.send("start", bots=self.bots)

    def _move(self, socket: Socket, step: int) -> None:
        if socket.live and socket.view["step"] == step and socket.view.get("legal"):
            move = random.choice(socket.view["legal"])
            self.moving(step, move)
            socket.send("move", step=step, move=move)


async def until(wanted: Callable[[], object], what: str, patience: float = 300) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            while not wanted():
                await asyncio.sleep(0.05)
            return
    raise TimeoutError(f"Waited {patience} s for {what}.")
