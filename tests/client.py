"""A program that uses the site as docs/api.md says, for tests to drive."""

import json
import random
from functools import partial

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE = 30  # Only so that a broken test ends.


def merge(target, patch):
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


class Person:
    """A player, with `get`, `post`, `put`, `patch` and `delete` that carry their token."""

    def __init__(self, server, session):
        self.server, self.session, self.token = server, session, session["token"]
        self.id, self.name = session["player"]["id"], session["player"]["name"]
        self.headers = {"authorization": f"Bearer {self.token}"}
        for method in ("get", "post", "put", "patch", "delete"):
            setattr(self, method, partial(self.request, method))

    def request(self, method, path, headers=(), **options):
        return self.server.http.request(
            method, path, headers=self.headers | dict(headers), **options
        )

    def on(self, server):
        """The same player, by way of another process."""
        return Person(server, self.session)

    def make_table(self, **table):
        response = self.post("/api/tables", json={"pace": "instant"} | table)
        return response.raise_for_status().json()["code"]

    def seek(self, **seeking):
        return self.post("/api/quickmatch", json=seeking).raise_for_status().json()["code"]

    def connect(self, code):
        return Socket(self.server, f"/ws/tables/{code}", self)


class Refused(Exception):
    def __init__(self, message):
        super().__init__(message)
        self.code, self.message = message["code"], message["message"]


class Socket:
    def __init__(self, server, path, person=None, **options):
        self.person = person
        self.view = None
        self.messages = []  # Everything received, in order.
        self.ws = connect(
            f"ws://127.0.0.1:{server.port}{path}",
            additional_headers=person.headers if person else {},
            proxy=None,
            max_queue=None,
            **options,
        ).__enter__()
        server.sockets.append(self)
        self.receive()

    @property
    def code(self):
        return self.view["code"]

    def close(self):
        self.ws.close()

    def send(self, kind, **fields):
        self.ws.send(json.dumps({"type": kind, **fields}))

    def receive(self):
        """The next message. An error is raised, and a snapshot or patch is applied to `view`."""
        message = json.loads(self.ws.recv(PATIENCE))
        self.messages.append(message)
        if message["type"] == "error":
            raise Refused(message)
        if message["type"] == "snapshot":
            self.view = merge({}, message["view"])
        if message["type"] == "patch":
            self.view = merge(self.view, message["patch"])
        return message

    def until(self, wanted):
        while not wanted(self.view):
            self.receive()
        return self.view

    def next(self, kind):
        while (message := self.receive())["type"] != kind:
            pass
        return message

    def sync(self):
        """The view, once everything that this socket has sent so far is dealt with."""
        self.send("ping")
        self.next("pong")
        return self.view

    def do(self, kind, **fields):
        self.send(kind, **fields)
        return self.sync()

    def refusal(self, kind=None, **fields):
        """The error that a command earns; or, with no command, the next error."""
        if kind:
            self.send(kind, **fields)
        try:
            self.sync()
        except Refused as refused:
            self.next("pong")
            return refused
        raise AssertionError(f"{kind} was accepted")

    def closing(self):
        """The close frame that ends this socket."""
        try:
            while True:
                self.ws.recv(PATIENCE)
        except ConnectionClosed as closed:
            return closed.rcvd

    def move(self, move=None):
        """Make this move, or the first legal one, and wait to see it made."""
        step = self.view["step"]
        self.send("move", step=step, move=move or self.view["legal"][0])
        return self.until(lambda view: view["step"] > step)


def is_over(view):
    return view["status"] == "finished"


def play(sockets, until=is_over, seed=0):
    """Play random legal moves for these people, and wait for the bots, until a view is reached."""
    rng = random.Random(seed)
    while not until(view := sockets[0].view):
        catch_up(sockets)
        movers = [s for s in sockets if s.view["legal"] and s.view["step"] == view["step"]]
        if movers:
            movers[0].send("move", step=view["step"], move=rng.choice(movers[0].view["legal"]))
        sockets[0].until(lambda seen, step=view["step"]: seen["step"] > step or until(seen))
    catch_up(sockets)
    return view


def catch_up(sockets):
    """Read on until every socket has seen as much of the game as the first."""
    step, game = sockets[0].view["step"], sockets[0].view["game_id"]
    for each in sockets:
        each.until(lambda view: view["step"] >= step and view.get("game_id") == game)


def to_move(sockets):
    """The socket whose turn it is."""
    views = [each.sync() for each in sockets]
    return next(each for each, view in zip(sockets, views, strict=True) if view["legal"])
