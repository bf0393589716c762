"""Limits on sizes, rates and counts. Each is set well above what 30 people at one address need."""

import logging
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_network
from typing import Literal, TypeAlias

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.requests import HTTPConnection

from app.records.egn.read import MAX_BYTES
from app.refusal import Refusal

FRAME_BYTES = 4 * 1024
HEAD_BYTES = 64 * 1024
BODY_BYTES = 16 * 1024
IMPORT_BYTES = MAX_BYTES
PIPELINED = 16  # Requests that wait behind another on one connection. Browsers send none.
REQUEST_SECONDS = 120  # For a whole request to arrive: the largest import, on a poor connection.

Traffic: TypeAlias = Literal["requests", "downloads", "messages"]
# From one address. Handshakes are requests, and downloads are of static files. A socket has its
# own limit on messages too, which a new socket would escape.
A_MINUTE: dict[Traffic, int] = {"requests": 3000, "downloads": 6000, "messages": 6000}
SOCKETS = {"address": 400, "player": 20}  # Open at once.

Action: TypeAlias = Literal[
    "guests",
    "tables",
    "seeks",
    "imports",
    "exports",
    "reviews",
    "reports",
    "changes",
    "wrong codes",
]
# How often one player may do each thing. An address may do it 10 times as often.
RATES: dict[Action, str] = {
    "guests": "30/hour",
    "tables": "60/hour",
    "seeks": "120/hour",
    "imports": "60/hour",
    "exports": "30/hour",
    "reviews": "60/hour",
    "reports": "10/hour",
    "changes": "60/hour",  # Of a name, a password, a personal link, or a mute.
    "wrong codes": "10/10 minutes",
}
_PER_PLAYER = {action: parse(rate) for action, rate in RATES.items()}
_PER_ADDRESS = {
    action: type(rate)(10 * rate.amount, rate.multiples) for action, rate in _PER_PLAYER.items()
}
logger = logging.getLogger("euchre")


def address_of(connection: HTTPConnection) -> str:
    """Whom to count a request against. One IPv6 household has a whole /64 to choose from."""
    host = connection.client.host if connection.client else ""
    if ":" not in host or "." in host:
        return host
    try:
        return str(ip_network(f"{host}/64", strict=False))
    except ValueError:  # A proxy passed on something that is no address.
        return host


class Limits:
    """This process's counts. With `enabled` off, for load tests, only sizes are limited."""

    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled
        self.refusals = 0
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._sockets: Counter[tuple[str, str]] = Counter()
        # Every visitor has a key here, and the library's store rescans all its keys as it runs.
        self._traffic: Counter[tuple[Traffic, str]] = Counter()
        self._logged: set[str] = set()
        self._minute = 0

    def spend(self, action: Action, connection: HTTPConnection, player: str | None = None) -> None:
        """Count one more, or refuse it."""
        if not self.enabled:
            return
        counts = [(_PER_PLAYER[action], player)] if player else []
        for limit, key in [*counts, (_PER_ADDRESS[action], address_of(connection))]:
            if not self._limiter.hit(limit, action, key):
                wait = self._limiter.get_window_stats(limit, action, key).reset_time - time.time()
                minutes = math.ceil(wait / 60)
                raise self._refusal(connection, f"Too many {action}. Please wait {minutes} min.")

    def is_spent(self, action: Action, connection: HTTPConnection) -> bool:
        return not self._limiter.test(_PER_ADDRESS[action], action, address_of(connection))

    def count(self, traffic: Traffic, connection: HTTPConnection) -> None:
        if (minute := int(time.time() // 60)) != self._minute:
            self._minute, self._traffic, self._logged = minute, Counter(), set()
        key = (traffic, address_of(connection))
        self._traffic[key] += 1
        if self.enabled and self._traffic[key] > A_MINUTE[traffic]:
            raise self._refusal(connection, f"Too many {traffic}. Please wait a minute.")

    @contextmanager
    def socket(self, connection: HTTPConnection, player: str | None) -> Iterator[None]:
        keys = [("address", address_of(connection)), *([("player", player)] if player else [])]
        if self.enabled and any(self._sockets[key] >= SOCKETS[key[0]] for key in keys):
            raise self._refusal(connection, "Too many tables are open. Please close a tab.")
        self._sockets.update(keys)
        try:
            yield
        finally:
            for key in keys:
                self._sockets[key] -= 1
                if not self._sockets[key]:
                    del self._sockets[key]

    def _refusal(self, connection: HTTPConnection, message: str) -> Refusal:
        self.refusals += 1
        if (address := address_of(connection)) not in self._logged:  # Or it would flood the log.
            self._logged.add(address)
            logger.info("Refused %.60r: %s", address, message)
        return Refusal("rate_limited", message)


class Allowance:
    """A token bucket, kept on the one connection that it limits."""

    __slots__ = ("_burst", "_left", "_per_second", "_when")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst, self._left = per_second, burst, burst
        self._when = time.monotonic()

    def take(self, amount: float = 1) -> bool:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._when) * self._per_second)
        self._when = now
        if self._left < amount:
            return False
        self._left -= amount
        return True
