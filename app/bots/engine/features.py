"""What the networks are told. Each feature is a number below 128, from the mover's view alone."""

from app.bots.engine.compiled import compiled, count, first
from app.bots.engine.sim import CALL, DEFEND, GIVE, ORDER, PLAY, Sim, upcard_suit
from app.bots.engine.tables import (
    ACES,
    BEATEN_BY,
    IN_SUIT,
    JACKS,
    JOKER,
    NEXT_SUIT,
    NO_TRUMP,
    STRENGTH,
    SUIT,
)


@compiled
def _holding(hand: int, trump: int, suit: int) -> int:
    """Seven bits: which of a suit's top six cards are held, and whether any lower one is."""
    in_suit = IN_SUIT[trump, suit] & ~(1 << JOKER)
    cards, holding = hand & in_suit, 0
    while cards:
        holding |= 64 >> min(count(BEATEN_BY[trump, first(cards)] & in_suit), 6)
        cards &= cards - 1
    return holding


@compiled
def _promise(deal: Sim, trump: int) -> int:
    """Roughly how good the hand would be with another trump, where that can still be called."""
    trumps = deal.hands[deal.turn] & IN_SUIT[trump, trump]
    return 0 if trump == upcard_suit(deal) else min(count(trumps) + count(trumps & JACKS), 7)


@compiled
def describe_bid(deal: Sim, trump: int) -> tuple[int, ...]:
    """The hand as it would be with this trump."""
    hand, up = deal.hands[deal.turn], upcard_suit(deal)
    if deal.turn == deal.dealer and (trump == up or deal.upcard == JOKER):
        hand |= 1 << deal.upcard
    position = (deal.turn - deal.dealer - 1) & 3
    turn = deal.phase * 4 + position
    own = up if trump == NO_TRUMP else trump
    following = NEXT_SUIT[own]
    green = 1 if own == 0 or following == 0 else 0
    greens = _holding(hand, trump, green), _holding(hand, trump, NEXT_SUIT[green])
    kinship = 3 if trump == NO_TRUMP else 0 if trump == up else 1 if following == up else 2
    trumps = hand & IN_SUIT[trump, trump]
    aces = count(hand & ACES & ~trumps)
    side_suits = 0
    for suit in range(4):
        side_suits += suit != trump and hand & IN_SUIT[trump, suit] != 0
    green_promise = max(_promise(deal, green), _promise(deal, NEXT_SUIT[green]))
    loner = 1 + (deal.maker == (deal.turn + 1) & 3) if deal.phase == DEFEND else 0
    urgency = deal.winning_endings[deal.turn & 1] * 4 + deal.winning_endings[1 - (deal.turn & 1)]
    return (
        turn * 4 + kinship,
        urgency * 8 + (turn & 7),
        urgency * 4 + min(count(trumps), 3),
        _holding(hand, trump, trump),
        _holding(hand, trump, following),
        max(greens[0], greens[1]),
        min(greens[0], greens[1]),
        _holding(hand, trump, up) if deal.phase == CALL else 0,
        turn * 7 + count(trumps),
        (turn * 3 + count(trumps & JACKS)) * 2 + (hand >> JOKER),
        (deal.upcard >> 2) * 12 + min(turn, 8 + position),
        (aces * 5 + side_suits) * 5 + min(count(trumps), 4),
        turn * 5 + aces,
        (_promise(deal, following) * 8 + green_promise) * 2 + (deal.phase == ORDER),
        (count(deal.pack) - 24) * 7 + count(trumps),
        (turn * 2 + deal.going_alone) * 2 + deal.stick_the_dealer,
        (turn * 2 + deal.partners_best) * 2 + deal.left_of_loner,
        ((turn * 2 + deal.defend_alone) * 2 + deal.super_euchre) * 2 + deal.canadian_loner,
        (loner * 2 + deal.natural_trump) * 2 + deal.no_trump,
    )


@compiled
def _unseen(deal: Sim) -> int:
    seen: int = deal.hands[deal.turn] | deal.played | deal.buried[deal.turn]
    return deal.pack & ~seen & ~(0 if deal.upcard_taken else 1 << deal.upcard)


@compiled
def _above(deal: Sim, card: int, among: int) -> int:
    """How many of these cards are higher in the card's own suit."""
    return count(among & BEATEN_BY[deal.trump, card] & IN_SUIT[deal.trump, SUIT[deal.trump, card]])


@compiled
def _shortage(deal: Sim, places_left: int, suit: int) -> int:
    """Two bits: whether that seat is known to be out of the suit, and out of trump."""
    seat = (deal.turn + places_left) & 3
    possible = 0 if deal.idle >> seat & 1 else _unseen(deal) & ~deal.lacks[seat]
    out_of_suit: bool = possible & IN_SUIT[deal.trump, suit] == 0
    out_of_trump: bool = possible & IN_SUIT[deal.trump, deal.trump] == 0
    return 2 * out_of_suit + out_of_trump


@compiled
def describe_turn(deal: Sim) -> tuple[int, ...]:
    """What is the same whichever card is chosen."""
    seat, trump, unseen = deal.turn, deal.trump, _unseen(deal)
    hand, all_trumps = deal.hands[seat], IN_SUIT[trump, trump]
    role = (deal.maker - seat) & 3
    to_come = 3 - deal.loners - deal.on_table
    stage = 3 - to_come if deal.on_table else 0 if deal.phase == PLAY else 4 + (deal.phase == GIVE)

    top = second = 4  # How many unseen trumps are above the two best that it holds.
    winners = losers = 0
    cards = hand
    while cards:
        above = _above(deal, first(cards), unseen)
        if all_trumps >> first(cards) & 1:
            top, second = min(top, above, 3), min(second, max(top, min(above, 3)))
        else:
            winners, losers = winners + (above == 0), losers + (above > 0)
        cards &= cards - 1

    trick = led = 0
    if deal.on_table:
        how = 2 if deal.led == trump else all_trumps >> deal.best & 1
        trick = (1 + (deal.winner == seat ^ 2)) * 9 + min(_above(deal, deal.best, unseen), 2) * 3
        trick += how
        led = 1 + min(count(unseen & IN_SUIT[trump, deal.led]), 5)
        led = (led * 4 + _shortage(deal, 1, deal.led)) * 4 + _shortage(deal, 2, deal.led)
    upcard_at = (deal.dealer - seat) & 3 if unseen >> deal.upcard & 1 else 0
    upcard = 0
    if upcard_at:
        upcard = (upcard_at * 3 + min(_above(deal, deal.upcard, unseen), 2)) * 2
        upcard += hand & BEATEN_BY[trump, deal.upcard] != 0
    out_of_trump = 0
    for places_left in range(1, 4):
        out_of_trump = out_of_trump * 2 + (_shortage(deal, places_left, trump) & 1)
    tricks = deal.tricks[seat & 1] * 5 + deal.tricks[1 - (seat & 1)]
    call = (trump == upcard_suit(deal)) * 4 + ((deal.maker - deal.dealer) & 3)
    drawn = role
    for places_left in range(1, 4):
        drawn = drawn * 3 + min(count(deal.spent[(seat + places_left) & 3] & all_trumps), 2)
    return (
        drawn,
        (role * 3 + deal.loners) * 6 + stage,
        (tricks * 2 + (role & 1)) * 2 + (stage == 0),
        (min(count(hand & all_trumps), 4) * 8 + min(count(unseen & all_trumps), 7)) * 2
        + (role & 1),
        (top * 5 + second) * 4 + role,
        ((min(winners, 4) * 5 + min(losers, 4)) * 2 + (role & 1)) * 2 + (trump == NO_TRUMP),
        trick * 4 + to_come,
        led,
        (out_of_trump * 4 + upcard_at) * 4 + role,
        upcard * 4 + min(stage, 3),
        (call * 4 + role) * 3 + (count(deal.pack) - 24) // 4,
    )


@compiled
def describe_card(deal: Sim, card: int) -> tuple[int, ...]:
    """One card that might be played, discarded or given."""
    seat, trump, unseen = deal.turn, deal.trump, _unseen(deal)
    suit = SUIT[trump, card]
    mine, theirs = deal.hands[seat] & IN_SUIT[trump, suit], unseen & IN_SUIT[trump, suit]
    above, mine_above = _above(deal, card, theirs), _above(deal, card, mine)
    length, leading = min(count(mine), 3) - 1, deal.phase == PLAY and deal.on_table == 0

    use, trick = (0 if leading else 5 + (deal.phase == GIVE)), 0
    if deal.on_table:  # Duck, win, ruff or throw off.
        wins = BEATEN_BY[trump, deal.best] >> card & 1
        use = 1 + wins if suit == deal.led else 4 - wins
        trick = (deal.winner == seat ^ 2) * 4 + (deal.on_table + deal.loners == 3) * 2
        trick += _above(deal, deal.best, unseen) == 0
    kind = use * 2 + (suit == trump)

    guarded = 3  # How many unseen cards are above the best that it holds in this suit.
    while mine:
        guarded = min(guarded, _above(deal, first(mine), theirs))
        mine &= mine - 1
    guard = ((guarded * 3 + length) * 2 + (mine_above == 0)) * 2 + (suit == trump)
    shortages = shown = 0
    for places_left in range(1, 4):
        shortages = shortages * 4 + _shortage(deal, places_left, suit)
        shown = shown * 2 + (deal.spent[(seat + places_left) & 3] & IN_SUIT[trump, suit] != 0)
    history = min(count(deal.played & IN_SUIT[trump, suit]), 5) * 2 + (suit == NEXT_SUIT[trump])
    return (
        kind * 5 + min(above, 4),
        kind * 6 + min(count(theirs) - above, 5),
        (kind * 3 + length) * 3 + min(mine_above, 2),
        (kind * 4 + ((deal.maker - seat) & 3)) * 2 + (deal.loners > 0),
        kind * 8 + trick,
        kind * 5 + deal.tricks[0] + deal.tricks[1],
        shortages * 2 + leading,
        ((shown * 4 + ((deal.maker - seat) & 3)) * 2 + leading) * 2 + (suit == trump),
        guard * 2 + (use >= 4),
        STRENGTH[trump, card] * 7 + use,
        ((history * 2 + (suit == upcard_suit(deal))) * 2 + leading) * 2 + (above == 0),
    )
