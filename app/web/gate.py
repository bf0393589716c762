"""What every request passes first: who sent it, from which site, how often and how large."""

import asyncio
from typing import Any, cast

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from app.refusal import Refusal, forbidden
from app.web.errors import STATUS, problem
from app.web.limits import BODY_BYTES, IMPORT_BYTES
from app.web.site import Site

# Sockets that are let in at a time. When thousands come back at once, the rest wait their turn,
# and those that are in already can play.
ARRIVING = 256
HEADERS = {
    "content-security-policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",  # A table's address is its key.
}


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._arriving = asyncio.Semaphore(ARRIVING)
        trusted = site.settings.trusted_proxies
        self._proxied = ProxyHeadersMiddleware(cast(Any, self._admit), trusted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["client"] and scope["client"][0] in self._proxied.trusted_hosts:
            headers = MutableHeaders(scope=scope)  # uvicorn reads the other forwarded headers.
            if host := headers.get("x-forwarded-host"):
                headers["host"] = host.split(",")[0].strip()
        return await cast(ASGIApp, self._proxied)(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_socket = scope["type"] == "websocket"
        is_static = not is_socket and scope["path"].startswith("/static/")
        try:
            self._site.limits.count("downloads" if is_static else "requests", HTTPConnection(scope))
            if is_socket or scope["method"] not in ("GET", "HEAD"):
                self._require_our_origin(HTTPConnection(scope))
        except Refusal as refusal:
            if is_socket:
                return await send({"type": "websocket.close"})
            response = problem(Request(scope), STATUS[refusal.code], refusal.message)
            return await response(scope, receive, _with_headers(send, cache="no-store"))
        if is_socket:
            async with self._arriving:  # A socket's route returns once it has its snapshot.
                return await self._app(scope, receive, send)
        for_ever = scope["path"].startswith(f"/static/{self._site.release}/")
        cache = "public, max-age=31536000, immutable" if for_ever else "private, no-cache"
        return await self._app(scope, _capped(scope, receive), _with_headers(send, cache))

    def _require_our_origin(self, connection: HTTPConnection) -> None:
        """Browsers always say which site a socket or a write comes from. Programs need not."""
        headers = connection.headers
        origin, fetched_from = headers.get("origin"), headers.get("sec-fetch-site")
        if origin is None:
            ours = fetched_from in (None, "same-origin", "none")
        else:
            same_host = origin.partition("://")[2].lower() == headers.get("host", "").lower()
            ours = same_host or origin == self._site.settings.public_url
        if not ours:
            raise forbidden("That came from another site. Behind a proxy, set --public-url.")


def _capped(scope: Scope, receive: Receive) -> Receive:
    importing = scope["path"] == "/api/games/import"
    limit, size = (IMPORT_BYTES, "2 MB") if importing else (BODY_BYTES, "16 KB")
    declared = int(HTTPConnection(scope).headers.get("content-length", 0))
    received = 0

    async def capped() -> Message:
        nonlocal received
        if declared <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise HTTPException(413, f"That is too large. The limit is {size}.")

    return capped


def _with_headers(send: Send, cache: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(HEADERS)
            headers.setdefault("cache-control", cache if message["status"] < 400 else "no-store")
        await send(message)

    return sending
