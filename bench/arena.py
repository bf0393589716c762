"""Bots against bots, on the real rules engine. Every deal is played again with the teams swapped.

python -m bench.arena expert casual --games 1000
python -m bench.arena expert+casual casual      # Expert as a casual player's partner.
python -m bench.arena expert casual --preset all
"""

import argparse
import math
import random
import secrets
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast, get_args

from app.bots import casual, strong
from app.bots.levels import Level
from app.rules.cards import Cards, team_of
from app.rules.deal import Deal
from app.rules.game import Game, deal_again, new_game, next_dealer, play
from app.rules.house import PRESETS, Rules
from app.rules.moves import Move
from app.rules.scoring import leader, result
from app.rules.view import view


@dataclass
class Side:
    """One team's players, and what they have done."""

    levels: tuple[Level, Level]
    counts: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)  # CPU time of each unforced decision.

    def choose(self, game: Game, seat: int) -> Move:
        seen, level = view(game, seat), self.levels[seat // 2]
        if len(seen.private.legal) == 1:
            return seen.private.legal[0]
        began = time.process_time()
        move = casual.choose(seen) if level == "casual" else strong.choose(level, seen)
        self.seconds.append(time.process_time() - began)
        return move

    def __str__(self) -> str:
        counts, ms = self.counts, sorted(1000 * each for each in self.seconds)
        calls = max(counts["calls"], 1)
        return (
            f"{'+'.join(self.levels):14} calls {counts['calls'] / counts['deals']:.1%} of deals;"
            f" of its calls {counts['loners'] / calls:.1%} are alone"
            f" and {counts['euchred'] / calls:.1%} euchred;"
            f" {statistics.fmean(ms):.2f} ms a decision, p99 {ms[len(ms) * 99 // 100]:.1f} ms"
        )


def side_named(name: str) -> Side:
    levels = name.split("+")
    if len(levels) > 2 or not set(levels) <= set(get_args(Level)):
        raise ValueError(name)
    return Side((cast(Level, levels[0]), cast(Level, levels[-1])))


def shuffled(rules: Rules, rng: random.Random) -> Cards:
    return tuple(rng.sample(rules.pack, len(rules.pack)))


def play_deal(game: Game, sides: Sequence[Side]) -> Game:
    while (seat := game.deal.turn) is not None:
        game = play(game, sides[team_of(seat)].choose(game, seat))
    tally(game.deal, sides)
    return game


def tally(deal: Deal, sides: Sequence[Side]) -> None:
    for side in sides:
        side.counts["deals"] += 1
    if deal.maker is not None:
        makers = team_of(deal.maker)
        euchred = result(deal).points[makers] == 0
        sides[makers].counts.update(calls=1, loners=deal.alone, euchred=euchred)


def play_game(rules: Rules, sides: Sequence[Side], seed: str, *, one_deal: bool = False) -> Game:
    rng = random.Random(seed)
    game = play_deal(new_game(rules, rng.randrange(4), shuffled(rules, rng)), sides)
    while not (game.over or one_deal):
        game = play_deal(deal_again(game, next_dealer(game.deal), shuffled(rules, rng)), sides)
    return game


def points_a_deal(rules: Rules, ours: Side, theirs: Side, pairs: int, seed: int) -> list[float]:
    """Our net points in each pair of deals, both played at 0–0."""
    nets = []
    for pair in range(pairs):
        there = play_game(rules, (ours, theirs), f"deal {seed} {pair}", one_deal=True).score
        back = play_game(rules, (theirs, ours), f"deal {seed} {pair}", one_deal=True).score
        nets.append((there[0] - there[1] + back[1] - back[0]) / 2)
    return nets


def games_won(rules: Rules, ours: Side, theirs: Side, pairs: int, seed: int) -> list[float]:
    """Our share of each pair of whole games."""
    share = {0: 1.0, 1: 0.0, None: 0.5}
    shares = []
    for pair in range(pairs):
        there = play_game(rules, (ours, theirs), f"game {seed} {pair}").score
        back = play_game(rules, (theirs, ours), f"game {seed} {pair}").score
        shares.append((share[leader(there)] + 1 - share[leader(back)]) / 2)
    return shares


def mean_and_error(samples: Sequence[float]) -> tuple[float, float]:
    return statistics.fmean(samples), statistics.stdev(samples) / math.sqrt(len(samples))


def main() -> None:
    parser = argparse.ArgumentParser(description="Match two teams of bots.")
    parser.add_argument("ours", type=side_named, help="a level, or two as in expert+casual")
    parser.add_argument("theirs", type=side_named)
    parser.add_argument("--preset", choices=[*PRESETS, "all"], default="tournament")
    parser.add_argument("--deals", type=int, default=2000, help="pairs of single deals")
    parser.add_argument("--games", type=int, default=200, help="pairs of whole games")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    args = parser.parse_args()
    strong.warm_up()
    for preset in PRESETS if args.preset == "all" else [args.preset]:
        match = PRESETS[preset], Side(args.ours.levels), Side(args.theirs.levels)
        print(f"{preset}, seed {args.seed}; ± is one standard error")
        if args.deals > 1:
            mean, error = mean_and_error(points_a_deal(*match, args.deals, args.seed))
            print(f"  {mean:+.3f} ± {error:.3f} points a deal over {2 * args.deals:,} deals")
        if args.games > 1:
            mean, error = mean_and_error(games_won(*match, args.games, args.seed))
            print(f"  {mean:.1%} ± {error:.1%} of {2 * args.games:,} games won")
        print(f"  {match[1]}\n  {match[2]}", flush=True)


if __name__ == "__main__":
    main()
