"""The pages, other than those of past games."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.players import accounts, manners, ratings
from app.rules.house import CLASHES, PRESETS, describe
from app.tables import listing
from app.tables.opening import read_code
from app.tables.state import no_such_table
from app.web.deps import Here, Visitor, table_code
from app.web.render import is_local, origin, page, qr_code

router = APIRouter(include_in_schema=False)
GET = ["GET", "HEAD"]  # Link previews and uptime checks often send HEAD.


@router.api_route("/", methods=GET)
async def home(request: Request, site: Here, me: Visitor) -> Response:
    mine = await site.database.read(listing.tables_of, me.id) if me else []
    return page(request, "home.html", me, mine=mine)


@router.get("/join")
async def join(code: str = "") -> Response:
    """Where the home page's form goes. People paste whole links into it too."""
    return RedirectResponse(f"/t/{read_code(code.strip().rstrip('/').rpartition('/')[2])}", 303)


@router.api_route("/t/{typed}", methods=GET)
async def table(request: Request, site: Here, me: Visitor, typed: str) -> Response:
    async with table_code(site, request, typed, me) as code:
        summary = await site.database.read(listing.summary_of, code)
        if summary is None:
            raise no_such_table()
    invite = f"{origin(request)}/t/{code}"
    return page(
        request,
        "table.html",
        me,
        code=code,
        title=summary.name,
        rules=describe(summary.rules),
        invite_url=invite,
        invite_is_local=is_local(urlsplit(invite).hostname),
    )


@router.get("/t/{typed}/qr.svg")
async def invite_qr(request: Request, typed: str) -> Response:
    return Response(qr_code(f"{origin(request)}/t/{read_code(typed)}"), media_type="image/svg+xml")


@router.get("/rules")
async def rules(request: Request, me: Visitor) -> Response:
    headings = {name: [title for title, _ in describe(each)] for name, each in PRESETS.items()}
    return page(request, "rules.html", me, preset_rules=headings, clashes=CLASHES)


@router.get("/leaderboard")
async def leaderboard(request: Request, site: Here, me: Visitor) -> Response:
    standings = await site.database.read(ratings.leaderboard)
    return page(
        request, "leaderboard.html", me, standings=standings, needed=ratings.PROVISIONAL_GAMES
    )


@router.get("/account")
async def account(request: Request, site: Here, me: Visitor) -> Response:
    relations = await site.database.read(manners.relations_of, me.id) if me else []
    has_link = await site.database.read(accounts.has_link, me.id) if me else False
    return page(request, "account.html", me, relations=relations, has_link=has_link)


@router.get("/link")
async def personal_link(request: Request, me: Visitor) -> Response:
    """The token is in the fragment, and is redeemed only by a tap, so a preview signs nobody in."""
    return page(request, "link.html", me)
