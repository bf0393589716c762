"""The real server on a real port, in a thread, so that a test can also reach inside it."""

import asyncio
import socket
import threading

import httpx

from app.db.database import Database
from app.db.migrate import migrate
from app.settings import Settings
from app.tables.sweep import sweep
from app.web.server import create_server
from app.web.site import Site
from tests.client import Person, Socket


class Server:
    def __init__(self, database_url, *, port=0, warm_bots=False, **settings):
        self.settings = Settings(database_url=database_url, **{"rate_limits": False} | settings)
        self.database = Database(database_url)
        migrate(self.database)
        self.site = Site(self.settings, self.database)
        if not warm_bots:  # Most tests have no use for a worker, and it takes a second to start.
            self.site.bots.start = lambda: asyncio.sleep(0)
        self._listener = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, verify=False, trust_env=False)
        self.http.cookies.jar.set_cookie = lambda _cookie: None  # Each person brings a token.
        self.sockets = []
        self.uvicorn = create_server(self.site)
        self._loop = self.uvicorn.config.get_loop_factory()()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        self.http.get("/healthz").raise_for_status()
        return self

    def __exit__(self, *_):
        self.stop()

    def _serve(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self.uvicorn.serve([self._listener]))

    def stop(self):
        self.uvicorn.should_exit = True
        self._thread.join()
        self.hang_up()
        self.http.close()
        self.database.close()

    def hang_up(self):
        while self.sockets:
            self.sockets.pop().close()

    def run(self, coroutine):
        """Run something on the server's own loop, and wait for it."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    def notice_the_time(self):
        """After a test has moved the clock, set every alarm again by it."""

        async def replan():
            for room in self.site.rooms.open_rooms.values():
                room.timekeeper.plan(room)

        self.run(replan())

    def sweep(self):
        self.run(sweep(self.site.rooms))

    def mute_socket(self, path, person):
        """A socket that shakes hands and then never reads or answers, like a phone in a tunnel."""
        raw = socket.create_connection(("127.0.0.1", self.port))
        raw.sendall(
            f"GET {path} HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
            f"Authorization: Bearer {person.token}\r\n\r\n".encode()
        )
        return raw

    def guest(self, name="Ann"):
        response = self.http.post("/api/guests", json={"name": name}).raise_for_status()
        return Person(self, response.json())

    def watch(self, code):
        """A socket with no identity."""
        return Socket(self, f"/ws/tables/{code}")

    def table_of_four(self, *, start=True, people=None, **table):
        """Four people's sockets, by seat. The game has begun unless `start` is false."""
        people = people or [self.guest(name) for name in ("Ann", "Bob", "Cy", "Di")]
        code = people[0].make_table(**table)
        sockets = [person.connect(code) for person in people]
        for seat in (1, 2, 3):
            sockets[seat].send("sit", seat=seat)
        sockets[0].until(lambda view: all(view["seats"]))
        if start:
            sockets[0].send("start")
        for each in sockets:
            each.until(lambda view: view["status"] == "playing" if start else all(view["seats"]))
        return sockets

    def game_with_bots(self, person=None, **table):
        """One person's socket, in a game with three casual bots."""
        person = person or self.guest()
        return person.connect(person.make_table(bots="casual", **table))
