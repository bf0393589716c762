"""Ratings (openskill's Plackett-Luce model), the leaderboard, and the price of walking out."""

from collections.abc import Collection, Sequence

from openskill.models import PlackettLuce
from sqlalchemy import Connection, insert, select, update
from typing_extensions import TypedDict

from app.db.schema import players, ratings
from app.rules.cards import Seat, Team, partner_of, team_of

PROVISIONAL_GAMES = 10
LEADERS = 100
WALK_OUT_MEMORY = 24 * 3600
WALK_OUT_WAIT = 5 * 60  # For the second in a day. Each further one doubles it.
_MODEL = PlackettLuce()


class Standing(TypedDict):
    id: str
    name: str
    rating: int
    games: int


def shown_rating(mu: float) -> int:
    """The model's skill on the scale that players know, where a newcomer has 1500."""
    return round(1500 + 40 * (mu - _MODEL.mu))


def rate_game(
    db: Connection,
    game: str,
    seated: Sequence[str],
    walked_out: Collection[Seat],
    winner: Team | None,
    at: float,
    *,
    finished: bool,
) -> None:
    """Whoever walked out loses. Their partner can still win, but can't lose."""
    query = select(players).where(players.c.id.in_(seated)).order_by(players.c.id)
    rows = {row.id: row for row in db.execute(query.with_for_update())}
    before = [_MODEL.rating(mu=rows[player].mu, sigma=rows[player].sigma) for player in seated]
    teams = [before[0::2], before[1::2]]
    for seat, player in enumerate(seated):
        team = team_of(seat)
        spared = not finished or (partner_of(seat) in walked_out and winner != team)
        if rows[player].username is None or (spared and seat not in walked_out):
            continue
        won_by = 1 - team if seat in walked_out else winner
        after = _MODEL.rate(teams, scores=[float(won_by == t) for t in (0, 1)])[team][seat // 2]
        games, rating = rows[player].rated_games + 1, shown_rating(after.mu)
        db.execute(
            update(players).where(players.c.id == player),
            {
                "mu": after.mu,
                "sigma": after.sigma,
                "rated_games": games,
                "standing": rating if games >= PROVISIONAL_GAMES else None,
                "changed_at": at,
            },
        )
        db.execute(
            insert(ratings),
            {
                "player": player,
                "game": game,
                "at": at,
                "rating": rating,
                "walked_out": seat in walked_out,
            },
        )


def may_seek_at(db: Connection, player: str, now: float) -> float:
    """When this player may next use quick match. One walk-out in a day is forgiven."""
    recent = (
        ratings.c.player == player,
        ratings.c.walked_out,
        ratings.c.at > now - WALK_OUT_MEMORY,
    )
    times: Sequence[float] = db.scalars(select(ratings.c.at).where(*recent)).all()
    return max(times) + WALK_OUT_WAIT * 2.0 ** (len(times) - 2) if len(times) > 1 else now


def leaderboard(db: Connection) -> list[Standing]:
    query = (
        select(players.c.id, players.c.name, players.c.standing, players.c.rated_games)
        .where(players.c.standing.is_not(None), ~players.c.banned)
        .order_by(players.c.standing.desc())
        .limit(LEADERS)
    )
    return [
        Standing(id=r.id, name=r.name, rating=round(r.standing), games=r.rated_games)
        for r in db.execute(query)
    ]
