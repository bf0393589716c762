"""Names and chat: any script and emoji, tidied, and never passing for a bot or the server."""

import unicodedata
from typing import Annotated, TypeAlias

import regex
from pydantic import AfterValidator, Field

NAME_LENGTH = 20
TABLE_NAME_LENGTH = 40
CHAT_LENGTH = 300
PHRASES = ("Hello!", "Good luck!", "Nice one!", "Thanks, partner!", "Oops!", "Good game!")

# Controls, surrogates, direction overrides and blanks. Joiners stay, for emoji and for Persian.
_UNPRINTABLE = regex.compile(
    r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u200b\u2060\ufeff\u115f\u1160\u3164\uffa0\u2800]"
)
_PILED_ACCENTS = regex.compile(r"(\p{M}{4})\p{M}+")
_VISIBLE = regex.compile(r"[\p{L}\p{N}\p{S}\p{P}]")
_RESERVED = regex.compile(r"(?<!\p{L})(bot|server|system|admin|moderator)(?!\p{L})|🤖")
# Digits, and Cyrillic and Greek letters, that look like the letters of a reserved word.
_LOOKALIKES = str.maketrans("0вβоοтτеεѕуаαмԁі", "obbootteesyaamdi")


def tidy(text: str) -> str:
    text = _UNPRINTABLE.sub("", " ".join(text.split()))
    return " ".join(_PILED_ACCENTS.sub(r"\1", unicodedata.normalize("NFC", text)).split())


def _fitted(text: str, what: str, limit: int) -> str:
    text = tidy(text)
    if len(regex.findall(r"\X", text)) > limit:
        raise ValueError(f"{what} can have up to {limit} characters.")
    return text


def _name(text: str) -> str:
    name = _fitted(text, "A name", NAME_LENGTH)
    if not _VISIBLE.search(name):
        raise ValueError("Please type a name.")
    bare = regex.sub(r"[\p{M}\p{Cf}]", "", unicodedata.normalize("NFKD", name)).casefold()
    if _RESERVED.search(bare.translate(_LOOKALIKES)):
        raise ValueError("That name could be taken for a bot or the server. Please pick another.")
    return name


def _table_name(text: str) -> str:
    return _fitted(text, "A table's name", TABLE_NAME_LENGTH)


def _chat(text: str) -> str:
    if line := _fitted(text, "A message", CHAT_LENGTH):
        return line
    raise ValueError("Please type a message.")


# One character, as people count them, can be ten code points.
Name: TypeAlias = Annotated[str, Field(max_length=10 * NAME_LENGTH), AfterValidator(_name)]
TableName: TypeAlias = Annotated[
    str, Field(max_length=10 * TABLE_NAME_LENGTH), AfterValidator(_table_name)
]
ChatText: TypeAlias = Annotated[str, Field(max_length=10 * CHAT_LENGTH), AfterValidator(_chat)]
