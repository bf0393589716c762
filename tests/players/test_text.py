import pytest
from pydantic import TypeAdapter, ValidationError

from app.players.text import Name
from app.tables.setup import BOT_NAMES

read_name = TypeAdapter(Name).validate_python


@pytest.mark.parametrize(
    "name",
    ["Ann", "José", "王小明", "Игорь", "می‌خواهم", "👩‍👩‍👧" * 20, "Abbot", "O'Brien <3", "W" * 20],
)
def test_names_take_any_script_and_emoji(name):
    assert read_name(name) == name


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\ufeff Ann \t Lee\n", "Ann Lee"),
        ("Jose\u0301", "José"),
        ("Ann\u202egpj", "Anngpj"),
        ("Ann\x00\x1b", "Ann"),
    ],
)
def test_names_are_tidied(typed, kept):
    assert read_name(typed) == kept


@pytest.mark.parametrize(
    "name",
    [
        *BOT_NAMES,
        "bot",
        "Expert (BOT)",
        "Ｂｏｔ",
        "B0t",
        "Вот",
        "b\u200dot",
        "Bót",
        "🤖 Al",
        "Server",
        "admin1",
    ],
)
def test_a_name_cannot_pose_as_a_bot_or_the_server(name):
    with pytest.raises(ValidationError, match="bot or the server"):
        read_name(name)


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "\u3164", "\u200d", "W" * 21])
def test_a_name_is_visible_and_short(name):
    with pytest.raises(ValidationError):
        read_name(name)
