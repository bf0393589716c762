"""Importing a file: its games, their scores, and what is amiss in them."""

import json
import re
import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TypeVar

from pydantic import ValidationError

from app.records.egn.deal import read_deal
from app.records.egn.faults import fault, invalid
from app.records.egn.ruleset import read_rules
from app.records.egn.shape import (
    GAME,
    HOW_TO_UNPACK,
    MATCH,
    FileGame,
    FileMatch,
    Header,
    Metadata,
    Part,
    plain_date,
)
from app.records.record import Record, SeatRecord, Source
from app.refusal import Refusal
from app.rules.cards import SEATS
from app.rules.deal import Deal
from app.rules.game import next_dealer
from app.rules.house import Rules
from app.rules.moves import Move
from app.rules.scoring import Score, is_over, leader, result

MAX_BYTES = 2 * 1024 * 1024

P = TypeVar("P", bound=Part)


def read_file(data: bytes) -> list[Record]:
    """The games of an .egn or .emn file. Raises a Refusal that says what is wrong, and where."""
    document = _document(data)
    header = _shaped(Header, document) if isinstance(document, dict) else Header()
    kind = " ".join(header.file_type.split()).title()
    if kind not in (GAME, MATCH):
        raise invalid(f"This is not a game: its fileType must be “{GAME}” or “{MATCH}”.")
    if not re.fullmatch(r"(1(\.\d+){0,2})?", header.version.strip()):
        raise invalid("This site reads versions 1.0 to 1.6 of the notation, and this is another.")
    if kind == GAME:
        return [_read_game(_shaped(FileGame, document))]
    return _read_match(_shaped(FileMatch, document))


def _read_match(match: FileMatch) -> list[Record]:
    players = {player.id: player for player in match.metadata.players}
    records = []
    for number, entry in enumerate(match.games, 1):
        game = entry.game_data
        if entry.players:
            if len(players.keys() & entry.players) != 4 or len(entry.players) != 4:
                raise fault(f"Game {number}", "it must seat four of the match's players, by id.")
            game.metadata.players = [players[each] for each in entry.players]
        game.metadata.title = game.metadata.title or match.metadata.title
        try:
            records.append(_read_game(game))
        except Refusal as refusal:
            raise invalid(f"Game {number}. {refusal.message}") from None
    if not records:
        raise invalid("This match has no games.")
    return records


def _document(data: bytes) -> object:
    if len(data) > MAX_BYTES:
        raise Refusal("too_large", "A file can be up to 2 MB.")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        found = error.doc[error.pos : error.pos + 20].partition("\n")[0].strip()
        where = f"line {error.lineno}, column {error.colno}" + (f" (“{found}”)" if found else "")
        reason = f"This file is not JSON. {error.msg.removesuffix(' at')} at {where}."
    except UnicodeDecodeError:
        reason = "This file is not UTF-8 text. Save it as UTF-8 and try again."
    except (RecursionError, ValueError):
        reason = "This file is nested too deeply, or has too long a number, to be a game."
    if not data.strip():
        reason = "This file is empty."
    elif data[0] <= 2:
        reason = f"This is a packed (.egnb) file. {HOW_TO_UNPACK}"
    elif data.startswith(b"PK"):
        reason = "This is a zip archive. Unzip it, and import the files that are in it."
    raise invalid(reason)


def _shaped(part: type[P], document: object) -> P:
    try:
        return part.model_validate(document)
    except ValidationError as misshapen:
        error = misshapen.errors(include_input=False)[0]
    path = ""
    for key in error["loc"]:
        path += f" {key + 1}" if isinstance(key, int) else f", {key[:40]}"
    path = re.sub(r"\b(game|deal|trick|call|phase|player)s(?= \d)", r"\1", path[2:])
    reason = error["msg"].removeprefix("Value error, ").rstrip(".")
    if error["type"] == "model_type":
        reason = "This should be an object"
    raise fault(path[:1].upper() + path[1:], f"{reason}.")


def _read_game(game: FileGame) -> Record:
    about = game.metadata
    if not game.deals:
        raise invalid("This game has no deals.")
    rules, description = read_rules(game)
    given = [player.name for player in about.players[:4]] + [""] * 4
    names = [given[seat] or f"Player {seat + 1}" for seat in SEATS]
    warnings = list(_oddities(about))
    start: Score = (0, 0)
    if len(about.initial_score) == 2:
        start = (about.initial_score[0], about.initial_score[1])

    # The notation lets a dealer discard the upcard, which here is a house rule.
    lenient = rules.model_copy(update={"discard_upcard": True})
    records, deals = [], []
    for number, file_deal in enumerate(game.deals, 1):
        record, deal = read_deal(file_deal, lenient, number, names, warnings)
        records.append(record)
        deals.append(deal)
    if any(map(_upcard_discarded, deals)):
        rules = lenient

    score, over = _add_up(rules, start, deals, warnings)
    if len(about.final_score) == 2 and tuple(about.final_score) != score:
        said, found = _dash(about.final_score), _dash(score)
        warnings.append(f"The file's final score is {said}, but its deals add up to {found}.")
    now = datetime.now(UTC)
    return Record(
        id=secrets.token_hex(10),
        table=None,
        public=False,
        rated=False,
        rules=rules,
        seats=[SeatRecord(name=name) for name in names],
        started_at=now,
        finished_at=now,
        seed=None,
        ending="played_out" if over else "called_off",
        start_score=start,
        score=score,
        winner=leader(score) if over else None,
        source=Source(
            title=about.title, description=description, date=about.date, warnings=warnings
        ),
        deals=records,
    )


def _oddities(about: Metadata) -> Iterator[str]:
    if extra := list(about.ruleset.model_extra or ())[:5]:
        keys = ", ".join(json.dumps(key[:30]) for key in extra)
        yield f"The ruleset has rules that EGN doesn't define, which were ignored: {keys}."
    if about.ruleset.num_deals and about.ruleset.winning_score:
        yield "The ruleset has both num_deals and winning_score. The first was used."
    if about.date and not plain_date(about.date):
        yield f"The date “{about.date}” is not like 2026-07-04, so it is kept as text."
    if len(about.players) > 4:
        yield "The file names more than four players. The first four were seated."
    if len(about.initial_score) < 2:
        yield "The file has no starting score, so the game starts at 0–0."


def _upcard_discarded(deal: Deal) -> bool:
    parted = (move for _, move in deal.moves if move.verb in ("discard", "give"))
    return next(parted, None) == Move("discard", (deal.upcard,))


def _dash(score: Sequence[int]) -> str:
    return f"{score[0]}–{score[1]}"


def _add_up(
    rules: Rules, score: Score, deals: list[Deal], warnings: list[str]
) -> tuple[Score, bool]:
    played, over, warned = 0, is_over(rules, score, 0), False
    for number, deal in enumerate(deals, 1):
        if over and not warned:
            warned = True
            warnings.append(
                f"Play goes on in deal {number}, though the game was over at {_dash(score)}. "
                "The starting score may be wrong."
            )
        if deal.phase != "over":
            warnings.append(f"Deal {number} is unfinished, and scores nothing.")
            continue
        points = result(deal).points
        score = (score[0] + points[0], score[1] + points[1])
        played += deal.maker is not None
        over = over or is_over(rules, score, played)
        # The notation doesn't say who deals after a deal that was thrown in.
        if deal.maker is not None and deals[number:] and deals[number].dealer != next_dealer(deal):
            warnings.append(f"Deal {number + 1} is dealt out of turn. A deal may be missing.")
    return score, over
