"""The club and expert bots. This module runs in the worker."""

import random

import numpy as np

from app.bots import casual, coach
from app.bots.engine.compiled import FAST
from app.bots.engine.position import Position
from app.bots.levels import Level
from app.bots.seen import is_call, is_claim, plays_last, points_are_settled, winning
from app.rules.cards import RANKINGS, SEATS, team_of
from app.rules.game import new_game, play
from app.rules.house import PRESETS
from app.rules.moves import Move
from app.rules.view import View, view

# Club trusts its first impression, and has the usual human faults. All are in points.
CLUB_FEAR = 7.0  # Depending on its mood, a euchre seems up to this much worse than it is.
CLUB_SHYNESS = 0.6  # Of going alone.
CLUB_CARD_ERROR = 0.08

# Expert guesses at the hidden cards in rounds of this many, until one move is clearly best.
ROUNDS = (32, 48, 80) if FAST else ()
CLEAR = 2.0  # Standard errors.
TRUST = 0.6  # How much the network's opinion of a card counts beside the trials.
HOPELESS = 0.3  # A card that looks this many points worse than another is not tried.


def warm_up() -> None:
    """Compile everything, or load it from the cache, before a table is waiting."""
    rules = PRESETS["standard"]
    game = new_game(rules, SEATS[-1], rules.pack)
    hint(view(game, 0))
    position = Position(view(play(game, Move("order")), SEATS[-1]))
    position.try_out(position.view.private.legal, 1, 0)


def choose(level: Level, view: View) -> Move:
    if points_are_settled(view.public):  # Any card will do, so play the one that people expect.
        return casual.choose(view)
    position = Position(view)
    return _club(position) if level == "club" else _expert(position)


def hint(view: View) -> tuple[Move, str]:
    move = choose("expert", view)
    return move, explain(Position(view), move)


def explain(position: Position, move: Move) -> str:
    calls = filter(is_call, position.view.private.legal)
    odds = {call: position.chance_to_make(call) for call in calls}
    return coach.reason(position.view, move, odds)


def plainest(view: View, equals: list[Move]) -> Move:
    """Of cards that are as good as each other, the one least likely to mislead a partner."""
    public, highest, lowest = view.public, equals[0], equals[-1]
    if not public.trick:
        return highest if public.phase in ("play", "give") else lowest
    wins = RANKINGS[public.trump].beats(highest.cards[0], winning(public)[1])
    return highest if wins and not plays_last(public) else lowest


def _impressions(position: Position) -> dict[Move, float]:
    """The moves worth a thought, each with the points that the networks give it."""
    moves = [plainest(position.view, kind) for kind in position.kinds() if not is_claim(kind[0])]
    # When a lone march wins no more than a march does, a loner just gives up a partner's help.
    if position.stakes.winning_endings(team_of(position.view.private.seat)) > 1:
        moves = [move for move in moves if not (move.alone and move._replace(alone=False) in moves)]
    return dict(zip(moves, position.instincts(moves), strict=True))


def _club(position: Position) -> Move:
    view, looks = position.view, _impressions(position)
    # Seeded by what it sees, so that the same view always gets the same move.
    rng = random.Random(str((view.private.hand, view.public.upcard, view.public.phase)))
    fear = rng.uniform(0, CLUB_FEAR)
    for move in looks:
        looks[move] -= CLUB_SHYNESS * move.alone
        if move.cards:
            looks[move] += rng.gauss(0, CLUB_CARD_ERROR)
        elif is_call(move):
            looks[move] -= fear * (1 - position.chance_to_make(move))
    return _or_claim(position, max(looks, key=looks.__getitem__))


def _expert(position: Position) -> Move:
    looks = _impressions(position)
    favourite = max(looks, key=looks.__getitem__)
    if not favourite.cards:  # A hundred trials would judge a bid no better than the network does.
        return _or_claim(position, favourite)
    moves = [move for move in looks if looks[move] > looks[favourite] - HOPELESS]
    return _race(position, moves, [TRUST * looks[move] for move in moves])


def _or_claim(position: Position, bid: Move) -> Move:
    """The bid, unless a farmer's hand can do better."""
    claims = list(filter(is_claim, position.view.private.legal))
    return _race(position, [bid, *claims], [0.0] * (1 + len(claims))) if claims else bid


def _race(position: Position, moves: list[Move], head_starts: list[float]) -> Move:
    totals = bias = np.array(head_starts)
    trials = None
    for seed, worlds in enumerate(ROUNDS):
        if len(moves) == 1:
            break
        more = position.try_out(moves, worlds, seed)
        trials = trials.joined(more) if trials else more
        totals = trials.means() + bias
        best = int(totals.argmax())
        running = np.flatnonzero(totals + CLEAR * trials.noise(best) > totals[best])
        moves, totals, bias = [moves[i] for i in running], totals[running], bias[running]
        trials = trials._replace(points=trials.points[:, running])
    return moves[int(totals.argmax())]
