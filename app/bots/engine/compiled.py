"""Numba where it is installed, and the very same code as plain Python where it is not."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])
Struct = TypeVar("Struct")

FAST = find_spec("numba") is not None


def _cache_folder() -> str:
    """A folder for this exact source: Numba alone would miss a change in a function's callees."""
    app = Path(__file__).parents[2]
    sources = sorted([*app.glob("bots/engine/*.py"), *app.glob("rules/*.py")])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return str(Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("euchre"), digest[:16]))


if FAST:
    import numba

    vars(numba.config)["CACHE_DIR"] = _cache_folder()


def compiled(function: Function, *, entry: bool = False, inline: bool = False) -> Function:
    """For a function that only compiled code calls. It may not allocate, which keeps it fast."""
    if not FAST:
        return function
    options: dict[str, Any] = {
        "_nrt": False,
        "fastmath": True,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": not entry,
        "inline": "always" if inline else "never",
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder can be written, so every start compiles.
        return cast(Function, numba.njit(**options)(function))


def entry_point(function: Function) -> Function:
    """For a compiled function that Python calls too."""
    return compiled(function, entry=True)


def inlined(function: Function) -> Function:
    """For a thin layer over much code, all of which LLVM would otherwise optimise once more."""
    return compiled(function, inline=True)


@cache
def layout(struct: type) -> np.dtype[Any]:
    """The memory layout of a class whose fields are ints, arrays with a shape, or such classes."""

    def field(hint: Any) -> Any:
        if get_origin(hint) is Annotated:
            array, *shape = get_args(hint)
            return (np.int64 if array == Ints else np.float32, tuple(shape))
        return np.int64 if hint is int else layout(hint)

    hints = get_type_hints(struct, include_extras=True)
    return np.dtype((np.record, [(name, field(hint)) for name, hint in hints.items()]), align=True)


def blank(struct: type[Struct], length: int) -> list[Struct]:
    """An array of zeroed structs. Assigning one element to another copies it."""
    return cast(list[Struct], np.zeros(length, layout(cast(type, struct))))


def aligned(struct: type[Struct]) -> Struct:
    """One zeroed struct at the start of a cache line, where vectors load fastest."""
    dtype = layout(cast(type, struct))
    memory = np.zeros(dtype.itemsize + 64, np.uint8)
    return cast(Struct, np.frombuffer(memory, dtype, 1, -memory.ctypes.data % 64)[0])


@compiled
def count(cards: int) -> int:
    """A set of cards is an integer with a bit for each. This loop compiles to one instruction."""
    total = 0
    while cards:
        cards &= cards - 1
        total += 1
    return total


@compiled
def first(cards: int) -> int:
    return count((cards & -cards) - 1)
