"""Exporting a record as EGN 1.4."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from app.records.egn.ruleset import write_rules
from app.records.egn.shape import (
    DISCARD_KEY,
    GAME,
    MAX_DEALS,
    MAX_NOTES,
    MAX_TEXT,
    REDEAL_NOTE,
    plain_date,
)
from app.records.record import UNKNOWN, Record, known_move
from app.rules.cards import BENNY, SEATS, partner_of
from app.rules.deal import after, new_deal
from app.rules.moves import FACE_DOWN, parse_move

Annotations: TypeAlias = Mapping[tuple[int, int], str]  # By the index of the deal, and of the move.

_ENDINGS = {
    "conceded": "The game was conceded.",
    "called_off": "The game was called off.",
    "abandoned": "The game was abandoned.",
}


def write_file(record: Record, names: Sequence[str], grades: Annotations | None = None) -> bytes:
    ruleset, unsaid = write_rules(record.rules)
    deals = [_deal(record, number, grades or {}) for number in range(len(record.deals))]
    source = record.source
    remarks = [unsaid, source.description if source else _ENDINGS.get(record.ending, "")]
    date = plain_date(source.date if source else record.started_at.isoformat())
    if source and source.date and not date:
        remarks.append(f"Dated {source.date}.")
    if not source and any(deal.deck[20] == BENNY for deal in record.deals):
        remarks.append(
            "A dealer who turns up the joker names trump, written as a second-round call."
        )
    if len(deals) > MAX_DEALS:
        deals = [deal for deal in deals if len(deal["phases"]) > 1][:MAX_DEALS]
        remarks.append(f"EGN holds {MAX_DEALS} deals, so those that were thrown in are left out.")
    metadata = {
        "gameId": record.id,
        "title": source and source.title,
        "description": " ".join(filter(None, remarks))[:MAX_TEXT],
        "date": date,
        "players": [name[:64] for name in names],
        "initialScore": record.start_score,
        "finalScore": record.score,
        "ruleset": ruleset,
    }
    document = {
        "fileType": GAME,
        "version": "1.4",
        "metadata": {key: value for key, value in metadata.items() if value},
        "deals": [{"dealNumber": number, **deal} for number, deal in enumerate(deals)],
    }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _deal(game: Record, number: int, grades: Annotations) -> dict[str, Any]:
    record = game.deals[number]
    deal = new_deal(game.rules, record.dealer, record.deck)
    calls: list[str] = []
    bidding: dict[str, Any] = {"phaseNumber": 0, "type": "EUCHRE_BIDDING", "calls": calls}
    tricks: list[list[str]] = []
    play: dict[str, Any] = {"phaseNumber": 1, "type": "TRICK_PLAY", "tricks": tricks}
    exchanges: list[dict[str, Any]] = []

    for index, decision in enumerate(record.moves):
        seat, move, guessed = decision["seat"], parse_move(decision["move"]), "guessed" in decision
        cards = list(known_move(decision).cards)
        notes = decision.get("notes", [])
        if (grade := grades.get((number, index))) and grade not in notes:
            notes = [grade, *notes]
        phase, key = bidding, DISCARD_KEY
        match deal.phase, move.verb:
            case "play", _:
                phase, key = play, sum(map(len, tricks))
                if not deal.trick:
                    tricks.append([])
                tricks[-1] += cards
            case "defend", _:
                bidding["aloneDefender"] = seat if move.alone else -1
            case "pick_up", _ if not guessed:
                bidding["discard"] = cards[0]
            case _, "under":
                # An exchange must have a receiver, so cards that are put away go to their sender.
                kitty = [UNKNOWN if card in record.unknown else card for card in deal.kitty]
                exchanges.append({"receiver": seat, "cards": kitty})
                exchanges.append({"sender": seat, "receiver": seat, "cards": cards})
                key = len(calls)
            case _, verb if verb in FACE_DOWN:
                if not guessed:
                    receiver = partner_of(seat) if verb == "give" else seat
                    exchanges.append({"sender": seat, "receiver": receiver, "cards": cards})
            case _, "redeal":
                key, notes = len(calls), [REDEAL_NOTE, *notes]
            case _:
                calls += ["Pass"] * 7 if deal.phase == "benny" else []
                key = len(calls)
                calls.append(move.suit or move.verb.capitalize())
        if notes:
            annotations = phase.setdefault("playAnnotations" if tricks else "callAnnotations", {})
            texts = [*annotations.get(str(key), ()), *(note[:MAX_TEXT] for note in notes)]
            annotations[str(key)] = texts[:MAX_NOTES]
        deal = after(deal, move)

    bidding["isAlone"] = deal.alone
    if exchanges:
        bidding["cardExchanges"] = exchanges
    hands = [[card for card in deal.dealt(seat) if card not in record.unknown] for seat in SEATS]
    return {
        "initialState": {"dealer": deal.dealer, "upCard": deal.upcard, "playerCards": hands},
        "phases": [bidding, play] if tricks else [bidding],
    }
