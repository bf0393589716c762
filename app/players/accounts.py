"""Optional accounts, and the personal link that signs a player in on another device."""

import time
import unicodedata
from typing import Annotated, NamedTuple, TypeAlias

import regex
from pwdlib import PasswordHash
from pydantic import AfterValidator, Field
from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.db.schema import chat, players, ratings, relations, reports, sessions, sign_in_attempts
from app.players import identity
from app.refusal import Refusal

FORMER_PLAYER = "Former player"
ATTEMPT_WINDOW = 15 * 60
_PASSWORDS = PasswordHash.recommended()


def fold_username(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip().removeprefix("\ufeff")


def _username(text: str) -> str:
    if regex.fullmatch(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}._@-]{1,39}", username := fold_username(text)):
        return username
    raise ValueError("A username has 2 to 40 letters, digits, dots or dashes, and no spaces.")


def _password(text: str) -> str:
    if len(text) < 8:
        raise ValueError("A password needs at least 8 characters.")
    return text


Username: TypeAlias = Annotated[str, Field(max_length=200), AfterValidator(_username)]
Password: TypeAlias = Annotated[str, Field(max_length=200)]
NewPassword: TypeAlias = Annotated[Password, AfterValidator(_password)]


class Account(NamedTuple):
    player: identity.Player
    password_hash: str


def hash_password(password: str) -> str:
    # Keyboards differ in how they compose an accent.
    return _PASSWORDS.hash(unicodedata.normalize("NFKC", password))


def password_fits(password: str, account: Account) -> bool:
    return _PASSWORDS.verify(unicodedata.normalize("NFKC", password), account.password_hash)


def find_account(db: Connection, username: str) -> Account | None:
    query = select(players.c.id, players.c.password_hash).where(players.c.username == username)
    row = db.execute(query).first()
    return Account(identity.look_up(db, [row.id])[row.id], row.password_hash) if row else None


def find_player(db: Connection, id: str) -> identity.Player | None:
    """The id of a guest who has since signed in leads to the account."""
    current = identity.current_ids(db, [id]).get(id)
    return identity.look_up(db, [current])[current] if current else None


def register(db: Connection, player: str, username: str, password_hash: str) -> None:
    try:
        identity.change(db, player, username=username, password_hash=password_hash)
    except IntegrityError:
        raise Refusal("conflict", "That username is taken.") from None


def set_password(db: Connection, player: str, password_hash: str) -> None:
    """Whoever knew the old password is signed out."""
    identity.change(db, player, password_hash=password_hash)
    identity.close_sessions(db, player)


def count_attempt(db: Connection, username: str, address: str) -> None:
    """Count a try at a password, or refuse it. A stranger's tries alone don't lock anybody out."""
    now = time.time()
    allowed = {f"{username} at {address}": 10, f"address {address}": 100, f"name {username}": 200}
    tries = sign_in_attempts.c
    db.execute(delete(sign_in_attempts).where(tries.at < now - ATTEMPT_WINDOW))
    counts = select(tries.key, func.count()).where(tries.key.in_(allowed)).group_by(tries.key)
    if any(count >= allowed[key] for key, count in db.execute(counts)):
        raise Refusal("rate_limited", "Too many tries at a password. Please wait 15 minutes.")
    db.execute(insert(sign_in_attempts), [{"key": key, "at": now} for key in allowed])


def issue_link(db: Connection, player: str) -> str:
    """A new personal link's token. Any earlier link stops working."""
    token = identity.new_token()
    identity.change(db, player, link_hash=identity.token_hash(token))
    return token


def revoke_link(db: Connection, player: str, keep: str) -> None:
    """End the link, and the sessions that links began, except the one that is asking."""
    by_link = (sessions.c.player == player, sessions.c.by_link)
    db.execute(delete(sessions).where(*by_link, sessions.c.token_hash != identity.token_hash(keep)))
    identity.change(db, player, link_hash=None)


def has_link(db: Connection, player: str) -> bool:
    return db.scalar(select(players.c.link_hash).where(players.c.id == player)) is not None


def link_owner(db: Connection, token: str) -> identity.Player:
    owner = db.scalar(select(players.c.id).where(players.c.link_hash == identity.token_hash(token)))
    if owner is None:
        raise Refusal("not_found", "This personal link has been revoked, or was cut short.")
    return identity.look_up(db, [owner])[owner]


def personal_data(db: Connection, player: identity.Player) -> dict[str, object]:
    """All that is kept about a player, other than games, tables and hashed secrets."""
    data: dict[str, object] = {"player": player._asdict()}
    for mine in (chat.c.player, ratings.c.player, relations.c.player, reports.c.reporter):
        rows = db.execute(select(mine.table).where(mine == player.id))
        data[mine.table.name] = [row._asdict() for row in rows]
    return data


def absorb(db: Connection, guest: str, account: identity.Player) -> None:
    """The guest, and any guests that it had absorbed, become names for the account."""
    for player in _ids_of(db, guest):
        identity.change(db, player, merged_into=account.id, name=account.name)
    for column in (chat.c.player, reports.c.reporter, reports.c.player):
        db.execute(update(column.table).where(column == guest).values({column: account.id}))
    identity.close_sessions(db, guest)


def erase(db: Connection, player: str) -> None:
    """Delete all that is personal. The id stays, since other people's games mention it."""
    identity.rename(db, player, FORMER_PLAYER)
    identity.close_sessions(db, player)
    blank = dict.fromkeys(("username", "password_hash", "mu", "sigma", "standing"))
    identity.change(db, player, rated_games=0, **blank)
    ids = _ids_of(db, player)
    for column in (
        chat.c.player,
        ratings.c.player,
        relations.c.player,
        relations.c.other,
        reports.c.reporter,
        reports.c.player,
    ):
        db.execute(delete(column.table).where(column.in_(ids)))


def _ids_of(db: Connection, player: str) -> list[str]:
    """Their own, and those of the guests that they once were."""
    return [player, *db.scalars(select(players.c.id).where(players.c.merged_into == player))]
