"""What routes depend on: the site, who is asking, and which table they mean."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, TypeAlias, cast

from fastapi import Depends, Response
from starlette.requests import HTTPConnection

from app.players.identity import Player
from app.refusal import Refusal, banned
from app.tables import listing
from app.tables.opening import read_code
from app.web.site import Site

COOKIE = "euchre"
COOKIE_DAYS = 400  # The longest that browsers allow. Each visit to a page renews it.


async def site_of(connection: HTTPConnection) -> Site:
    return cast(Site, connection.app.state.site)


Here: TypeAlias = Annotated[Site, Depends(site_of)]


def bearer_of(connection: HTTPConnection) -> str | None:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def token_of(connection: HTTPConnection) -> str:
    bearer = bearer_of(connection)
    return connection.cookies.get(COOKIE, "") if bearer is None else bearer


async def visitor_of(connection: HTTPConnection, site: Here) -> Player | None:
    token = token_of(connection)
    player = await site.services.sessions.get(token) if token else None
    # A browser with an old cookie can start afresh, but a program should hear of a bad token.
    if player is None and bearer_of(connection) is not None:
        raise Refusal("signed_out", "That token is not valid.")
    if player and player.banned:
        raise banned()
    return player


Visitor: TypeAlias = Annotated[Player | None, Depends(visitor_of)]


async def require_player(visitor: Visitor) -> Player:
    if visitor is None:
        raise Refusal("signed_out", "Choose a name or sign in first.")
    return visitor


Me: TypeAlias = Annotated[Player, Depends(require_player)]


def remember(connection: HTTPConnection, response: Response, token: str) -> None:
    response.set_cookie(
        COOKIE,
        token,
        max_age=COOKIE_DAYS * 24 * 3600,
        httponly=True,
        samesite="lax",  # Strict would lose the guest on every invite link.
        secure=connection.url.scheme == "https",
    )


@asynccontextmanager
async def table_code(
    site: Site, connection: HTTPConnection, typed: str, me: Player | None
) -> AsyncIterator[str]:
    """A typed code as we write it. After many wrong guesses, people open only their own tables."""
    code = read_code(typed)
    guessing = site.limits.is_spent("wrong codes", connection)
    if guessing and not (me and code in await site.database.read(listing.codes_of, me.id)):
        site.limits.spend("wrong codes", connection)
    try:
        yield code
    except Refusal as refusal:
        if refusal.code == "not_found":
            site.limits.spend("wrong codes", connection)
        raise
