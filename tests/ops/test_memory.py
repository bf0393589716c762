"""The server seldom looks through old objects for cycles, so what lives long must leave none."""

import gc
import subprocess
import sys
import weakref

import pytest

from tests.ops.waiting import eventually


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("goodbye", [True, False])
def test_a_room_and_its_sockets_are_freed_as_the_last_player_leaves(server, no_collector, goodbye):
    ann = server.game_with_bots(timer=30, pace="relaxed")
    room = server.site.rooms.open_rooms[ann.code]
    line = room.audience.viewers[0].line
    remains = [weakref.ref(each) for each in (room, line, line.conn)]
    del room, line
    if goodbye:
        ann.close()
    else:
        ann.ws.close_socket()
    eventually(lambda: not any(each() for each in remains))


@pytest.mark.parametrize("age", ["pass", "gc.collect()"], ids=["young", "old"])
def test_a_cycle_is_collected_all_the_same(age):
    script = f"""
import gc, threading, weakref
from app import garbage
garbage.EVERY = 0.001
garbage.collect_by_the_clock()
freed, knot = threading.Event(), lambda: None
knot.me = knot
weakref.finalize(knot, freed.set)
{age}
del knot
growth = [[] for _ in range(1_000_000)]
assert freed.wait(60)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
