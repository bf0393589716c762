"""The API for a player's games, a game's record and its replay."""

import asyncio
from typing import Annotated, NamedTuple, TypeAlias

from fastapi import APIRouter, Depends, Query, Response
from pydantic_core import to_json

from app.records import history, store
from app.records.history import Names
from app.records.record import Record, as_known
from app.refusal import forbidden
from app.rules.shuffle import seed_hash
from app.tables import replay
from app.web.deps import Here, Me, Visitor
from app.web.games.listing import Filters, GameList, games_of

router = APIRouter(prefix="/api/games", tags=["games"])


class Found(NamedTuple):
    record: Record
    names: Names

    @property
    def seat_names(self) -> list[str]:
        return replay.seat_names(*self)


async def find_game(site: Here, me: Visitor, id: str) -> Found:
    if not id.isalnum():
        raise history.no_such_game()
    return Found(*await site.database.read(history.load_for, id, me.id if me else None))


Wanted: TypeAlias = Annotated[Found, Depends(find_game)]


def json_response(value: object, status: int = 200) -> Response:
    """For large answers, which FastAPI's own encoder would take ten times as long over."""
    return Response(to_json(value), status, media_type="application/json")


@router.get("")
async def my_games(site: Here, me: Me, filters: Annotated[Filters, Query()]) -> GameList:
    """The caller's games and imports, newest first."""
    return await site.database.read(games_of, me.id, filters, me.id)


@router.get("/{id}")
async def game_record(game: Wanted) -> Response:
    """The whole record. A private game is open to whoever has its id; an import to its owner."""
    shown = as_known(game.record)
    for seat, name in zip(shown["seats"], game.seat_names, strict=True):
        seat["name"] = name
    return json_response(shown | {"seed_hash": game.record.seed and seed_hash(game.record.seed)})


@router.get("/{id}/replay")
async def game_replay(game: Wanted) -> Response:
    """A `snapshot` of the table, and `frames`: a merge patch for each position, with all hands."""
    frames = []
    for deal in replay.frames(game.record):
        frames += deal
        await asyncio.sleep(0)  # Live tables get a turn after each deal.
    return json_response({"snapshot": replay.snapshot(*game), "frames": frames})


@router.delete("/{id}", status_code=204)
async def delete_import(site: Here, me: Me, game: Wanted) -> None:
    if not await site.database.write(store.delete_imports, me.id, game.record.id):
        raise forbidden("Only an imported game can be deleted.")
