"""Who a player is, and the tokens that prove it. Only a token's hash is stored."""

import hashlib
import secrets
import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from app.db.schema import players, sessions
from app.players.ratings import PROVISIONAL_GAMES, shown_rating


class Player(NamedTuple):
    id: str
    name: str
    username: str | None = None  # A guest has none.
    banned: bool = False
    rating: int | None = None  # None before the first rated game.
    provisional: bool = False


_PLAYERS = select(
    players.c.id,
    players.c.name,
    players.c.username,
    players.c.banned,
    players.c.mu,
    players.c.rated_games,
)
_BY_ID = _PLAYERS.where(players.c.id.in_(bindparam("ids", expanding=True)))
_BY_SESSION = (
    _PLAYERS.add_columns(sessions.c.token_hash)
    .join(sessions, sessions.c.player == players.c.id)
    .where(sessions.c.token_hash.in_(bindparam("hashes", expanding=True)))
)


def _player(row: Sequence[Any]) -> Player:
    *basics, mu, rated_games = row
    rating = shown_rating(mu) if rated_games else None
    return Player._make((*basics, rating, 0 < rated_games < PROVISIONAL_GAMES))


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_token() -> str:
    return secrets.token_urlsafe(32)


def create_guest(db: Connection, name: str) -> tuple[Player, str]:
    player = Player(secrets.token_hex(8), name)
    db.execute(insert(players), {"id": player.id, "name": name, "created_at": time.time()})
    return player, open_session(db, player.id)


def open_session(db: Connection, player: str, *, by_link: bool = False) -> str:
    token = new_token()
    db.execute(
        insert(sessions), {"token_hash": token_hash(token), "player": player, "by_link": by_link}
    )
    return token


def close_session(db: Connection, player: str, token: str) -> None:
    db.execute(delete(sessions).where(sessions.c.token_hash == token_hash(token)))
    change(db, player)


def close_sessions(db: Connection, player: str) -> None:
    """Sign out everywhere. The personal link goes too, or it could sign straight back in."""
    db.execute(delete(sessions).where(sessions.c.player == player))
    change(db, player, link_hash=None)


def authenticate(db: Connection, tokens: Collection[str]) -> dict[str, Player]:
    """The owner of each token that is valid."""
    hashes = {token_hash(token): token for token in tokens}
    rows = db.execute(_BY_SESSION, {"hashes": list(hashes)}).all()
    return {hashes[hashed]: _player(row) for *row, hashed in rows}


def look_up(db: Connection, ids: Collection[str]) -> dict[str, Player]:
    return {row.id: _player(row) for row in db.execute(_BY_ID, {"ids": list(ids)})}


def current_ids(db: Connection, ids: Collection[str]) -> dict[str, str]:
    """For each id, the account that it has since been merged into, or else itself."""
    rows = db.execute(select(players.c.id, players.c.merged_into).where(players.c.id.in_(ids)))
    return {row.id: row.merged_into or row.id for row in rows}


def change(db: Connection, player: str, **values: object) -> None:
    """Update a player, and have every process look again at their name, sessions and mutes."""
    db.execute(
        update(players).where(players.c.id == player).values(changed_at=time.time(), **values)
    )


def rename(db: Connection, player: str, name: str) -> None:
    """Old games still name the guests that this player once was, so those are renamed too."""
    same_person = or_(players.c.id == player, players.c.merged_into == player)
    db.execute(update(players).where(same_person).values(name=name, changed_at=time.time()))


def changed_since(db: Connection, when: float) -> set[tuple[str, float]]:
    query = select(players.c.id, players.c.changed_at).where(players.c.changed_at > when)
    return {(row.id, row.changed_at) for row in db.execute(query)}
