"""uvicorn, set up for many quiet sockets."""

import logging

import uvicorn

from app.web.app import create_app
from app.web.doorstep import Doorstep
from app.web.limits import FRAME_BYTES
from app.web.line import SocketLine
from app.web.site import Site


def create_server(site: Site) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(site),
        http=Doorstep,
        ws=SocketLine,
        ws_max_size=FRAME_BYTES,
        ws_per_message_deflate=False,  # It costs more CPU and memory than patches this small repay.
        ws_ping_interval=20,  # Well inside the minute after which proxies drop a quiet socket.
        ws_ping_timeout=20,
        proxy_headers=False,  # The gate reads them.
        access_log=False,  # Paths hold the codes of private tables.
        server_header=False,
        log_config=None,
        log_level=logging.WARNING,
        backlog=4096,
        timeout_keep_alive=75,  # Longer than a proxy's, so that the proxy always closes first.
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
