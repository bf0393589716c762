"""The API for making and finding tables."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from app.bots.levels import Level
from app.players.text import TableName
from app.rules.house import Options, Preset, Rules
from app.tables import listing
from app.tables.decide import house_rules
from app.tables.messages import Listing
from app.tables.opening import new_setup, open_table
from app.tables.quickmatch import QuickPreset, Seek
from app.tables.setup import PUBLIC_TIMER, Pace, Timer
from app.web.deps import Here, Me, table_code

router = APIRouter(prefix="/api", tags=["tables"])


class RulesChoice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    preset: Preset = "standard"
    rules: Options | None = Field(default=None, description="Overrides the preset.")


class NewTable(RulesChoice):
    name: TableName = ""
    public: bool = False
    pace: Pace = "normal"
    timer: Timer | None = Field(default=None, description="Seconds for a turn.")
    hints: bool = False
    bots: Level | None = Field(default=None, description="Fill the other seats and deal at once.")


class Seeking(BaseModel):
    model_config = ConfigDict(extra="forbid")

    preset: QuickPreset = "standard"
    wait: bool = Field(default=False, description="Wait for people, and never start with bots.")
    table: str | None = Field(default=None, description="Bring your partner from this table.")


class Code(BaseModel):
    code: str


class Tables(BaseModel):
    tables: list[Listing]
    next: str | None = Field(default=None, description="The `cursor` for the next page.")


@router.post("/rules")
async def resolve_rules(body: RulesChoice) -> Rules:
    """Every option of a choice of rules, or a 422 that names what clashes. Nothing is stored."""
    return house_rules(body.preset, body.rules)


@router.post("/tables", status_code=201)
async def make_table(request: Request, site: Here, me: Me, body: NewTable | None = None) -> Code:
    """The creator is host and has seat 0."""
    wanted = body or NewTable()
    setup = new_setup(house_rules(wanted.preset, wanted.rules), me.id).but(
        timer=wanted.timer or (PUBLIC_TIMER if wanted.public else None),
        **wanted.model_dump(include={"name", "public", "pace", "hints"}),
    )
    site.limits.spend("tables", request, me.id)
    code = await site.database.write(open_table, setup, wanted.bots)
    if wanted.public:
        site.services.listing_changed()
    return Code(code=code)


@router.get("/tables")
async def public_tables(
    site: Here,
    cursor: Annotated[str | None, Query(pattern=r"^[0-2]_[0-9]{1,11}\.[0-9]{1,12}$")] = None,
) -> Tables:
    """Public tables, those that need players first."""
    rank, _, opened_at = (cursor or "").partition("_")
    after = (int(rank), float(opened_at)) if cursor else None
    tables, last = await site.database.read(listing.public_tables, after)
    return Tables(tables=tables, next=f"{last[0]}_{last[1]!r}" if last else None)


@router.get("/me/tables")
async def my_tables(site: Here, me: Me) -> Tables:
    return Tables(tables=await site.database.read(listing.tables_of, me.id))


@router.post("/quickmatch")
async def quick_match(request: Request, site: Here, me: Me, body: Seeking | None = None) -> Code:
    """A table where you already have a seat."""
    seeking = body or Seeking()
    site.limits.spend("seeks", request, me.id)
    seek = Seek(seeking.preset, [me.id], seeking.wait)
    if seeking.table is None:
        return Code(code=await site.quick_match.seek(seek))
    async with table_code(site, request, seeking.table, me) as code:
        return Code(code=await site.quick_match.seek_together(seek, code))
