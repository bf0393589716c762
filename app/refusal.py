"""An expected no, with words for the person who asked."""

from pydantic_core import ErrorDetails


class Refusal(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def forbidden(message: str) -> Refusal:
    return Refusal("forbidden", message)


def banned() -> Refusal:
    return forbidden("You have been banned from this server.")


def explain(errors: list[ErrorDetails]) -> str:
    """Validation errors as one line that names each field."""
    lines = []
    for error in errors[:5]:
        field = ".".join(str(part)[:40] for part in error["loc"] if part != "body")
        message = error["msg"].removeprefix("Value error, ")[:600]
        if error["type"] == "extra_forbidden":
            message = "There is no such option"
        lines.append(f"{field}: {message}" if field else message)
    return "; ".join(lines)
