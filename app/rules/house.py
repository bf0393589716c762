"""The house rules, declared once. The form, the API schema and the rules page come from here."""

from collections.abc import Callable
from typing import Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.rules.cards import Cards, pack

Preset: TypeAlias = Literal["basic", "standard", "tournament", "canadian", "british"]


class Options(BaseModel):
    """Every house rule. A request names only those that differ from its preset."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    going_alone: bool = Field(
        default=False,
        title="Going alone",
        description="The maker may play without a partner, and scores 4 for all five tricks.",
    )
    stick_the_dealer: bool = Field(
        default=False,
        title="Stick the dealer",
        description="If everyone else passes twice, the dealer must name trump.",
    )
    target: int | None = Field(
        default=10,
        ge=5,
        le=21,
        title="Points to win",
        description="The first team to reach this score wins.",
    )
    win_by_two: bool = Field(
        default=False,
        title="Win by two",
        description="The game goes on until the winners are two points ahead.",
    )
    deals: int | None = Field(
        default=None,
        ge=1,
        le=100,
        title="Fixed number of deals",
        description="Play this many deals instead of to a score, so that a tie is possible.",
    )
    loner_lead: Literal["left_of_dealer", "left_of_loner"] = Field(
        default="left_of_dealer",
        title="Lead against a loner",
        description="Who leads the first trick when the maker goes alone.",
        json_schema_extra={"labels": ["Left of the dealer", "Left of the loner"]},
    )
    canadian_loner: bool = Field(
        default=False,
        title="Canadian loner",
        description="A player who orders up their partner, the dealer, must go alone.",
    )
    defend_alone: bool = Field(
        default=False,
        title="Defend alone",
        description="One defender may face a loner alone, and scores 4 for a euchre.",
    )
    super_euchre: bool = Field(
        default=False,
        title="Super euchre",
        description="Defenders who take all five tricks score 4.",
    )
    partners_best: bool = Field(
        default=False,
        title="Partner's best",
        description="A loner gets one card from their partner, face down, and then discards one.",
    )
    natural_trump: bool = Field(
        default=False,
        title="Must hold the suit",
        description="You may make a suit trump only if you hold a card printed with that suit.",
    )
    discard_upcard: bool = Field(
        default=False,
        title="Discard the upcard",
        description="The dealer may throw away the very card that was picked up.",
    )
    farmers_hand: Literal["off", "go_under", "redeal", "ace_no_face"] = Field(
        default="off",
        title="Farmer's hand",
        description="What a player with a hand of nines and tens may do before their first bid.",
        json_schema_extra={
            "labels": [
                "Nothing",
                "Swap three of them for the kitty",
                "Claim a redeal with five",
                "Claim a redeal with five, or four and an ace",
            ]
        },
    )
    deck: Literal[24, 28, 32] = Field(
        default=24,
        title="Cards in the deck",
        description="A larger deck leaves more cards unseen, as hands stay at five.",
        json_schema_extra={"labels": ["24, nines and up", "28, with eights", "32, with sevens"]},
    )
    benny: bool = Field(
        default=False,
        title="The Benny",
        description="A joker is the top trump, and a dealer who turns it up names trump unseen.",
    )
    no_trump: bool = Field(
        default=False,
        title="No trump",
        description="In the second round you may call no trump, with aces high and no bowers.",
    )


def _needs_going_alone(option: str) -> Callable[["Rules"], object]:
    return lambda rules: option in rules.changed() and not rules.going_alone


# Each senseless combination, under the reason for refusing it. Options are named in braces.
_CLASHES: dict[str, Callable[["Rules"], object]] = {
    "{benny} clashes with {no_trump}: the joker is always a trump.": (
        lambda rules: rules.benny and rules.no_trump
    ),
    "{farmers_hand}, as a swap, clashes with {benny}: the kitty is too big.": (
        lambda rules: rules.farmers_hand == "go_under" and rules.benny
    ),
    "{farmers_hand}, as a swap, clashes with over 24 {deck}: the kitty is too big.": (
        lambda rules: rules.farmers_hand == "go_under" and rules.deck > 24
    ),
    "{deals} clashes with {win_by_two}: a game of fixed length can't go on.": (
        lambda rules: rules.deals and rules.win_by_two
    ),
    "{deals} clashes with {target}: a game ends by one or the other.": (
        lambda rules: rules.deals and rules.target
    ),
    "A game needs {target} or {deals}.": lambda rules: not (rules.deals or rules.target),
} | {
    f"{{{option}}} needs {{going_alone}}.": _needs_going_alone(option)
    for option in ("loner_lead", "canadian_loner", "defend_alone", "partners_best")
}
_TITLES = {name: f"“{field.title}”" for name, field in Options.model_fields.items()}
CLASHES = tuple(reason.format_map(_TITLES) for reason in _CLASHES)


class Rules(Options):
    """The options that a table plays by, none of them clashing."""

    @model_validator(mode="after")
    def _refuse_clashes(self) -> Self:
        if reasons := [reason for reason, applies in _CLASHES.items() if applies(self)]:
            # A person knows an option by its title, and a program by its name.
            names = {name: f"{title} ({name})" for name, title in _TITLES.items()}
            raise ValueError(" ".join(reasons).format_map(names))
        return self

    def changed(self) -> dict[str, object]:
        """The options that differ from the basic game."""
        return self.model_dump(exclude_defaults=True)

    @property
    def pack(self) -> Cards:
        return pack(self.deck, benny=self.benny)


PRESETS: dict[Preset, Rules] = {
    "basic": Rules(),
    "standard": Rules(going_alone=True),
    "tournament": Rules(going_alone=True, stick_the_dealer=True),
    "canadian": Rules(going_alone=True, stick_the_dealer=True, canadian_loner=True),
    "british": Rules(
        going_alone=True,
        benny=True,
        canadian_loner=True,
        defend_alone=True,
        loner_lead="left_of_loner",
        target=11,
    ),
}


def resolve(preset: Preset, overrides: Options) -> Rules:
    """A preset with some options changed. Raises a ValidationError that names any clash."""
    options = PRESETS[preset].changed()
    if overrides.deals:
        options["target"] = None  # Only a target that was asked for clashes with `deals`.
    return Rules.model_validate(options | overrides.model_dump(exclude_unset=True))


def preset_of(rules: Rules) -> Preset | None:
    """The preset that is exactly these rules, if there is one."""
    return next((name for name, known in PRESETS.items() if vars(known) == vars(rules)), None)


def describe(rules: Rules) -> list[tuple[str, str]]:
    """A heading and a sentence for how the game ends and for each house rule in force."""
    described = []
    changed = rules.changed()
    for option, field in Rules.model_fields.items():
        value = getattr(rules, option)
        if value is None or (option not in changed and option != "target"):
            continue
        heading = f"{field.title}" if value is True else f"{field.title}: {label(option, value)}"
        described.append((heading, str(field.description)))
    return described


def choices(option: str) -> dict[object, str]:
    """The values of a multiple-choice option, each with its label. Empty for other options."""
    schema = _SCHEMA[option]
    return dict(zip(schema.get("enum", ()), schema.get("labels", ()), strict=True))


def label(option: str, value: object) -> str:
    return choices(option).get(value, str(value))


_SCHEMA = Options.model_json_schema()["properties"]
