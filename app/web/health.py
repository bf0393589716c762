"""For whoever runs the site: whether it is well, and its figures for Prometheus."""

import secrets
from collections.abc import Iterator
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy.exc import SQLAlchemyError

from app.refusal import Refusal
from app.web.deps import Here, bearer_of
from app.web.site import Site

PATIENCE = 2
router = APIRouter(tags=["operating"])


@router.get("/healthz")
async def health(site: Here) -> dict[str, str]:
    """200 while the database answers and takes writes, and 503 otherwise."""
    services = site.services
    with suppress(SQLAlchemyError, TimeoutError):
        if not services.paused:
            await services.watch(services.probe, PATIENCE)
            return {"status": "ok"}
    raise Refusal("paused", "The database is away.")


class Figures(Collector):
    """Read when they are asked for, so that a move pays nothing for them."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        site, log = self._site, self._site.services.log
        rooms = site.rooms.open_rooms.values()
        sockets = sum(len(room.audience.viewers) for room in rooms)
        for name, meaning, value in (
            ("tables", "Tables open in this process", len(rooms)),
            ("table_sockets", "Sockets at those tables", sockets),
            ("lobby_sockets", "Sockets watching the lobby", len(site.lobby.watchers)),
            ("paused", "1 while the database is away", site.services.paused),
            ("bots_ready", "1 once the strong bots are warm", site.bots.worker.warm.is_set()),
        ):
            yield GaugeMetricFamily(f"euchre_{name}", meaning, value)
        for name, meaning, value in (
            ("log_entries", "Moves and other entries committed", log.appends),
            ("log_commits", "Transactions that carried them", log.commits),
            ("pauses", "Times that the database went away", site.services.pauses),
            ("limit_refusals", "Refusals at a limit of rate or count", site.limits.refusals),
            ("bot_decisions", "Moves that bots made", site.bots.decisions),
            ("bot_fallbacks", "Those left to the casual bot", site.bots.fallbacks),
        ):
            yield CounterMetricFamily(f"euchre_{name}", meaning, value)


@router.get("/metrics", include_in_schema=False)
async def metrics(request: Request, site: Here) -> Response:
    token, offered = site.settings.metrics_token, bearer_of(request) or ""
    if not token or not secrets.compare_digest(token.encode(), offered.encode()):
        raise Refusal("not_found", "Not Found")
    text = generate_latest(REGISTRY) + generate_latest(Figures(site))
    return Response(text, media_type=CONTENT_TYPE_LATEST)
