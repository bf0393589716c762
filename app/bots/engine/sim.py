"""A deal in a form that can be copied and played out in microseconds.

The tests hold it to app.rules move by move. Simulated players never claim a farmer's hand.
"""

from typing import Annotated

from app.bots.engine.compiled import Floats, Ints, compiled, count, entry_point
from app.bots.engine.tables import (
    BEATEN_BY,
    ENDINGS,
    IN_SUIT,
    JOKER,
    MAKERS_ENDING,
    NO_TRUMP,
    SUIT,
    THROWN_IN,
)

ORDER, CALL, BENNY, DEFEND, PICK_UP, GIVE, MAKE_ROOM, PLAY, OVER = range(9)
# An action is a card's number, one of these, or minus the three cards that go under.
PASS, DEFEND_ALONE, REDEAL, FACE_DOWN, NAME = range(JOKER + 1, JOKER + 6)
NOBODY = -1


class Sim:
    # The house rules, under their own names.
    going_alone: int
    stick_the_dealer: int
    canadian_loner: int
    defend_alone: int
    super_euchre: int
    partners_best: int
    natural_trump: int
    discard_upcard: int
    no_trump: int
    left_of_loner: int
    pack: int

    worth: Annotated[Floats, ENDINGS]  # Of each ending to team 0, in points at this score.
    winning_endings: Annotated[Ints, 2]  # By team. Near the end of a game, everyone bids otherwise.
    caution: Annotated[Floats, 4]  # How many points better than a pass a seat wants a call to be.

    dealer: int
    upcard: int
    kitty: int
    hands: Annotated[Ints, 4]
    buried: Annotated[Ints, 4]  # What each seat has put face down.
    lacks: Annotated[Ints, 4]  # The suits that each seat has failed to follow, as cards.
    phase: int
    turn: int
    trump: int
    maker: int
    loners: int  # 1 with a lone maker, and 2 with a lone defender too.
    idle: int  # A bit for each seat that sits out.
    upcard_taken: int
    spent: Annotated[Ints, 4]  # What each seat has played,
    played: int  # and all of that together.
    on_table: int  # How many cards the trick has.
    led: int  # Its suit,
    best: int  # the card that is winning it,
    winner: int  # and whose that is.
    tricks: Annotated[Ints, 2]


@compiled
def naming(trump: int, alone: int) -> int:
    return NAME + 2 * trump + alone


@compiled
def upcard_suit(deal: Sim) -> int:
    suit: int = SUIT[NO_TRUMP, deal.upcard]
    return suit


@entry_point
def choices(deal: Sim) -> int:
    """A bit for each legal action."""
    hand: int = deal.hands[deal.turn]
    if deal.phase == PLAY:
        followers: int = hand & IN_SUIT[deal.trump, deal.led] if deal.on_table else 0
        return followers or hand
    if deal.phase == PICK_UP and not deal.discard_upcard:
        return hand & ~(1 << deal.upcard)
    if deal.phase >= PICK_UP:
        return hand
    if deal.phase == DEFEND:
        return 1 << PASS | 1 << DEFEND_ALONE
    return _bids(deal, hand)


@compiled
def _bids(deal: Sim, hand: int) -> int:
    ways = 0b11 if deal.going_alone else 0b01  # Alone, and with a partner.
    if deal.phase == ORDER and deal.canadian_loner and deal.turn == deal.dealer ^ 2:
        ways = 0b10
    offered = held = 0
    for suit in range(4):
        if (suit == upcard_suit(deal)) == (deal.phase == ORDER):
            offered |= ways << naming(suit, 0)
            if not deal.natural_trump or hand & IN_SUIT[NO_TRUMP, suit]:
                held |= ways << naming(suit, 0)
    if deal.phase == BENNY:
        return offered
    if deal.phase == ORDER:
        return held | 1 << PASS
    no_trump = ways << naming(NO_TRUMP, 0) if deal.no_trump else 0
    if deal.stick_the_dealer and deal.turn == deal.dealer:
        return (held or offered) | no_trump
    return held | no_trump | 1 << PASS


@entry_point
def act(deal: Sim, action: int) -> None:
    if deal.phase == PLAY:
        _play(deal, action)
    elif deal.phase >= PICK_UP:
        _put_down(deal, action)
    elif deal.phase == DEFEND:
        _answer_loner(deal, action)
    else:
        _bid(deal, action)


@compiled
def _bid(deal: Sim, action: int) -> None:
    seat = deal.turn
    if action == PASS:
        if seat == deal.dealer:
            deal.phase = CALL if deal.phase == ORDER else OVER
        deal.turn = (seat + 1) & 3
    elif action == REDEAL:
        deal.phase = OVER
    elif action < 0:
        deal.hands[seat] ^= -action | deal.kitty
        deal.buried[seat] = deal.kitty = -action
    else:
        deal.trump, deal.loners, deal.maker = (action - NAME) >> 1, (action - NAME) & 1, seat
        deal.idle = deal.loners << (seat ^ 2)
        if deal.loners and deal.defend_alone:
            deal.phase = DEFEND
            deal.turn = (deal.dealer + 1 + ((deal.dealer ^ seat) & 1)) & 3
        else:
            _prepare(deal)


@compiled
def _answer_loner(deal: Sim, action: int) -> None:
    asked_first = (deal.turn - deal.dealer - 1) & 3 < 2
    if action == PASS and asked_first:
        deal.turn ^= 2
        return
    if action == DEFEND_ALONE:
        deal.loners = 2
        deal.idle |= 1 << (deal.turn ^ 2)
    _prepare(deal)


@compiled
def _put_down(deal: Sim, action: int) -> None:
    card = 0 if action == FACE_DOWN else 1 << action
    deal.hands[deal.turn] &= ~card
    if deal.phase == GIVE:
        deal.hands[deal.maker] |= card
        deal.phase, deal.turn = MAKE_ROOM, deal.maker
    else:
        deal.buried[deal.turn] |= card
        _prepare(deal)


@compiled
def _prepare(deal: Sim) -> None:
    """Go on to the next turn between the call and the first lead."""
    giver = deal.maker ^ 2 if deal.loners and deal.partners_best else NOBODY
    upcard_won = deal.upcard == JOKER or deal.trump == upcard_suit(deal)
    dealer_wanted = not deal.idle >> deal.dealer & 1 or deal.dealer == giver
    if deal.phase < PICK_UP and upcard_won and dealer_wanted:
        deal.phase, deal.turn, deal.upcard_taken = PICK_UP, deal.dealer, 1
        deal.hands[deal.dealer] |= 1 << deal.upcard
    elif deal.phase < GIVE and giver != NOBODY:
        deal.phase, deal.turn = GIVE, giver
    else:
        leads_after = deal.maker if deal.loners and deal.left_of_loner else deal.dealer
        deal.phase, deal.turn = PLAY, _next_in_play(deal, leads_after)


@compiled
def _next_in_play(deal: Sim, seat: int) -> int:
    seat = (seat + 1) & 3
    while deal.idle >> seat & 1:
        seat = (seat + 1) & 3
    return seat


@compiled
def _play(deal: Sim, card: int) -> None:
    seat, suit = deal.turn, SUIT[deal.trump, card]
    deal.hands[seat] &= ~(1 << card)
    deal.spent[seat] |= 1 << card
    deal.played |= 1 << card
    if not deal.on_table:
        deal.led, deal.best, deal.winner = suit, card, seat
    elif BEATEN_BY[deal.trump, deal.best] >> card & 1:
        deal.best, deal.winner = card, seat
    if suit != deal.led:
        deal.lacks[seat] |= IN_SUIT[deal.trump, deal.led]
    deal.on_table += 1
    deal.turn = _next_in_play(deal, seat)
    if deal.on_table + count(deal.idle) == 4:
        deal.on_table, deal.turn = 0, deal.winner
        deal.tricks[deal.winner & 1] += 1
        if deal.tricks[0] + deal.tricks[1] == 5:
            deal.phase = OVER


@entry_point
def ending_with(deal: Sim, makers_tricks: int) -> int:
    """How the deal ends for team 0 if the makers take this many tricks."""
    if deal.maker == NOBODY:
        return THROWN_IN
    return for_team(deal.maker, MAKERS_ENDING[deal.super_euchre, deal.loners, makers_tricks])


@compiled
def for_team(seat: int, ending: int) -> int:
    """Turn team 0's ending into that of this seat's team, or back."""
    return ENDINGS - 1 - ending if seat & 1 else ending


@compiled
def is_settled(deal: Sim) -> bool:
    """Whether the remaining tricks can't change the points."""
    if deal.phase != PLAY:
        return deal.phase == OVER
    makers = deal.maker & 1
    return ending_with(deal, deal.tricks[makers]) == ending_with(deal, 5 - deal.tricks[1 - makers])
