"""How a file is refused. What a refusal quotes from the file is tidied, like any user's text."""

from app.players.text import tidy
from app.refusal import Refusal


def invalid(message: str) -> Refusal:
    return Refusal("invalid", tidy(message))


def fault(place: str, reason: str) -> Refusal:
    """`place` is such as "Deal 3, trick 2"."""
    return invalid(f"{place}: {reason}")
