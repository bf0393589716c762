"""The API for a player's statistics and public games."""

from typing import Annotated, TypeAlias

from fastapi import APIRouter, Depends, Query, Response

from app.players import accounts
from app.players.identity import Player
from app.records.spreadsheet import BOM, csv_lines, statistics_rows
from app.records.statistics import Statistics, statistics
from app.refusal import Refusal
from app.web.deps import Here, Visitor
from app.web.games.files import download
from app.web.games.listing import Filters, GameList, games_of

router = APIRouter(prefix="/api/players", tags=["games"])


async def find_player(site: Here, id: str) -> Player:
    if id.isalnum() and (player := await site.database.read(accounts.find_player, id)):
        return player
    raise Refusal("not_found", "There is no such player.")


Subject: TypeAlias = Annotated[Player, Depends(find_player)]


@router.get("/{id}/statistics")
async def player_statistics(site: Here, me: Visitor, player: Subject) -> Statistics:
    """Partners, accuracy and worst decisions are there for the player themselves only."""
    own = me is not None and me.id == player.id
    return await site.database.read(statistics, player.id, own=own)


@router.get(
    "/{id}/statistics.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
async def player_statistics_csv(site: Here, me: Visitor, player: Subject) -> Response:
    lines = csv_lines(statistics_rows(await player_statistics(site, me, player)))
    return Response(BOM + lines, media_type="text/csv", headers=download("euchre-statistics.csv"))


@router.get("/{id}/games")
async def player_games(
    site: Here, me: Visitor, player: Subject, filters: Annotated[Filters, Query()]
) -> GameList:
    """Of anyone but the caller, the public games only."""
    return await site.database.read(games_of, player.id, filters, me.id if me else None)
