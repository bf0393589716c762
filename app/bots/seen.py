"""What a careful player works out from a view."""

from app.rules.cards import RANKINGS, Card, Cards, Trump, printed_suit, team_of
from app.rules.deal import Play, trick_winner
from app.rules.moves import Move
from app.rules.scoring import outcome
from app.rules.view import Public, View


def plays(public: Public) -> list[Play]:
    """Every card played so far, in order."""
    return [play for trick in public.tricks for play in trick.plays] + list(public.trick)


def unseen(view: View) -> set[Card]:
    """The cards that another player may still hold."""
    public = view.public
    gone = [card for _, card in plays(public)]
    gone += [card for move in view.face_down for card in move.cards]
    if not public.upcard_taken:
        gone.append(public.upcard)
    return set(public.rules.pack).difference(view.private.hand, gone)


def is_boss(view: View, card: Card) -> bool:
    """Whether no higher card of its suit is still unseen."""
    ranking = RANKINGS[view.public.trump]
    rivals = (other for other in unseen(view) if ranking.suit[other] == ranking.suit[card])
    return not any(ranking.beats(rival, card) for rival in rivals)


def winning(public: Public) -> Play:
    """The play that is winning the trick on the table."""
    return trick_winner(RANKINGS[public.trump], public.trick)


def plays_last(public: Public) -> bool:
    return len(public.trick) + len(public.idle) == 3


def is_making(view: View) -> bool:
    maker = view.public.maker
    return maker is not None and team_of(maker) == team_of(view.private.seat)


def points_are_settled(public: Public) -> bool:
    """Whether the tricks that are left can't change what the deal scores."""
    if public.maker is None:
        return False
    taken = sum(team_of(trick.winner) == team_of(public.maker) for trick in public.tricks)
    lone = {"alone": public.alone, "defended_alone": public.lone_defender is not None}
    at_most = taken + 5 - len(public.tricks)
    return outcome(public.rules, taken, **lone) == outcome(public.rules, at_most, **lone)


def is_call(move: Move) -> bool:
    """Whether it makes trump, in either round."""
    return move.verb in ("order", "call")


def is_claim(move: Move) -> bool:
    """Whether it is what a farmer's hand may do."""
    return move.verb in ("redeal", "under")


def trump_named(view: View, call: Move) -> Trump:
    return call.suit or printed_suit(view.public.upcard)


def trumps_after(view: View, call: Move) -> Cards:
    """The trumps held if this call is made. The dealer counts an upcard that is ordered."""
    hand, trump = view.private.hand, trump_named(view, call)
    if call.verb == "order" and view.private.seat == view.public.dealer:
        hand += (view.public.upcard,)
    return RANKINGS[trump].sort(card for card in hand if RANKINGS[trump].suit[card] == trump)


def high_trumps(view: View, call: Move) -> int:
    """How many of those are the king of trump or better."""
    trump = trump_named(view, call)
    strength = RANKINGS[trump].strength
    return sum(strength[card] >= strength[Card("K" + trump)] for card in trumps_after(view, call))
