"""The API for accounts, signing in and out, personal links, and a player's own data."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, ParamSpec, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from pydantic_core import to_json
from sqlalchemy import Connection

from app.players import accounts, identity, manners
from app.players.accounts import NewPassword, Password, Username
from app.players.identity import Player
from app.records import store
from app.refusal import Refusal, banned
from app.tables import listing, seating
from app.tables.decide import arranged
from app.tables.entries import Entry
from app.tables.setup import Setup
from app.tables.state import Table
from app.web.deps import COOKIE, Here, Me, Visitor, token_of
from app.web.games.files import download
from app.web.limits import address_of
from app.web.players import Named, Session
from app.web.render import origin, qr_code
from app.web.site import Site

router = APIRouter(prefix="/api", tags=["accounts"])
P = ParamSpec("P")
T = TypeVar("T")


class Registration(BaseModel):
    username: Username
    password: NewPassword


class Credentials(BaseModel):
    username: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
    password: Password


class PasswordChange(BaseModel):
    old: Password
    new: NewPassword


class Confirmation(BaseModel):
    password: Password = Field(default="", description="A guest has none.")


class LinkToken(BaseModel):
    token: Annotated[str, Field(max_length=100)]


class Link(BaseModel):
    url: str
    qr: str = Field(description="An SVG document.")


@router.post("/me/account", status_code=204)
async def register(request: Request, site: Here, me: Me, body: Registration) -> None:
    """A guest adds a username and password, and keeps everything."""
    if me.username:
        raise Refusal("conflict", "You already have an account.")
    site.limits.spend("changes", request, me.id)
    hashed = await _slowly(site, accounts.hash_password, body.password)
    await site.database.write(accounts.register, me.id, body.username, hashed)
    await site.rooms.player_changed(me.id)


@router.post("/sessions", status_code=201)
async def sign_in(
    request: Request, response: Response, site: Here, visitor: Visitor, body: Credentials
) -> Session:
    """If you are a guest, your games and seats go with you into the account."""
    account = await _check(request, site, accounts.fold_username(body.username), body.password)
    return await _become(request, response, site, visitor, account, by_link=False)


@router.delete("/sessions/current", status_code=204)
async def sign_out(request: Request, response: Response, site: Here, me: Me) -> None:
    await site.database.write(identity.close_session, me.id, token_of(request))
    await _signed_out(response, site, me)


@router.delete("/sessions", status_code=204)
async def sign_out_everywhere(response: Response, site: Here, me: Me) -> None:
    await site.database.write(identity.close_sessions, me.id)
    await _signed_out(response, site, me)


@router.put("/me/password")
async def change_password(
    request: Request, response: Response, site: Here, me: Me, body: PasswordChange
) -> Session:
    """Every device is signed out, and this one gets a new token."""
    await _check(request, site, me.username or "", body.old)
    hashed = await _slowly(site, accounts.hash_password, body.new)
    await site.database.write(accounts.set_password, me.id, hashed)
    token = await site.database.write(identity.open_session, me.id)
    await site.rooms.player_changed(me.id)
    return Session.begun(request, response, me, token)


@router.post("/me/link", status_code=201)
async def make_link(request: Request, site: Here, me: Me) -> Link:
    """A personal link, which signs you in on another device. It replaces any earlier one."""
    site.limits.spend("changes", request, me.id)
    url = f"{origin(request)}/link#{await site.database.write(accounts.issue_link, me.id)}"
    return Link(url=url, qr=qr_code(url))


@router.delete("/me/link", status_code=204)
async def revoke_link(request: Request, site: Here, me: Me) -> None:
    """The link stops working, and the other devices that used it are signed out."""
    await site.database.write(accounts.revoke_link, me.id, token_of(request))
    await site.rooms.player_changed(me.id)


@router.post("/link/owner")
async def link_owner(site: Here, body: LinkToken) -> Named:
    """Whose link this is, so that the page can say before anybody taps."""
    owner = await site.database.read(accounts.link_owner, body.token)
    return Named(id=owner.id, name=owner.name)


@router.post("/link/sessions", status_code=201)
async def redeem_link(
    request: Request, response: Response, site: Here, visitor: Visitor, body: LinkToken
) -> Session:
    owner = await site.database.read(accounts.link_owner, body.token)
    site.limits.spend("changes", request, owner.id)
    return await _become(request, response, site, visitor, owner, by_link=True)


@router.get("/me/data")
async def download_my_data(request: Request, site: Here, me: Me) -> StreamingResponse:
    site.limits.spend("exports", request, me.id)
    about = await site.database.read(accounts.personal_data, me)
    about["tables"] = await site.database.read(listing.tables_of, me.id)

    async def document() -> AsyncIterator[bytes]:
        yield to_json(about)[:-1] + b',"games":['
        ids, comma = await site.database.read(store.games_of, me.id), b""
        # A few at a time, so that a client that stops reading holds no database connection.
        for first in range(0, len(ids), 10):
            for record in await site.database.read(store.known_records, ids[first : first + 10]):
                yield comma + to_json(record)
                comma = b","
        yield b"]}"

    headers = download("euchre-data.json")
    return StreamingResponse(document(), media_type="application/json", headers=headers)


@router.post("/me/deletion", status_code=204)
async def delete_me(
    request: Request, response: Response, site: Here, me: Me, body: Confirmation
) -> None:
    """Other people keep their games, with your name removed."""
    if me.username:
        await _check(request, site, me.username, body.password)
    await _at_each_table(site, me.id, partial(seating.leave, player=me.id))
    await site.database.write(_erase, me.id)
    await _signed_out(response, site, me)


async def _slowly(site: Site, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    async with site.hashing:
        return await asyncio.to_thread(work, *args, **kwargs)


async def _check(request: Request, site: Site, username: str, password: str) -> Player:
    if site.limits.enabled:
        await site.database.write(accounts.count_attempt, username, address_of(request))
    account = await site.database.read(accounts.find_account, username)
    if not account or not await _slowly(site, accounts.password_fits, password, account):
        raise Refusal("signed_out", "That username and password don't match.")
    return account.player


async def _become(
    request: Request,
    response: Response,
    site: Site,
    visitor: Player | None,
    player: Player,
    *,
    by_link: bool,
) -> Session:
    if player.banned:
        raise banned()
    if visitor and not visitor.username and visitor.id != player.id:
        await _at_each_table(site, visitor.id, partial(_inherit_seat, visitor.id, player.id))
        await site.database.write(_merge, visitor.id, player)
        await site.rooms.player_changed(visitor.id)
    token = await site.database.write(identity.open_session, player.id, by_link=by_link)
    return Session.begun(request, response, player, token)


async def _signed_out(response: Response, site: Site, me: Player) -> None:
    response.delete_cookie(COOKIE)
    await site.rooms.player_changed(me.id)


async def _at_each_table(site: Site, player: str, change: Callable[[Table], Setup]) -> None:
    def decide(table: Table) -> Entry | None:
        return arranged(table, change(table))

    for code in await site.database.read(listing.codes_of, player):
        async with site.rooms.visit(code) as room:
            await room.submit(decide)


def _inherit_seat(guest: str, account: str, table: Table) -> Setup:
    with suppress(Refusal):  # The account has seen another hand of this game.
        return seating.hand_over(table, guest, account)
    return seating.leave(table, guest)


def _merge(db: Connection, guest: str, account: Player) -> None:
    store.merge_player(db, guest, account.id)  # First, as it needs to know who the guest was.
    accounts.absorb(db, guest, account)
    manners.inherit(db, guest, account.id)


def _erase(db: Connection, player: str) -> None:
    store.forget_player(db, player)
    accounts.erase(db, player)
