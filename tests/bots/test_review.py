import asyncio
import random

import pytest

from app.bots.judge import judge_deal
from app.bots.review import Moment, Performance, Review, grade_of
from app.bots.reviewer import Reviewer, Step
from app.bots.worker import WorkerFailed
from app.rules.legal import legal_moves
from app.rules.moves import parse_move
from bench.arena import side_named
from bench.review import bots_game, timed_verdicts
from tests.bots.houses import every_house, turns
from tests.notation import cards, game_of, rules


def verdicts(game, move, **how):
    return judge_deal(0, [Step(game, parse_move(move), **how)])[1]


def values(verdict):
    return {choice.move: choice.points for choice in verdict.choices}


def test_a_sacrifice_is_sound_at_nine_six_and_an_error_at_love_all():
    [sound] = verdicts(game_of("9c Tc 9s Ts Qd", "Jh", score=(9, 6)), "order")
    assert (sound.grade, sound.choices[0].move) == (None, "order")
    [rash] = verdicts(game_of("9c Tc 9s Ts Qd", "Jh"), "order")
    assert rash.grade
    assert rash.better == "pass"


def test_at_nine_all_only_the_point_counts():
    hand = "Jh Jd Ah Kh As"
    [needless] = verdicts(game_of(hand, "9h", score=(9, 9)), "order")
    assert needless.grade is None
    assert (needless.choices[0].points, needless.choices[0].chance) == (1, 1)
    [timid] = verdicts(game_of(hand, "9h"), "order")
    assert (timid.grade, timid.better) == ("blunder", "order alone")
    [fatal] = verdicts(game_of("9c Tc 9s Ts Qd", "Jh", score=(9, 9)), "order alone")
    assert fatal.choices[-1].move == "order alone"
    assert fatal.choices[-1].chance == 0


@pytest.mark.parametrize(
    ("hands", "moves", "blunder"),
    [
        ("/ / / Jh Jd Ah Ac As", "pass, pass, pass", "pass"),
        ("9c Tc 9s Ts Qd", "", "order alone"),
        ("/ / / Jh Jd Ah Ac 9s", "pass, pass, pass, order alone", "discard Jh"),
        ("Ac / 9c / Jh 9d Td Qd Ts / 9s", "order, discard 9s, play Ac, play 9c", "play Jh"),
    ],
)
def test_planted_errors_are_found(hands, moves, blunder):
    [verdict] = verdicts(game_of(hands, "9h", moves), blunder)
    assert verdict.grade in ("mistake", "blunder")
    assert verdict.loss == pytest.approx(values(verdict)[verdict.better] - values(verdict)[blunder])


def test_a_loss_within_noise_is_not_flagged():
    assert grade_of(0.7, noise=0.3) is None
    assert [grade_of(loss, 0.01) for loss in (0.05, 0.1, 0.3, 0.7)] == [
        None,
        "inaccuracy",
        "mistake",
        "blunder",
    ]


def test_hidden_cards_change_the_hindsight_but_never_the_grade():
    mine = "Jh Ah Qh 9c 9s"
    [lucky] = verdicts(game_of(f"{mine} / Tc Qc Kc / Jd Kh Ac As Ad / Ts Qs 9d Td", "9h"), "order")
    [unlucky] = verdicts(
        game_of(f"{mine} / Ac Kc / Qc Tc Ts 9d Td / Jd Kh Th As Ad", "9h"), "order"
    )
    assert (values(lucky), lucky.grade) == (values(unlucky), None)
    assert (lucky.choices[0].hindsight, unlucky.choices[0].hindsight) == (2, 1)
    assert (unlucky.grade, unlucky.hindsight_better) == (None, "pass")


def test_an_ungraded_move_has_values_but_counts_for_nothing():
    [verdict] = verdicts(game_of("9c Tc 9s Ts Qd"), "order alone", graded=False)
    assert (verdict.grade, verdict.better) == (None, "pass")
    assert Performance.of([verdict]).accuracy is None


def test_an_import_is_judged_only_by_the_cards_it_names():
    game = game_of("9c Tc 9s Ts Qd / Jh")
    assert verdicts(game, "pass", unknown=cards("9c")) == []
    assert verdicts(game, "pass", guessed=True) == []
    [verdict] = verdicts(game, "pass", unknown=cards("Jh"))
    assert {choice.hindsight for choice in verdict.choices} == {None}


def test_a_deal_after_the_game_was_won_is_judged_by_its_points():
    [verdict] = verdicts(game_of("9c Tc 9s Ts Qd", score=(11, 4)), "order alone")
    assert verdict.grade
    assert (verdict.chance_lost, verdict.choices[0].chance) == (0, 1)


@every_house
def test_every_legal_move_gets_a_value_under_any_rules(house):
    for game in turns(house, 12):
        legal = [str(move) for move in legal_moves(game.deal)]
        for verdict in verdicts(game, legal[-1]):
            assert sorted(values(verdict)) == sorted(legal)
            assert all(0 <= choice.chance <= 1 for choice in verdict.choices)


def test_the_turning_points_are_the_deals_that_swung_most():
    path = [(0, 1, 0.52), (1, 1, 0.5), (1, 2, 0.1), (1, 3, 0.2), (2, 1, 0.3), (3, 1, 1)]
    review = Review.of(0.5, [], [Moment(deal=d, index=i, chance=c) for d, i, c in path])
    assert [(point.deal, point.index) for point in review.turning_points] == [
        (1, 1),
        (2, 0),
        (3, 0),
    ]


def test_expert_is_rarely_faulted():
    steps = list(bots_game(rules("tournament"), side_named("expert"), random.Random(1)))
    done = Performance.of(timed_verdicts(steps)[0])
    assert done.decisions > 60
    assert done.mistakes + done.blunders < 0.02 * done.decisions


def test_the_worker_reviews_a_game_the_same_way_each_time_and_survives_a_crash():
    steps = list(bots_game(rules(deals=2), side_named("casual"), random.Random(3)))
    progress = []

    async def scenario():
        reviewer = Reviewer()
        try:
            first = await reviewer.review(steps, progress.append)
            with pytest.raises(WorkerFailed):
                await reviewer.review(steps, lambda _: reviewer.worker.process.kill())
            return first, await reviewer.review(steps), await reviewer.review(steps[:3])
        finally:
            await reviewer.close()

    review, again, cut_short = asyncio.run(scenario())
    assert again == Review.model_validate_json(review.model_dump_json())
    assert progress == [0.5, 1]
    score = steps[-1].game.score
    won = (1 + (score[0] > score[1]) - (score[0] < score[1])) / 2
    assert review.chances[-1].chance == won
    assert review.start + review.play + review.cards == pytest.approx(won, abs=0.001)
    assert sum(player.decisions for player in review.players) == len(review.verdicts) > 15
    assert cut_short.verdicts == review.verdicts[: len(cut_short.verdicts)] != []
