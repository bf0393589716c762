"""The pages of past games: a history, a game and a profile."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import Connection

from app.records import fairness, grading, history
from app.records.egn.shape import plain_date
from app.records.record import Record, positions
from app.records.reviews import stored_review
from app.records.statistics import companions, statistics
from app.records.tally import BOT, Role
from app.records.words import move_words, trump_words
from app.rules.deal import Deal
from app.rules.house import describe, preset_of
from app.rules.moves import parse_move
from app.rules.scoring import Result, Score, result
from app.rules.shuffle import seed_hash
from app.tables.setup import BOT_NAMES
from app.web.deps import Here, Visitor
from app.web.games import charts
from app.web.games.listing import Filters, GameList, games_of
from app.web.games.profiles import Subject
from app.web.games.records import Wanted
from app.web.limits import IMPORT_BYTES
from app.web.render import page, templates

router = APIRouter(include_in_schema=False)
templates.filters["move_words"] = lambda text: move_words(parse_move(text))
templates.filters["day_of"] = lambda written: (plain_date(written) or "")[:10] or written
templates.filters["trump_words"] = trump_words


class SheetRow(NamedTuple):
    deal: Deal
    result: Result | None  # None if the deal was not finished.
    score: Score


def score_sheet(record: Record) -> list[SheetRow]:
    ends = (game for game, decision in positions(record) if decision is None)
    return [
        SheetRow(g.deal, result(g.deal) if g.deal.turn is None else None, g.score) for g in ends
    ]


def _choices(db: Connection, player: str, role: Role, chosen: str | None) -> dict[str, str]:
    """Whom a filter offers: the most frequent, and whoever the address names."""
    found = [c for bots in (False, True) for c in companions(db, player, role, with_bots=bots)]
    names = {each.id: each.name for each in found}
    if chosen and chosen not in names:
        names |= {BOT: "Bots"} if chosen == BOT else history.names_of(db, [chosen])
    return dict(sorted(names.items(), key=lambda choice: choice[1].casefold()))


@router.get("/games")
async def my_games(
    request: Request, site: Here, me: Visitor, filters: Annotated[Filters, Query()]
) -> Response:
    def read(db: Connection, player: str) -> dict[str, object]:
        return {
            "found": games_of(db, player, filters, player),
            "partners": _choices(db, player, "partner", filters.partner),
            "opponents": _choices(db, player, "opponent", filters.opponent),
        }

    nothing = {"found": GameList(games=[], next=None), "partners": {}, "opponents": {}}
    context = await site.database.read(read, me.id) if me else nothing
    context |= {"filters": filters, "import_bytes": IMPORT_BYTES}
    return page(request, "games/history.html", me, status=200, **context)


@router.api_route("/games/{id}", methods=["GET", "HEAD"])
async def past_game(request: Request, site: Here, me: Visitor, game: Wanted) -> Response:
    record, sheet = game.record, score_sheet(game.record)
    review = await site.database.read(stored_review, record.id)
    return page(
        request,
        "games/game.html",
        me,
        game=record,
        names=game.names,
        seats=game.seat_names,
        bot_names=BOT_NAMES,
        preset=preset_of(record.rules),
        rules=describe(record.rules),
        sheet=sheet,
        score_chart=charts.score_chart([record.start_score, *(row.score for row in sheet)]),
        luck=fairness.luck(record),
        seed_hash=record.seed and seed_hash(record.seed),
        review=review,
        graded=review and grading.by_player(record, review),
        chance_chart=review and charts.chance_chart(record, review),
        starts=charts.frame_numbers(record),
    )


@router.get("/players/{id}")
async def profile(
    request: Request, site: Here, me: Visitor, player: Subject, filters: Annotated[Filters, Query()]
) -> Response:
    viewer = me.id if me else None
    found = await site.database.read(statistics, player.id, own=viewer == player.id)
    return page(
        request,
        "games/profile.html",
        me,
        player=player,
        own=viewer == player.id,
        statistics=found,
        found=await site.database.read(games_of, player.id, filters, viewer),
        trend_chart=charts.trend_chart,
    )
