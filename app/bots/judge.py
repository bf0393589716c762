"""Grade the decisions of one deal. This module runs in the review's worker."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.bots import strong
from app.bots.engine.compiled import FAST
from app.bots.engine.open_hands import chance_after, hindsight
from app.bots.engine.position import Position, Trials
from app.bots.engine.stakes import Stakes, stakes, win_chance
from app.bots.review import LEAST_LOSS, SURE, Choice, Moment, Verdict, grade_of
from app.bots.reviewer import Step
from app.bots.seen import plays
from app.bots.worker import yield_to_tables
from app.rules.cards import SEATS, team_of
from app.rules.game import Game, next_dealer
from app.rules.moves import Move
from app.rules.view import View, view

# Guesses at the hidden cards: for a first look, and again if a move may have lost something.
FIRST_LOOK, SECOND_LOOK = (300, 1200) if FAST else (4, 4)
_SEEDS = (101, 102)  # Not the expert's, whose luck in sampling would then pass for judgement.


def warm_up() -> None:
    yield_to_tables(10)


def judge_deal(number: int, steps: Sequence[Step]) -> tuple[float, list[Verdict], list[Moment]]:
    """Team 0's chance before the deal, its verdicts, and that chance as it went on."""
    game = steps[0].game
    at_stake = stakes(game.rules, game.score, game.deals_played, game.deal.dealer)
    verdicts = []
    chances: dict[int, float] = {}
    for step in steps:
        deal, index = step.game.deal, len(step.game.deal.moves)
        if step.move is None:
            if deal.phase == "over" or not chances:
                chances[index] = _chance_between_deals(step.game)
            continue
        if _hands_are_known(step):
            chances[index + 1] = chance_after(deal, step.move, at_stake)
        if (seen := _movers_view(step)) and len(seen.private.legal) > 1:
            verdicts.append(_verdict(number, step, step.move, seen))
    moments = [Moment(deal=number, index=i, chance=round(each, 4)) for i, each in chances.items()]
    return round(at_stake.now, 4), verdicts, moments


def _chance_between_deals(game: Game) -> float:
    dealer = next_dealer(game.deal) if game.deal.phase == "over" else game.deal.dealer
    return win_chance(game.rules, game.score, game.deals_played, team_of(dealer))


def _hands_are_known(step: Step) -> bool:
    deal = step.game.deal
    in_play = [card for seat in SEATS if seat not in deal.idle for card in deal.hands[seat]]
    return set(step.unknown).isdisjoint([*in_play, deal.upcard])


def _movers_view(step: Step) -> View | None:
    """What the mover could see, or None if an import doesn't say."""
    assert step.game.deal.turn is not None
    seen, unknown = view(step.game, step.game.deal.turn), set(step.unknown)
    shown = [*seen.private.hand, seen.public.upcard, *(card for _, card in plays(seen.public))]
    if step.guessed or unknown.intersection(shown):
        return None
    return replace(seen, face_down=tuple(m for m in seen.face_down if unknown.isdisjoint(m.cards)))


def _trials(position: Position, moves: list[Move], made: int) -> Trials:
    trials = position.try_out(moves, FIRST_LOOK, _SEEDS[0])
    means = trials.means()
    at_worst = means - means[made] + trials.noise(made)
    if at_worst.max() > LEAST_LOSS["inaccuracy"]:
        return trials.joined(position.try_out(moves, SECOND_LOOK, _SEEDS[1]))
    return trials


def _verdict(number: int, step: Step, move: Move, seen: View) -> Verdict:
    position = Position(seen, pride=0)
    kinds = position.kinds()
    made = next(index for index, kind in enumerate(kinds) if move in kind)
    moves = [move if move in kind else strong.plainest(seen, kind) for kind in kinds]
    trials = _trials(position, moves, made)
    means = trials.means().round(3).tolist()
    best = max(range(len(moves)), key=lambda index: (means[index], index == made))
    loss, noise = round(means[best] - means[made], 3), round(float(trials.noise(made)[best]), 3)
    better = moves[best] if loss > SURE * noise else None

    choices = [
        _choice(step, each, points, position.stakes, position.sign)
        for kind, points in zip(kinds, means, strict=True)
        for each in kind
    ]
    choices.sort(key=lambda choice: (-choice.points, choice.move != str(move)))
    wisest = max(choices, key=lambda choice: (choice.hindsight or 0, choice.move == str(move)))
    return Verdict(
        deal=number,
        index=len(step.game.deal.moves),
        seat=seen.private.seat,
        move=str(move),
        graded=step.graded,
        choices=choices,
        better=str(better) if better else None,
        reason=strong.explain(position, better or move),
        loss=loss,
        chance_lost=round(loss * position.stakes.per_point, 4),
        noise=noise,
        grade=grade_of(loss, noise) if step.graded else None,
        hindsight_better=None if wisest.move == str(move) else wisest.move,
    )


def _choice(step: Step, move: Move, points: float, at_stake: Stakes, sign: int) -> Choice:
    chance = at_stake.chance_at(sign * points)
    known = _hands_are_known(step)
    return Choice(
        move=str(move),
        points=points,
        chance=round(chance if sign > 0 else 1 - chance, 4),
        hindsight=sign * hindsight(step.game.deal, move, at_stake) if known else None,
    )
