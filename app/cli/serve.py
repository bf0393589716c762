"""`euchre serve`: migrate the database, say where the site is, and serve it."""

import errno
import logging
import os
import signal
import socket
import sys
import threading
from contextlib import ExitStack, suppress
from typing import Annotated

import typer

from app.cli.support import fail, open_database, read_settings
from app.garbage import collect_by_the_clock

EVERYWHERE = ("0.0.0.0", "::")


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets your network in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    public_url: Annotated[
        str | None, typer.Option(help="The address for invites, behind a tunnel or proxy.")
    ] = None,
    lan: Annotated[
        bool, typer.Option(envvar="EUCHRE_LAN", help="Offer this computer's network address.")
    ] = True,
) -> None:
    """Serve the game."""
    settings = read_settings(public_url=public_url)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("euchre").setLevel(logging.INFO)
    _allow_many_sockets()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # The same as Ctrl-C.
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        from app.web.server import create_server
        from app.web.site import Site

        # Only now, since whoever finds the port open expects an answer soon.
        listener = stack.enter_context(_listen(host, port))
        database = stack.enter_context(open_database(settings))
        site = Site(settings, database)
        port = listener.getsockname()[1]
        if lan and host in EVERYWHERE and (address := _lan_address()):
            site.lan_url = f"http://{address}:{port}"
        here = "127.0.0.1" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        server = create_server(site)
        _announce(f"http://{here}:{port}", site.lan_url, settings.public_url, database.whereabouts)
        collect_by_the_clock()
        with suppress(KeyboardInterrupt):
            server.run([listener])
        logging.getLogger("euchre").info("Stopped.")
        # Python would wait at exit for any thread that is stuck on a silent database.
        last_resort = threading.Timer(0.5, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address[:2], family=family, backlog=4096)
    except UnicodeError:
        fail(f"{host!r} is not an address.")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fail(f"Port {port} is in use. Stop what is using it, or choose another with --port.")
        fail(f"Can't listen on {host}, port {port}: {error.strerror}.")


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
