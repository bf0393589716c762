"""Past games: history, replay, files, reviews and profiles, as an API and as pages."""

from fastapi import APIRouter

from app.web.games import files, pages, profiles, records, reviews

router = APIRouter()
# Files come first, or the "export" of /api/games/export would be taken for a game's id.
for routes in (files, records, reviews, profiles, pages):
    router.include_router(routes.router)
