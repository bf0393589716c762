"""The API for guests, names and manners."""

from typing import Annotated, Self

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel, Field

from app.players import accounts, identity, manners, ratings
from app.players.text import ChatText, Name
from app.tables.opening import read_code
from app.web.deps import Here, Me, remember

router = APIRouter(prefix="/api", tags=["players"])
PlayerId = Annotated[str, Path(pattern="^[0-9a-f]{16}$")]


class Naming(BaseModel):
    name: Name


class NewGuest(BaseModel):
    name: Name = "Guest"


class Named(BaseModel):
    id: str
    name: str


class Session(BaseModel):
    player: Named
    token: str

    @classmethod
    def begun(
        cls, request: Request, response: Response, player: identity.Player, token: str
    ) -> Self:
        remember(request, response, token)
        return cls(player=Named(id=player.id, name=player.name), token=token)


class Myself(Named):
    username: str | None
    rating: int | None
    provisional: bool
    has_link: bool
    relations: list[manners.Relation]


class Relating(BaseModel):
    kind: manners.Kind


class Reporting(BaseModel):
    reason: ChatText
    table: str | None = Field(default=None, description="Attaches what they last said there.")


class Leaderboard(BaseModel):
    players: list[ratings.Standing]


@router.post("/guests", status_code=201)
async def become_a_guest(
    request: Request, response: Response, site: Here, body: NewGuest | None = None
) -> Session:
    site.limits.spend("guests", request)
    player, token = await site.database.write(identity.create_guest, (body or NewGuest()).name)
    return Session.begun(request, response, player, token)


@router.get("/me")
async def myself(site: Here, me: Me) -> Myself:
    return Myself(
        **me._asdict(),
        has_link=await site.database.read(accounts.has_link, me.id),
        relations=await site.database.read(manners.relations_of, me.id),
    )


@router.patch("/me")
async def change_name(request: Request, site: Here, me: Me, body: Naming) -> Named:
    site.limits.spend("changes", request, me.id)
    await site.database.write(identity.rename, me.id, body.name)
    await site.rooms.player_changed(me.id)
    site.services.listing_changed()
    return Named(id=me.id, name=body.name)


@router.put("/players/{other}/relation", status_code=204)
async def mute_or_block(
    request: Request, site: Here, me: Me, other: PlayerId, body: Relating
) -> None:
    """A muted player's chat never reaches you. A blocked one is never matched with you either."""
    site.limits.spend("changes", request, me.id)
    await site.database.write(manners.relate, me.id, other, body.kind)
    await site.rooms.player_changed(me.id)


@router.delete("/players/{other}/relation", status_code=204)
async def forgive(site: Here, me: Me, other: PlayerId) -> None:
    await site.database.write(manners.relate, me.id, other, None)
    await site.rooms.player_changed(me.id)


@router.post("/players/{other}/reports", status_code=204)
async def report(request: Request, site: Here, me: Me, other: PlayerId, body: Reporting) -> None:
    site.limits.spend("reports", request, me.id)
    table = read_code(body.table) if body.table else None
    await site.database.write(manners.report, me.id, other, body.reason, table)


@router.get("/leaderboard")
async def leaderboard(site: Here) -> Leaderboard:
    return Leaderboard(players=await site.database.read(ratings.leaderboard))
