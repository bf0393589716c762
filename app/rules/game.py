"""A game: deal after deal, and the score."""

from functools import reduce

from msgspec.structs import replace

from app.rules.cards import Cards, Seat, left_of
from app.rules.deal import Deal, after, may_end, new_deal
from app.rules.house import Rules
from app.rules.moves import Move
from app.rules.scoring import Score, is_over, result
from app.rules.value import Value


class Game(Value):
    deal: Deal
    past: tuple[Deal, ...] = ()  # Every earlier deal, thrown in or not.
    score: Score = (0, 0)
    deals_played: int = 0  # Those that were scored.
    over: bool = False

    @property
    def rules(self) -> Rules:
        return self.deal.rules

    @property
    def number(self) -> int:
        """The number of this deal, from 1. Every shuffle counts."""
        return len(self.past) + 1

    @property
    def deals(self) -> tuple[Deal, ...]:
        return (*self.past, self.deal)


def new_game(
    rules: Rules, dealer: Seat, deck: Cards, score: Score = (0, 0), deals_played: int = 0
) -> Game:
    return Game(new_deal(rules, dealer, deck), score=score, deals_played=deals_played)


def play(game: Game, move: Move) -> Game:
    """The game after a legal move. If that ends the deal, it is scored and awaits `deal_again`."""
    deal = after(game.deal, move)
    if deal.phase != "over":
        return replace(game, deal=deal)
    points = result(deal).points
    score = (game.score[0] + points[0], game.score[1] + points[1])
    played = game.deals_played + (deal.maker is not None)
    return Game(deal, game.past, score, played, is_over(game.rules, score, played))


def needs_another_deal(game: Game, move: Move) -> bool:
    """Whether this move ends the deal, but not the game."""
    if not may_end(game.deal, move):
        return False
    game = play(game, move)
    return game.deal.phase == "over" and not game.over


def next_dealer(deal: Deal) -> Seat:
    """Who deals after this deal is over."""
    outcome = result(deal).outcome
    again = outcome == "redeal" or (outcome == "passed_out" and deal.rules.deals is not None)
    return deal.dealer if again else left_of(deal.dealer)


def deal_again(game: Game, dealer: Seat, deck: Cards) -> Game:
    return replace(game, deal=new_deal(game.rules, dealer, deck), past=game.deals)


def rewind(game: Game, keep: int) -> Game:
    """The game with only the first moves of its unfinished deal."""
    deal = game.deal
    moves = (move for _, move in deal.moves[:keep])
    return replace(game, deal=reduce(after, moves, new_deal(deal.rules, deal.dealer, deal.deck)))


def undo_point(deal: Deal, seat: Seat) -> int | None:
    """How many moves stay if this seat takes back its last one, or None if it may not."""
    for index in reversed(range(len(deal.moves))):
        mover, move = deal.moves[index]
        called_unseen = index == 0 and move.verb == "call"
        if move.verb in ("under", "give") or called_unseen:
            return None  # Somebody has seen new cards, and can't forget them.
        if mover == seat:
            return index
    return None
