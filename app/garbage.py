"""Collecting garbage by the clock, in a process that must not stand still.

Python collects when the number of objects has grown. Play replaces objects without adding any, so
the young ones pile up unnoticed, and looking through them stopped 2,500 tables for 140 ms.
"""

import gc
import sys
import threading
import time
from itertools import count

EVERY = 0.25  # Seconds.
# Of the whole heap, before old objects are looked through too. At 10,000 sockets that takes half a
# second, so it is only a safety net: sockets and rooms leave no cycles behind.
GROWTH = 2


def collect_by_the_clock() -> None:
    gc.disable()
    gc.freeze()  # What is loaded by now stays, so no collection need look through it.
    size = sys.getallocatedblocks()
    threading.Thread(target=_keep_collecting, args=[size], name="garbage", daemon=True).start()


def _keep_collecting(least: int) -> None:
    for turn in count():
        time.sleep(EVERY)
        gc.collect(1)
        if turn % 20 == 0:
            least = min(least, now := sys.getallocatedblocks())
            if now > least * GROWTH:
                gc.collect()
                least = sys.getallocatedblocks()
