"""Waiting for something that no socket announces."""

import asyncio

from bench.client import until
from tests.client import PATIENCE


def eventually(wanted, patience=PATIENCE):
    asyncio.run(until(wanted, "it to come true", patience))
