"""A game among four bots, so that a newcomer has something to replay and review."""

from datetime import UTC, datetime
from functools import cache

from app.bots import casual
from app.records.record import DealRecord, Decision, Record, SeatRecord
from app.rules.game import Game, deal_again, new_game, next_dealer, play
from app.rules.house import PRESETS, Rules
from app.rules.scoring import leader
from app.rules.shuffle import first_dealer, shuffle
from app.rules.view import view

SAMPLE = "sample"  # Its id.
_SEED = "811786ad1ae74adfdd20dd0372abaaebc6246e343aebd01da0bfc4c02bf0106c"
_WHEN = datetime(2026, 1, 1, 12, tzinfo=UTC)


def casual_game(rules: Rules, seed: str) -> Game:
    game = new_game(rules, first_dealer(seed), shuffle(seed, 1, rules.pack))
    while not game.over:
        if game.deal.turn is None:
            deck = shuffle(seed, game.number + 1, rules.pack)
            game = deal_again(game, next_dealer(game.deal), deck)
        else:
            game = play(game, casual.choose(view(game, game.deal.turn)))
    return game


@cache
def sample_game() -> Record:
    """Casual bots play it, as they make the kind of mistake that a review is there to find."""
    game = casual_game(PRESETS["tournament"], _SEED)
    return Record(
        id=SAMPLE,
        table=None,
        public=True,
        rated=False,
        rules=game.rules,
        seats=[SeatRecord(bot="casual")] * 4,
        started_at=_WHEN,
        finished_at=_WHEN,
        seed=_SEED,
        ending="played_out",
        score=game.score,
        winner=leader(game.score),
        deals=[
            DealRecord(
                dealer=deal.dealer,
                deck=deal.deck,
                moves=[Decision(seat=s, move=str(m), by="bot", player=None) for s, m in deal.moves],
            )
            for deal in game.deals
        ],
    )
