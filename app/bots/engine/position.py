"""One seat's decision, built from its view and nothing else, with the means to weigh it."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from app.bots.engine import instinct, sim
from app.bots.engine.compiled import Ints, aligned, blank
from app.bots.engine.instinct import Mind
from app.bots.engine.stakes import Values, stakes
from app.bots.engine.tables import BEATEN_BY, ENDINGS, NUMBER, SUIT, SWINGS, THROWN_IN, TRUMPS, mask
from app.bots.engine.translate import action_of, undealt
from app.bots.engine.worlds import KITTY, NOW, START, Clues, simulate
from app.bots.seen import plays, trump_named, unseen
from app.rules.cards import SEATS, team_of
from app.rules.moves import REDEAL, Move
from app.rules.view import View

WEIGHTS = Path(__file__).with_name("weights.npz")
# A little of the plain points is mixed in, so that a bot with the game in hand still tries.
_PRIDE = 0.02


def parts(mind: Mind) -> dict[str, np.typing.NDArray[np.float32]]:
    """The arrays that the weights file holds."""
    nets = {"bids": mind.bids, "cards": mind.cards}
    return {
        f"{name}_{part}": getattr(nets[name], part) for name in nets for part in ("rows", "out")
    }


@cache
def trained() -> Mind:
    mind = aligned(Mind)
    with np.load(WEIGHTS) as saved:
        for name, array in parts(mind).items():
            array[:] = saved[name]
    return mind


class Trials(NamedTuple):
    """A weight for each guess at the hidden cards, and what each move was then worth."""

    weights: Values
    points: Values  # By guess and move.

    def means(self) -> Values:
        means: Values = self.weights @ self.points / self.weights.sum()
        return means

    def noise(self, against: int) -> Values:
        """The standard error of each move's difference from one of them."""
        shares = self.weights / self.weights.sum()
        gaps = self.points - self.points[:, [against]]
        # One more guess might have gone the other way by a point, even if none of these did.
        errors: Values = np.sqrt(shares**2 @ (gaps - shares @ gaps) ** 2 + (shares @ shares) ** 2)
        return errors

    def joined(self, more: Self) -> "Trials":
        return Trials(*(np.concatenate(pair) for pair in zip(self, more, strict=True)))


class Position:
    def __init__(self, view: View, pride: float = _PRIDE) -> None:
        public = view.public
        self.view = view
        self.stakes = stakes(public.rules, view.score, view.deals_played, public.dealer)
        self.sign = -1 if team_of(view.private.seat) else 1  # Turns team 0's points into its own.
        self._deals = undealt(public.rules, public.dealer, public.upcard, self.stakes)
        start, self.now = self._deals[START], self._deals[NOW]
        start.worth[:] = (1 - pride) * self.stakes.worth + pride * np.array(SWINGS)
        self._worth = self.sign * start.worth.astype(float)
        self._deals[NOW] = start
        self._history = [self.action(move) for _, move in public.bids if move.verb != "under"]
        self._history += [NUMBER[card] for _, card in plays(public)]
        for action in self._history:
            sim.act(self.now, action)
        self.now.hands[view.private.seat] = mask(view.private.hand)
        self.now.buried[view.private.seat] = mask(c for move in view.face_down for c in move.cards)

    def action(self, move: Move) -> int:
        return action_of(move, self.view.public.upcard)

    def instincts(self, moves: Sequence[Move]) -> list[float]:
        """How good the networks think each move is, in points. They know no farmer's claims."""
        actions = [self.action(move) for move in moves]
        mind = trained()
        instinct.score(self.now, mind, sum(1 << action for action in actions))
        scores: list[float] = mind.scores[actions].tolist()
        return scores

    def chance_to_make(self, call: Move) -> float:
        mind = trained()
        instinct.forecast(self.now, mind, TRUMPS.index(trump_named(self.view, call)))
        way = instinct.ALONE if call.alone else instinct.WITH_PARTNER
        return float(mind.forecast.reshape(-1, ENDINGS)[way, THROWN_IN + 1 :].sum())

    def kinds(self) -> list[list[Move]]:
        """The legal moves in groups. Cards with no live card between them make one group."""
        public, legal = self.view.public, self.view.private.legal
        if public.trump is None or public.phase == "defend":
            return [[move] for move in legal]
        trump = TRUMPS.index(public.trump)
        live = mask(unseen(self.view)) | mask(card for _, card in public.trick)
        groups: dict[tuple[int, int], list[Move]] = {}
        for move in legal:
            card = NUMBER[move.cards[0]]
            groups.setdefault((SUIT[trump, card], BEATEN_BY[trump, card] & live), []).append(move)
        return list(groups.values())

    def try_out(self, moves: Sequence[Move], worlds: int, seed: int) -> Trials:
        """Play each move out in about this many guesses, which are the same for every move."""
        actions: Ints = np.array([self.action(move) for move in moves], np.int64)
        weights, endings = np.empty(worlds, np.float32), np.empty((worlds, len(moves)), np.int64)
        kept = simulate(self._deals, trained(), self._clues, actions, 0.0, seed, weights, endings)
        if not kept:  # No guess fitted, so nothing tells the moves apart.
            return Trials(np.ones(1), np.zeros((1, len(moves))))
        points = self._worth[endings[:kept]]
        if REDEAL in moves:  # Unlike a deal that is passed out, it stays with the same dealer.
            points[:, moves.index(REDEAL)] += self.sign * self.stakes.redeal_bonus()
        return Trials(weights[:kept].astype(float), points)

    @cached_property
    def _clues(self) -> Clues:
        public, me = self.view.public, self.view.private.seat
        hidden = mask(unseen(self.view))
        known = [0] * 5
        missing = [5 - cards.bit_count() for cards in self.now.spent.tolist()] + [0]
        possible = [~cards for cards in self.now.lacks.tolist()] + [0]
        for seat, move in public.bids:
            if move.verb == "give":
                missing[seat] -= 1
            elif move.verb == "under" and seat != me:
                missing[KITTY] = 3
                possible[KITTY] = mask(card for card in public.rules.pack if card[0] in "9T")
        if public.phase != "benny":
            known[me], missing[me] = mask(self.view.private.hand), 0
        # The dealer keeps the upcard unless shown not to have it, which some house rules allow.
        upcard, dealer = 1 << NUMBER[public.upcard], public.dealer
        if hidden & possible[dealer] & upcard and missing[dealer] and dealer not in public.idle:
            known[dealer], missing[dealer], hidden = upcard, missing[dealer] - 1, hidden ^ upcard

        clues = blank(Clues, 1)[0]
        clues.seat, clues.hidden, clues.moves = me, hidden, len(self._history)
        clues.known[:], clues.missing[:], clues.possible[:] = known, missing, possible
        clues.order[:] = sorted((*SEATS, KITTY), key=lambda p: (hidden & possible[p]).bit_count())
        clues.history[: len(self._history)] = self._history
        return clues
