"""The base of the states that each move builds afresh."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)  # Type checkers don't know that `frozen` is inherited.
class Value(Struct, frozen=True, gc=False):
    """Like a named tuple, but several times quicker to make, copy and read.

    What can't be changed can't be part of a cycle, so the garbage collector need not know of it.
    """
