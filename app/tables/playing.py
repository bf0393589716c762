"""Deciding a game's start and its moves. Each function returns the entry to append, or refuses."""

from collections.abc import Callable, Container
from typing import NamedTuple

from app.records.record import Chooser
from app.refusal import Refusal, forbidden
from app.rules.game import needs_another_deal
from app.rules.legal import legal_moves, why_not
from app.rules.moves import MalformedMove, Move, parse_move, spell
from app.rules.shuffle import first_dealer, shuffle
from app.tables.entries import Hinted, Moved, Started
from app.tables.setup import Setup
from app.tables.state import Match, Table


class Moment(NamedTuple):
    """What a decision needs from outside the log."""

    now: float
    accounts: Container[str]  # The players who are not guests.
    secret: Callable[[], str]  # 32 fresh bytes from the operating system, in hex.


def start(table: Table, setup: Setup, moment: Moment) -> Started:
    table.require_break()
    if setup.empty_seats():
        raise forbidden("A game needs all four seats filled.")
    people = setup.people().values()
    return Started(
        setup.but(seed=moment.secret(), follow={}),
        table.step,
        game_id=moment.secret()[:20],
        seed=setup.seed,
        rated=setup.public and sum(person in moment.accounts for person in people) == 4,
        dealer=first_dealer(setup.seed),
        deck=shuffle(setup.seed, 1, setup.rules.pack),
        at=moment.now,
    )


def person_moves(table: Table, player: str | None, step: int, text: str, now: float) -> Moved:
    try:
        move = parse_move(text)
    except MalformedMove as error:
        raise Refusal("malformed", str(error)) from None
    if step != table.step:
        raise Refusal("stale", "The game has moved on since you chose that.")
    match = _require_turn(table, player)
    return moved(table, move, "hint" if len(match.choosers) in match.hinted else "person", now)


def moved(table: Table, move: Move, by: Chooser, now: float) -> Moved:
    match = table.require_game()
    game = match.game
    if move not in legal_moves(game.deal):
        raise Refusal("illegal_move", why_not(game.deal, move))
    deck = None
    if needs_another_deal(game, move) and not table.setup.practice:
        deck = shuffle(match.start.seed, game.number + 1, game.rules.pack)
    return Moved(spell(move), by, now, deck)


def has_coach(table: Table) -> bool:
    return not table.setup.public and (table.setup.hints or len(table.sitting) == 1)


def require_coach(table: Table, player: str | None) -> Match:
    if not has_coach(table):
        raise forbidden("This table plays without hints.")
    return _require_turn(table, player)


def hinted(table: Table, step: int) -> Hinted | None:
    if step != table.step:
        raise Refusal("stale", "The game has moved on since you asked.")
    match = table.require_game()
    return None if len(match.choosers) in match.hinted else Hinted()


def _require_turn(table: Table, player: str | None) -> Match:
    match = table.playing
    if match is None:
        raise Refusal("not_your_turn", "No game is being played.")
    if player not in table.sitting or table.sitting[player] != match.game.deal.turn:
        raise Refusal("not_your_turn", "It is not your turn.")
    return match
