"""Our house rules as an EGN ruleset, and back. What a ruleset can't say goes in the description."""

import json
import re

from pydantic import ValidationError

from app.records.egn.faults import invalid
from app.records.egn.shape import FileGame, Ruleset
from app.refusal import explain
from app.rules.house import Rules

_UNSAID = "House rules that EGN can't express: "
_UNSAID_SENTENCE = re.compile(re.escape(_UNSAID) + r"(\{[^{}\[\]]*\})\.")
_NOT_PLAYED_HERE = (
    *("loner_march_score", "loner_euchred_score", "num_players"),
    *("fast_break", "four_trick_tokens"),
)
_SAME_OPTION = {
    "std": "stick_the_dealer",
    "canadian": "canadian_loner",
    "defend_alone": "defend_alone",
    "partners_best": "partners_best",
    "joker": "benny",
    "allow_no_trump": "no_trump",
}


def write_rules(rules: Rules) -> tuple[dict[str, object], str]:
    """The ruleset, and a sentence that names the rules which it leaves out, if there are any."""
    ruleset: dict[str, object] = {
        **{key: getattr(rules, option) for key, option in _SAME_OPTION.items()},
        **({"num_deals": rules.deals} if rules.deals else {"winning_score": rules.target}),
        "min_rank": 15 - rules.deck // 4,
        "loner_lead": rules.loner_lead.upper(),
        "farmers": rules.farmers_hand in ("redeal", "ace_no_face"),
        "go_under": rules.farmers_hand == "go_under",
    }
    said = _options(Ruleset.model_validate(ruleset))
    unsaid = {
        option: value
        for option, value in rules.model_dump().items()
        if value != said.get(option, Rules.model_fields[option].default)
    }
    return ruleset, f"{_UNSAID}{json.dumps(unsaid)}." if unsaid else ""


def read_rules(game: FileGame) -> tuple[Rules, str]:
    """A file's rules, and what its description says besides."""
    ruleset, description = game.metadata.ruleset, game.metadata.description
    for key in _NOT_PLAYED_HERE:
        if (value := getattr(ruleset, key)) != Ruleset.model_fields[key].default:
            raise invalid(f"This site can't play the rule {key}: {json.dumps(value)}.")
    options = _options(ruleset)
    if ruleset.winning_score == 0 and not ruleset.num_deals:  # It goes on until it stops.
        scored = sum(not deal.is_thrown_in for deal in game.deals)
        options |= {"target": None, "deals": max(scored, 1)}
    try:
        if unsaid := _UNSAID_SENTENCE.search(description):
            options |= json.loads(unsaid[1])
        return Rules.model_validate(options), _UNSAID_SENTENCE.sub("", description).strip()
    except ValidationError as error:
        reason = explain(error.errors()).replace("target:", "winning_score:")
    except ValueError:
        reason = "the description's list of house rules is damaged"
    raise invalid(f"This site can't play by the file's rules: {reason.rstrip('.')}.")


def _options(ruleset: Ruleset) -> dict[str, object]:
    farmers = "go_under" if ruleset.go_under else "redeal" if ruleset.farmers else "off"
    return {
        **{option: getattr(ruleset, key) for key, option in _SAME_OPTION.items()},
        "going_alone": True,
        "target": None if ruleset.num_deals else ruleset.winning_score or 10,
        "deals": ruleset.num_deals or None,
        "deck": 4 * (15 - ruleset.min_rank),
        "loner_lead": ruleset.loner_lead.lower(),
        "farmers_hand": farmers,
    }
