"""The sockets at one table on this process, and what each was last told."""

import time
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from msgspec import json

from app.refusal import Refusal, forbidden
from app.rules.cards import SEATS, Seat
from app.tables.messages import Message, TableView
from app.tables.patches import diff
from app.tables.state import Table, no_such_table
from app.tables.views import own_view

_encode = json.Encoder().encode


class Line(Protocol):
    """A socket's sending side. Neither method waits, so no client can slow a table."""

    def put(self, frame: bytes) -> None: ...
    def turn_away(self, refusal: Refusal) -> None: ...


@dataclass(eq=False, slots=True)
class Viewer:
    line: Line
    player: str | None
    token: str
    own: TableView = field(default_factory=TableView)
    seat: Seat | None = None  # The one in `own`.

    def tell(self, message: Message) -> None:
        self.line.put(_encode(message))

    def refuse(self, refusal: Refusal) -> None:
        self.tell({"type": "error", "code": refusal.code, "message": refusal.message})


def admit(table: Table, player: str | None) -> None:
    """Refuse whoever may not even watch."""
    if table.closed:
        raise no_such_table()
    if player in table.setup.barred:
        raise forbidden("The host has removed you from this table.")
    if table.setup.locked and table.setup.seat_of(player) is None:
        raise forbidden("The host has locked this table.")


class Audience:
    def __init__(self) -> None:
        self.viewers: list[Viewer] = []
        self._scene = TableView()
        self._action = TableView()

    def players(self) -> set[str]:
        return {viewer.player or "" for viewer in self.viewers}

    def welcome(self, viewer: Viewer, table: Table, release: str) -> None:
        viewer.own = own_view(table, viewer.player)
        viewer.seat = viewer.own.get("seat")
        view = self._scene | self._action | viewer.own
        viewer.tell({"type": "snapshot", "view": view, "now": time.time(), "release": release})
        self.viewers.append(viewer)

    def show(self, table: Table, action: TableView, scene: TableView) -> None:
        """Send each viewer what has changed."""
        for viewer in self.viewers:
            try:
                admit(table, viewer.player)
            except Refusal as refusal:
                viewer.line.turn_away(refusal)
        shared = diff(self._action, action) | diff(self._scene, scene)
        self._action, self._scene = action, scene
        self._send(table, shared, (*SEATS, None))

    def show_move(self, table: Table, action: TableView, seats: Container[Seat | None]) -> None:
        """The same, after a move that left the scene alone, and all but these seats' hands."""
        shared = diff(self._action, action)
        self._action = action
        self._send(table, shared, seats)

    def _send(self, table: Table, shared: dict[str, Any], seats: Container[Seat | None]) -> None:
        shared_frame = patch_frame(shared) if shared else None
        for viewer in self.viewers:
            frame = shared_frame
            if viewer.seat in seats:
                was, viewer.own = viewer.own, own_view(table, viewer.player)
                viewer.seat = viewer.own.get("seat")
                if own := diff(was, viewer.own):
                    frame = patch_frame(shared | own)
            if frame:
                viewer.line.put(frame)


def patch_frame(patch: Mapping[str, Any]) -> bytes:
    return _encode({"type": "patch", "patch": patch})
