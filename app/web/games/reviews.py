"""The API for a game's review, and for trying one of its decisions again."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from app.bots.review import Review
from app.records import grading
from app.records.record import positions
from app.records.reviews import Waiting
from app.refusal import Refusal
from app.tables.opening import open_practice
from app.web.deps import Here, Me, Visitor
from app.web.games.records import Wanted, json_response
from app.web.tables import Code

router = APIRouter(prefix="/api/games", tags=["games"])


class Position(BaseModel):
    deal: int = Field(ge=0, description="From 0, as in a review's verdicts.")
    index: int = Field(ge=0, description="How many of the deal's moves to keep.")
    seat: int | None = Field(default=None, ge=0, le=3, description="By default, the one to move.")


@router.get("/{id}/review", responses={200: {"model": Review}, 202: {"model": Waiting}})
async def review(request: Request, site: Here, me: Visitor, game: Wanted) -> Response:
    """The first request starts the review. Ask again until the answer is 200."""
    status = await site.reviews.status(game.record.id)
    if status is None:
        site.limits.spend("reviews", request, me.id if me else None)
        status = await site.reviews.ask(game.record.id)
    if isinstance(status, Waiting):
        return json_response(status, 202)
    people = [
        {"id": each.player, "seat": each.seat, **vars(each.performance)}
        for each in grading.by_player(game.record, status)
        if each.player
    ]
    return json_response(vars(status) | {"people": people})


@router.post("/{id}/practice", status_code=201)
async def try_again(request: Request, site: Here, me: Me, game: Wanted, at: Position) -> Code:
    """A private table where the caller plays on from a position, with bots in the other seats."""
    for position, _ in positions(game.record):
        deal = position.deal
        if (position.number - 1, len(deal.moves)) == (at.deal, at.index) and deal.turn is not None:
            site.limits.spend("tables", request, me.id)
            seat = deal.turn if at.seat is None else at.seat
            return Code(code=await site.database.write(open_practice, me.id, seat, position))
    raise Refusal("invalid", "Nobody is to move at that point of the game.")
