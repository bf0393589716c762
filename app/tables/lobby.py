"""The live list of public tables: a snapshot and then merge patches, like a table's view."""

from typing import Any

from pydantic_core import to_json

from app.tables import listing
from app.tables.audience import Line, patch_frame
from app.tables.patches import diff
from app.tables.services import Services
from app.tasks import Debounced


class Lobby:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.watchers: set[Line] = set()
        self._newcomers: set[Line] = set()
        self._view: dict[str, Any] = {}
        # However busy the tables are and however many watch, the list is read four times a second.
        self.refresh_soon = Debounced(services.tasks, self._refresh, rest=0.25)
        services.on_listing.append(self.refresh_soon)

    def watch(self, line: Line) -> None:
        self._newcomers.add(line)
        if self.watchers:  # Then the view is being kept up to date.
            self._welcome()
        elif len(self._newcomers) == 1:
            self._services.tasks.spawn(self._refresh())

    def leave(self, line: Line) -> None:
        self._newcomers.discard(line)
        self.watchers.discard(line)

    async def _refresh(self) -> None:
        if not self.watchers and not self._newcomers:
            return
        tables, _ = await self._services.database.read(listing.public_tables, None)
        view = {"order": [t["code"] for t in tables], "tables": {t["code"]: t for t in tables}}
        if patch := diff(self._view, view):
            frame = patch_frame(patch)
            for line in self.watchers:
                line.put(frame)
        self._view = view
        self._welcome()

    def _welcome(self) -> None:
        release = self._services.release
        snapshot = to_json({"type": "snapshot", "view": self._view, "release": release})
        for line in self._newcomers:
            line.put(snapshot)
        self.watchers |= self._newcomers
        self._newcomers.clear()
