"""Pages from templates, and what every template may use."""

import io
from typing import Any

import segno
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.bots.tips import TIPS
from app.paths import TEMPLATES
from app.players.identity import Player
from app.players.text import PHRASES
from app.rules.house import PRESETS, Options, choices
from app.web.deps import COOKIE, remember
from app.web.site import Site


def _option(name: str, schema: dict[str, Any]) -> dict[str, object]:
    number: dict[str, int] = schema.get("anyOf", [{}])[0]
    return {
        "name": name,
        "title": schema["title"],
        "description": schema["description"],
        "kind": "number" if number else "choice" if choices(name) else "boolean",
        "choices": choices(name),
        "min": number.get("minimum"),
        "max": number.get("maximum"),
    }


templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {
    "options": [_option(*item) for item in Options.model_json_schema()["properties"].items()],
    "presets": {name: rules.model_dump() for name, rules in PRESETS.items()},
    "tips": TIPS,
    "phrases": PHRASES,
}


def origin(request: Request) -> str:
    """Where other people reach this site."""
    site: Site = request.app.state.site
    if site.lan_url and is_local(request.url.hostname):
        return site.settings.public_url or site.lan_url
    return site.settings.public_url or f"{request.url.scheme}://{request.url.netloc}"


def is_local(host: str | None) -> bool:
    return host in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def qr_code(url: str) -> str:
    """A QR code, as an SVG document."""
    svg = io.BytesIO()
    segno.make_qr(url).save(svg, "svg", light="#fff", border=2, omitsize=True, xmldecl=False)
    return svg.getvalue().decode()


def page(
    request: Request, template: str, me: Player | None, *, status: int = 200, **context: object
) -> HTMLResponse:
    release = request.app.state.site.release
    html = templates.get_template(template).render(
        request=request,
        static=f"/static/{release}",
        release=release,
        origin=origin(request),
        me=me,
        **context,
    )
    response = HTMLResponse(html, status)
    if me and COOKIE in request.cookies:
        remember(request, response, request.cookies[COOKIE])
    return response
