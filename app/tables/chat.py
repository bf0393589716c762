"""A table's chat, which has its own rows and its own message, apart from the log."""

import time

from sqlalchemy import Connection, bindparam, insert, select

from app.db.schema import chat, players
from app.players.manners import deaf_to
from app.players.text import PHRASES
from app.refusal import forbidden
from app.tables.audience import Viewer
from app.tables.messages import ChatLine
from app.tables.state import Table

KEPT_LINES = 40
_LATEST = (
    select(chat.c.id, chat.c.player, players.c.name, chat.c.text)
    .join(players, players.c.id == chat.c.player)
    .where(chat.c.code == bindparam("code"))
    .order_by(chat.c.id.desc())
    .limit(KEPT_LINES)
)


def require_voice(table: Table, player: str, text: str) -> None:
    if table.setup.public and table.setup.seat_of(player) is None:
        raise forbidden("At a public table only the players can chat.")
    if (match := table.playing) and match.start.rated and text not in PHRASES:
        raise forbidden("In a rated game, chat is the one-tap phrases only.")


def store_line(db: Connection, code: str, player: str, text: str) -> None:
    db.execute(insert(chat), {"code": code, "player": player, "text": text, "at": time.time()})


class Conversation:
    """The latest lines at a table, and who has muted their speakers."""

    def __init__(self, db: Connection, code: str) -> None:
        rows = reversed(db.execute(_LATEST, {"code": code}).all())
        self.lines = [ChatLine(id=r.id, player=r.player, name=r.name, text=r.text) for r in rows]
        self._deaf = deaf_to(db, {line["player"] for line in self.lines}) if self.lines else set()

    @property
    def newest(self) -> int | None:
        return self.lines[-1]["id"] if self.lines else None

    def recap(self, viewer: Viewer) -> None:
        if lines := self._audible(self.lines, viewer):
            viewer.tell({"type": "chat", "lines": lines, "earlier": True})

    def announce(self, before: "Conversation", viewers: list[Viewer]) -> None:
        # On PostgreSQL a line can commit after one with a higher id, so the newest id is no guide.
        known = {line["id"] for line in before.lines}
        fresh = [line for line in self.lines if line["id"] not in known]
        for viewer in viewers:
            if lines := self._audible(fresh, viewer):
                viewer.tell({"type": "chat", "lines": lines})

    def _audible(self, lines: list[ChatLine], viewer: Viewer) -> list[ChatLine]:
        return [line for line in lines if (viewer.player, line["player"]) not in self._deaf]
