"""The API for a player's statistics and public games."""

from typing import Annotated, TypeAlias

from fastapi import APIRouter, Depends, Query, Response
from sqlalchemy import Connection

from app.players import identity
from app.players.identity import Player
from app.records.spreadsheet import BOM, csv_lines, statistics_rows
from app.records.statistics import Statistics, statistics
from app.refusal import Refusal
from app.web.deps import Here, Visitor
from app.web.games.files import download
from app.web.games.listing import Filters, GameList, games_of

router = APIRouter(prefix="/api/players", tags=["games"])


def _current(db: Connection, id: str) -> Player | None:
    current = identity.current_ids(db, [id]).get(id)
    return identity.look_up(db, [current])[current] if current else None


async def find_player(site: Here, id: str) -> Player:
    """The id of a guest who has since signed in leads to the account."""
    if id.isalnum() and (player := await site.database.read(_current, id)):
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
