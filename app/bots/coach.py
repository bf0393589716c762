"""One plain sentence on why a move is good. It quotes a tip only when the move follows it."""

from collections.abc import Mapping

from app.bots.seen import (
    high_trumps,
    is_boss,
    is_making,
    plays_last,
    points_are_settled,
    trump_named,
    trumps_after,
    unseen,
    winning,
)
from app.bots.tips import TIPS
from app.rules.cards import RANKINGS, SUIT_NAMES, Card, card_name, partner_of, team_of
from app.rules.moves import PASS, Move
from app.rules.view import View

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def reason(view: View, move: Move, odds: Mapping[Move, float]) -> str:
    """`odds` has the chance of taking three tricks after each legal call."""
    if len(view.private.legal) == 1:
        return "It is the only move that the rules allow."
    if points_are_settled(view.public):
        return "The points for this deal are already decided, so any card will do."
    match move.verb:
        case "order" | "call":
            return _why_call(view, move, odds[move])
        case "pass":
            return _why_pass(view, odds)
        case "defend":
            return "Your hand may well stop the loner unaided, and that would score four."
        case "redeal":
            return "A fresh deal is likely to be better than these cards."
        case "under":
            return "The three hidden cards are likely to be better than these three."
        case "give":
            return f"The {card_name(move.cards[0])} is the card most likely to help your partner."
        case "discard":
            return _why_discard(view, move.cards[0])
        case _:
            return (_why_follow if view.public.trick else _why_lead)(view, move.cards[0])


def _by_tip(number: int, why: str) -> str:
    tip = TIPS[number - 1]
    return f"{why} (tip {number}: {tip[0].lower()}{tip[1:-1]})."


def _how_often(chance: float) -> str:
    tenths = round(10 * chance)
    if tenths in (0, 10):
        return "nearly every time" if tenths else "hardly ever"
    return f"about {tenths} time{'s' * (tenths > 1)} in 10"


def _why_call(view: View, call: Move, chance: float) -> str:
    public, often = view.public, _how_often(chance)
    if public.phase == "benny":
        return "You can't see your cards yet, so any suit is as good as another."
    if call.alone and call._replace(alone=False) in view.private.legal:
        return f"Alone you should take three tricks {often}, and all five would score four."
    if PASS not in view.private.legal:
        return f"You must name trump, and this is your best try: it should make {often}."
    if chance < 0.5:
        target, theirs = public.rules.target, view.score[1 - team_of(view.private.seat)]
        if target and public.rules.going_alone and target - 4 <= theirs < target - 2:
            return (
                "You may well be euchred, but that costs two, and their loner would end the game."
            )
        return f"It should make only {often}, but passing is likely to cost you more."
    if trump_named(view, call) == "n":
        return f"With no trump to stop your high cards, this should make {often}."
    if high_trumps(view, call) >= 2 and not call.alone:
        return _by_tip(3, f"This should make {often}")
    trumps = len(trumps_after(view, call))
    held = f"{_NUMBERS[trumps]} trump{'s' * (trumps != 1)}"
    return f"With {held} in your hand this should make {often}, which beats passing."


def _why_pass(view: View, odds: Mapping[Move, float]) -> str:
    if view.public.phase == "defend":
        return "Stopping a loner is hard enough with your partner's help."
    chance = max(odds.values(), default=0)
    if chance < 0.55:
        return f"A call would make {_how_often(chance)}, so it is not worth risking a euchre."
    return f"A call would make {_how_often(chance)}, but this hand should do better by waiting."


def _suit_mates(view: View, card: Card) -> list[Card]:
    """The other cards of its suit in the hand."""
    suit = RANKINGS[view.public.trump].suit
    return [other for other in view.private.hand if other != card and suit[other] == suit[card]]


def _empties_a_suit(view: View, card: Card) -> str | None:
    """The suit's name, if losing this card leaves the hand able to trump that suit."""
    suit, trump = RANKINGS[view.public.trump].suit, view.public.trump
    has_trump = any(suit[held] == trump for held in view.private.hand if held != card)
    return SUIT_NAMES[suit[card]] if has_trump and not _suit_mates(view, card) else None


def _why_discard(view: View, card: Card) -> str:
    if suit := _empties_a_suit(view, card):
        return f"Without the {card_name(card)} you have no {suit}s, so you can trump that suit."
    return f"The {card_name(card)} is the card that you will miss least."


def _left_fell_under_right(view: View) -> bool:
    """Whether an opponent's left bower has just followed the right bower."""
    public = view.public
    if not public.tricks or public.trump == "n":
        return False
    suit = RANKINGS[public.trump].suit
    plays = public.tricks[-1].plays
    bowers = [(seat, card) for seat, card in plays if card[0] == "J" and suit[card] == public.trump]
    return (
        len(bowers) == 2
        and bowers[0][1][1] == suit[plays[0][1]] == public.trump
        and team_of(bowers[1][0]) != team_of(view.private.seat)
    )


def _why_lead(view: View, card: Card) -> str:
    ranking, trump = RANKINGS[view.public.trump], view.public.trump
    name, making = card_name(card), is_making(view)
    trumps_out = any(ranking.suit[other] == trump for other in unseen(view))
    side = [held for held in view.private.hand if ranking.suit[held] != trump]
    if ranking.suit[card] == trump:
        if not trumps_out:
            return f"Nobody else has a trump, so the {name} is sure to win."
        if making and not any(ranking.beats(mate, card) for mate in _suit_mates(view, card)):
            return _by_tip(1, f"The {name} pulls out any trumps that the other team holds")
        if is_boss(view, card):
            return f"No card still out can beat the {name}."
        return f"The {name} should draw out a higher trump and make your other cards safer."
    if making and is_boss(view, card) and _left_fell_under_right(view):
        return _by_tip(7, f"The {name} is the best of its suit, and less likely to be trumped now")
    highest = ranking.strength[card] == max(ranking.strength[held] for held in side)
    if not making and highest and trump != "n":
        return _by_tip(2, f"The {name} is your best try for a trick without spending a trump")
    if is_boss(view, card):
        unless = "wins unless it is trumped" if trumps_out else "is sure to win"
        return f"The {name} is the highest card left in its suit, so it {unless}."
    if suit := _empties_a_suit(view, card):
        return f"The {name} is your last {suit}, so you can trump that suit afterwards."
    return f"Leading the {name} risks least, and keeps your other cards for later tricks."


def _why_follow(view: View, card: Card) -> str:
    public, ranking = view.public, RANKINGS[view.public.trump]
    cards = [move.cards[0] for move in view.private.legal]
    name, led = card_name(card), ranking.suit[public.trick[0][1]]
    winner, best = winning(public)
    winners = [other for other in cards if ranking.beats(other, best)]
    partners = winner == partner_of(view.private.seat)
    if card in winners:
        return _why_win(view, card, winners, partners)
    if partners:
        can_trump = any(ranking.suit[other] == public.trump != led for other in winners)
        if can_trump and ranking.suit[best] == public.trump:
            return _by_tip(4, f"Your partner has trumped already, so let the {name} go")
        if can_trump and best[0] == "A":
            return _by_tip(5, f"Your partner's ace is winning, so let the {name} go")
        return f"Your partner is winning the trick, and the {name} is the card you can best spare."
    if winners:
        return f"Let the {name} go, as your winning card should do more good on a later trick."
    if ranking.strength[card] == min(ranking.strength[other] for other in cards):
        return _by_tip(6, f"You can't win this trick, so let the {name} go")
    if suit := _empties_a_suit(view, card):
        return f"You can't win this trick, and with your last {suit} gone you can trump that suit."
    return f"You can't win this trick, and the {name} is the card you will miss least."


def _why_win(view: View, card: Card, winners: list[Card], over_partner: bool) -> str:
    public, ranking = view.public, RANKINGS[view.public.trump]
    name = card_name(card)
    cheapest = not any(ranking.beats(card, other) for other in winners)
    if over_partner and len(winners) == len(view.private.legal):
        return f"Every card you may play beats your partner's, and the {name} does most good here."
    if over_partner and plays_last(public):
        return f"Your partner has the trick, but the {name} wins you the lead for the next one."
    if over_partner:
        return f"Your partner's card may not hold, and the {name} makes the trick safer."
    if plays_last(public):
        return f"The {name} takes the trick{' as cheaply as you can' * cheapest}."
    if ranking.suit[card] != ranking.suit[public.trick[0][1]]:
        how = "and keeps your other cards back" if cheapest else "and is harder to overtrump"
        return f"The {name} trumps the trick {how}."
    if is_boss(view, card):
        return f"The {name} is the highest card left in its suit, so play it while it can win."
    return f"The {name} either wins the trick or forces out a higher card."
