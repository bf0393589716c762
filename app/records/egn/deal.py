"""Reading one deal of a file: every move goes through our own rules."""

from itertools import takewhile

from msgspec.structs import replace

from app.records.egn.deck import rebuild
from app.records.egn.faults import fault
from app.records.egn.shape import FileDeal, is_known
from app.records.egn.steps import Step, Walk
from app.records.record import DealRecord, Decision
from app.refusal import Refusal
from app.rules.cards import RANKINGS, SUIT_NAMES, Cards, card_name
from app.rules.deal import Deal, after, new_deal
from app.rules.house import Rules
from app.rules.legal import legal_moves, why_not
from app.rules.moves import Move


def read_deal(
    given: FileDeal, rules: Rules, number: int, names: list[str], warnings: list[str]
) -> tuple[DealRecord, Deal]:
    """The deal's record and its last position. What is amiss but playable goes in `warnings`."""
    walk = Walk(given, rules, number)
    certain = list(takewhile(lambda s: not s.trick or is_known(s.move.cards[0]), walk.steps))
    if len(certain) == len(walk.steps):
        return _replay(walk, walk.steps, names)
    place = walk.steps[len(certain)].place
    try:
        replayed = _replay(walk, walk.steps, names)
    except Refusal:
        warnings.append(f"{place}: the deal can't be followed past an unknown card.")
        return _replay(walk, certain, names)
    warnings.append(f"{place}: each unknown card was taken to have lost its trick.")
    return replayed


def _replay(walk: Walk, steps: list[Step], names: list[str]) -> tuple[DealRecord, Deal]:
    try:
        rebuilt = rebuild(walk, steps, names)
    except Refusal:
        _refuse_plain_renege(walk, steps, names)
        raise
    deal = new_deal(walk.rules, walk.deal.dealer, rebuilt.deck)
    decisions = []
    for index, (step, move) in enumerate(zip(steps, rebuilt.moves, strict=True)):
        if move not in legal_moves(deal):
            raise fault(step.place, _why_illegal(deal, move, names[step.seat], rebuilt.unknown))
        deal = after(deal, move)
        decision = Decision(seat=step.seat, move=str(move), by="person", player=None)
        if step.notes:
            decision["notes"] = step.notes
        if index in rebuilt.guessed:
            decision["guessed"] = True
        decisions.append(decision)
    record = DealRecord(
        dealer=deal.dealer, deck=rebuilt.deck, moves=decisions, unknown=rebuilt.unknown
    )
    return record, deal


def _refuse_plain_renege(walk: Walk, steps: list[Step], names: list[str]) -> None:
    """Where the hands don't add up, a renege that the tricks alone show is the better clue."""
    plays = [step for step in steps if step.trick and is_known(step.move.cards[0])]
    if len({step.move for step in plays}) < len(plays):
        return  # A card that is played twice makes a renege out of nothing.
    for index, step in enumerate(plays):
        hand = tuple(later.move.cards[0] for later in plays[index:] if later.seat == step.seat)
        lead = (step.seat, step.trick[0])  # Whose it was makes no difference.
        deal = replace(walk.deal, turn=step.seat, hands=(hand,) * 4, trick=(lead,))
        if step.move not in legal_moves(deal):
            raise fault(step.place, _why_illegal(deal, step.move, names[step.seat]))


def _why_illegal(deal: Deal, move: Move, name: str, unknown: Cards = ()) -> str:
    if move.verb != "play":
        return f"{name} can't {move}. {why_not(deal, move)}"
    suit = RANKINGS[deal.trump].suit
    led = suit[deal.trick[0][1]]
    held = min((each.cards[0] for each in legal_moves(deal)), key=unknown.__contains__)
    return (
        f"{name} reneges, playing the {card_name(move.cards[0])} when {SUIT_NAMES[led]}s "
        f"were led, while holding the {card_name(held)}."
    )
