"""The casual bot: the seven tips and nothing more. It is the yardstick for the other levels."""

from app.bots.seen import (
    high_trumps,
    is_boss,
    is_call,
    is_claim,
    is_making,
    plays_last,
    trumps_after,
    winning,
)
from app.rules.cards import RANKINGS, Card, partner_of
from app.rules.moves import PASS, PLAY, Move
from app.rules.view import View


def choose(view: View) -> Move:
    legal = view.private.legal
    if len(legal) == 1:
        return legal[0]
    strength = RANKINGS[view.public.trump].strength
    match view.public.phase:
        case "order" | "call" | "benny":
            return _bid(view)
        case "defend":
            return PASS
        case "give":
            return max(legal, key=lambda move: strength[move.cards[0]])
        case "play":
            cards = sorted((move.cards[0] for move in legal), key=strength.__getitem__)
            return PLAY[_follow(view, cards) if view.public.trick else _lead(view, cards)]
        case _:
            return min(legal, key=lambda move: strength[move.cards[0]])


def _bid(view: View) -> Move:
    legal = view.private.legal
    calls = [move for move in legal if is_call(move) and not move.alone and move.suit != "n"]
    sound = [call for call in calls if high_trumps(view, call) >= 2]
    if sound or PASS not in legal:
        return max(
            sound or calls or legal,
            key=lambda call: (len(trumps_after(view, call)), high_trumps(view, call)),
        )
    return next(filter(is_claim, legal), PASS)


def _lead(view: View, cards: list[Card]) -> Card:
    """The cards run from lowest to highest, here and in `_follow`."""
    public = view.public
    suit = RANKINGS[public.trump].suit
    fitting = [card for card in cards if (suit[card] == public.trump) == is_making(view)]
    return (fitting or cards)[-1]


def _follow(view: View, cards: list[Card]) -> Card:
    public = view.public
    ranking = RANKINGS[public.trump]
    led = ranking.suit[public.trick[0][1]]
    winner, best = winning(public)
    winners = [card for card in cards if ranking.beats(card, best)]
    if not winners:
        return cards[0]
    if winner == partner_of(view.private.seat):
        ruffed = ranking.suit[best] != led
        bower = ranking.suit[best] == public.trump and best[0] == "J"
        if plays_last(public) or ruffed or bower or is_boss(view, best):
            return cards[0]
    ruffing = ranking.suit[winners[0]] != led
    return winners[0] if plays_last(public) or ruffing else winners[-1]
