"""The club and expert bots. This module runs in the worker."""

from app.bots import casual
from app.bots.levels import Level
from app.rules.moves import Move
from app.rules.view import View


def warm_up() -> None:
    """Nothing needs compiling until the search is in place."""


def choose(level: Level, view: View) -> Move:
    return casual.choose(view)


def hint(view: View) -> tuple[Move, str]:
    return casual.choose(view), "This is the move that the seven tips lead to."
