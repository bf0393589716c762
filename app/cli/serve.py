"""`euchre serve`: migrate the database, say where the site is, and serve it."""

import errno
import gc
import logging
import socket
import sys
from contextlib import suppress
from typing import Annotated

import typer

from app.cli.support import fail, open_database, read_settings

EVERYWHERE = ("0.0.0.0", "::")


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets your network in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    public_url: Annotated[
        str | None, typer.Option(help="The address for invites, behind a tunnel or proxy.")
    ] = None,
) -> None:
    """Serve the game."""
    from app.web.server import create_server
    from app.web.site import Site

    settings = read_settings(public_url=public_url)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("euchre").setLevel(logging.INFO)
    _allow_many_sockets()
    with _bind(host, port) as listener, open_database(settings) as database:
        site = Site(settings, database)
        port = listener.getsockname()[1]
        if host in EVERYWHERE and (address := _lan_address()):
            site.lan_url = f"http://{address}:{port}"
        here = "127.0.0.1" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        server = create_server(site)
        listener.listen(server.config.backlog)
        _announce(f"http://{here}:{port}", site.lan_url, settings.public_url, database.whereabouts)
        gc.freeze()  # What is loaded by now stays, so collections need not look through it.
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if sys.platform != "win32":  # There it would let two servers share a port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fail(f"Port {port} is in use. Stop what is using it, or choose another with --port.")
        fail(f"Can't listen on {host}, port {port}: {error.strerror}.")
    return listener


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard  # macOS refuses infinity.
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _lan_address() -> str | None:
    """This computer's address. Connecting a UDP socket picks it, and sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # Reserved for documentation.
        return str(probe.getsockname()[0])
    return None


def _announce(url: str, lan_url: str | None, public_url: str | None, data: str) -> None:
    import segno

    print(f"Euchre is at {url}")
    print(f"Its data is in {data}")
    if lan_url:
        print(f"On your network it is at {lan_url}")
    if public_url:
        print(f"Invites use {public_url}")
    if invite := public_url or lan_url:
        with suppress(UnicodeEncodeError):  # A log file on Windows has no block characters.
            segno.make_qr(invite).terminal(compact=True, border=2)
    sys.stdout.flush()
