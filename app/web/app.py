"""The application: its routes, its middleware and its life."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles

from app.paths import STATIC
from app.web import accounts, games, health, pages, players, sockets, tables
from app.web.errors import Problem, handle_errors
from app.web.gate import Gate
from app.web.site import Site

# Windows takes these from its registry, where other programs often get them wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("image/svg+xml", ".svg")


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def life(_app: FastAPI) -> AsyncIterator[None]:
        await site.start()
        yield
        await site.stop()

    app = FastAPI(
        title="Euchre",
        version=version("euchre-server"),
        lifespan=life,
        docs_url=None,  # These two pages load from another host. /openapi.json stays.
        redoc_url=None,
        responses={"4XX": {"model": Problem}, "503": {"model": Problem}},
    )
    app.state.site = site
    for routes in (sockets, pages, tables, players, accounts, games, health):
        app.include_router(routes.router)
    # Any release's address is answered, for a page that came from another process in an upgrade.
    app.mount("/static/{release}", StaticFiles(directory=STATIC))
    handle_errors(app)
    app.add_middleware(GZipMiddleware, compresslevel=6)
    app.add_middleware(Gate, site=site)
    return app
