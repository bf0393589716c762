"""The API for records that travel: importing and exporting."""

import io
import zipfile
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from sqlalchemy import Connection, select

from app.db.record_schema import games, reviews
from app.records import grading, history, store
from app.records.clerk import Export
from app.records.egn.write import write_file
from app.records.record import Summary
from app.records.reviews import stored_review
from app.records.spreadsheet import BOM, csv_lines, sheet_time
from app.records.stored import Stored
from app.rules.cards import team_of
from app.rules.scoring import Score
from app.tables.replay import seat_names
from app.web.deps import Here, Me
from app.web.games.listing import Filters, GameRow, cursor_of
from app.web.games.records import Wanted
from app.web.site import Site

router = APIRouter(prefix="/api/games", tags=["games"])

BATCH = 25  # Games of an export that are read and written at a time.
_BYTES = {"schema": {"type": "string", "format": "binary"}}


class ImportedGame(BaseModel):
    id: str
    score: Score
    warnings: list[str]


class ImportedGames(BaseModel):
    games: list[ImportedGame]


class Exporting(Filters):
    format: Literal["egn", "csv"] = "egn"


def download(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}


@router.post(
    "/import",
    status_code=201,
    openapi_extra={"requestBody": {"content": {"application/octet-stream": _BYTES}}},
)
async def import_games(request: Request, site: Here, me: Me) -> ImportedGames:
    """The body is an .egn or .emn file of up to 2 MB. All of its games are imported, or none."""
    site.limits.spend("imports", request, me.id)
    imported = await site.clerk.read(await request.body())
    await site.database.write(store.save_imports, me.id, [each.game for each in imported])
    return ImportedGames(
        games=[ImportedGame(id=game.id, score=s, warnings=w) for game, s, w in imported]
    )


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/zip": _BYTES, "text/csv": _BYTES}}},
)
async def export_games(
    request: Request, site: Here, me: Me, wanted: Annotated[Exporting, Query()]
) -> StreamingResponse:
    """All the caller's games that pass the filters: a zip of .egn files, or a row each of CSV."""
    site.limits.spend("exports", request, me.id)
    pages = _pages(site, me.id, wanted)
    if wanted.format == "csv":
        rows = _csv(pages, me.id)
        return StreamingResponse(rows, media_type="text/csv", headers=download("euchre-games.csv"))
    archive = _zip(site, pages)
    return StreamingResponse(
        archive, media_type="application/zip", headers=download("euchre-games.zip")
    )


@router.get("/{id}/egn")
async def export_game(site: Here, game: Wanted) -> Response:
    """The game as EGN 1.4, with its grades as annotations once it has been reviewed."""
    review = await site.database.read(stored_review, game.record.id)
    file = write_file(game.record, game.seat_names, grading.annotations(review))
    return Response(file, media_type="application/json", headers=download(_file_name(game.record)))


def _file_name(game: Summary) -> str:
    return f"euchre-{game.finished_at:%Y-%m-%d}-{game.id}.egn"


async def _pages(site: Site, player: str, filters: Filters) -> AsyncIterator[history.Page]:
    filters = filters.model_copy(update={"limit": BATCH})
    while True:
        yield (page := await site.database.read(filters.page, player))
        filters.cursor = cursor_of(page)
        if filters.cursor is None:
            return


async def _csv(pages: AsyncIterator[history.Page], player: str) -> AsyncIterator[bytes]:
    people = ("player", "partner", "left opponent", "right opponent")
    about = ("rules", "public", "rated", "table", "title", "game")
    yield BOM + csv_lines([("finished (UTC)", "result", "us", "them", *people, *about)])
    async for page in pages:
        yield csv_lines(_csv_row(GameRow.of(game, page.names, player)) for game in page.games)


def _csv_row(game: GameRow) -> tuple[object, ...]:
    seat = game.seat or 0
    return (
        *(sheet_time(game.finished_at), game.result),
        *(game.score[team_of(seat)], game.score[1 - team_of(seat)]),
        *(game.seats[(seat + away) % 4].name for away in (0, 2, 1, 3)),
        *(game.preset or "house", game.public, game.rated, game.table, game.title, game.id),
    )


class _Pipe(io.RawIOBase):
    """Takes what an archive writes, until it is passed on."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = self._written, bytearray()
        return bytes(written)


async def _zip(site: Site, pages: AsyncIterator[history.Page]) -> AsyncIterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        async for page in pages:
            exports = await site.database.read(_exports, page)
            files = await site.clerk.write(list(exports.values()))
            for name, file in zip(exports, files, strict=True):
                archive.writestr(name, file)
            yield pipe.drain()
    yield pipe.drain()


def _exports(db: Connection, page: history.Page) -> dict[str, Export]:
    """What the worker needs for each game, by the name of its file."""
    wanted = {game.id: game for game in page.games}
    query = select(games, reviews.c.review).outerjoin(reviews, reviews.c.game == games.c.id)
    return {
        _file_name(wanted[id]): Export(
            Stored(id, summary, deals), seat_names(wanted[id], page.names), review
        )
        for id, summary, deals, review in db.execute(query.where(games.c.id.in_(wanted)))
    }
