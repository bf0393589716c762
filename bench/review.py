"""How the review grades bots, and how long it takes.

python -m bench.review expert --games 20
"""

import argparse
import random
import secrets
import statistics
import time
from collections.abc import Iterator, Sequence

from app.bots.judge import judge_deal
from app.bots.review import Performance, Verdict
from app.bots.reviewer import Step, by_deal
from app.rules.game import deal_again, new_game, next_dealer, play
from app.rules.house import PRESETS, Rules
from bench.arena import Side, shuffled, side_named


def bots_game(rules: Rules, side: Side, rng: random.Random) -> Iterator[Step]:
    game = new_game(rules, rng.randrange(4), shuffled(rules, rng))
    while True:
        while (seat := game.deal.turn) is not None:
            move = side.choose(game, seat)
            yield Step(game, move)
            game = play(game, move)
        yield Step(game, None)
        if game.over:
            return
        game = deal_again(game, next_dealer(game.deal), shuffled(rules, rng))


def timed_verdicts(steps: Sequence[Step]) -> tuple[list[Verdict], float]:
    began = time.process_time()
    deals = [judge_deal(number, deal)[1] for number, deal in enumerate(by_deal(steps))]
    return [verdict for deal in deals for verdict in deal], time.process_time() - began


def summary(verdicts: Sequence[Verdict]) -> str:
    done = Performance.of(verdicts)
    total = max(done.decisions, 1)
    return (
        f"{done.decisions:5} decisions, accuracy {done.accuracy}:"
        f" {done.inaccuracies / total:.1%} inaccuracies,"
        f" {done.mistakes / total:.1%} mistakes, {done.blunders / total:.1%} blunders"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Review games that bots play among themselves.")
    parser.add_argument("players", type=side_named, help="a level")
    parser.add_argument("--preset", choices=PRESETS, default="tournament")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    args = parser.parse_args()
    rng, rules = random.Random(args.seed), PRESETS[args.preset]
    games = [list(bots_game(rules, args.players, rng)) for _ in range(args.games)]
    judge_deal(0, by_deal(games[0])[0])  # Compiling is not part of a review's time.
    reviews, seconds = zip(*map(timed_verdicts, games), strict=True)
    print(f"{args.preset}, seed {args.seed}, {args.games} games")
    print(summary([verdict for review in reviews for verdict in review]))
    print(f"{statistics.fmean(seconds):.1f} s of CPU a review, and {max(seconds):.1f} s at most")


if __name__ == "__main__":
    main()
