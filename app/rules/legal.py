"""The one list of legal moves, and the reason why any other move is not on it."""

from itertools import combinations

from app.rules.cards import (
    RANKINGS,
    SUIT_NAMES,
    SUITS,
    Cards,
    Trump,
    card_name,
    partner_of,
    printed_suit,
)
from app.rules.deal import Deal, Phase
from app.rules.moves import DEFEND_ALONE, PASS, PLAY, REDEAL, Move, Verb, go_under


def legal_moves(deal: Deal) -> tuple[Move, ...]:
    """What the seat whose turn it is may do."""
    if deal.turn is None:
        return ()
    hand = deal.hands[deal.turn]
    match deal.phase:
        case "play":
            return tuple([PLAY[card] for card in _followers(deal, hand) or hand])
        case "order":
            return (PASS, *_orders(deal, hand), *_farmers_claims(deal, hand))
        case "call":
            return _calls(deal, hand)
        case "benny":
            return _naming(deal, SUITS)
        case "defend":
            return (PASS, DEFEND_ALONE)
        case "give":
            return tuple(Move("give", (card,)) for card in hand)
        case _:
            must_keep = deal.phase == "pick_up" and not deal.rules.discard_upcard
            kept = deal.upcard if must_keep else None
            return tuple(Move("discard", (card,)) for card in hand if card != kept)


def _followers(deal: Deal, hand: Cards) -> Cards:
    if not deal.trick:
        return ()
    suit = RANKINGS[deal.trump].suit
    led = suit[deal.trick[0][1]]
    return tuple([card for card in hand if suit[card] == led])


def _may_make(deal: Deal, hand: Cards, suit: Trump) -> bool:
    return not deal.rules.natural_trump or suit in map(printed_suit, hand)


def _orders(deal: Deal, hand: Cards) -> tuple[Move, ...]:
    if not _may_make(deal, hand, printed_suit(deal.upcard)):
        return ()
    if deal.rules.canadian_loner and deal.turn == partner_of(deal.dealer):
        return (Move("order", alone=True),)
    return tuple(Move("order", alone=alone) for alone in _alone_or_not(deal))


def _calls(deal: Deal, hand: Cards) -> tuple[Move, ...]:
    stuck = deal.rules.stick_the_dealer and deal.turn == deal.dealer
    others: tuple[Trump, ...] = tuple(s for s in SUITS if s != printed_suit(deal.upcard))
    trumps = tuple(suit for suit in others if _may_make(deal, hand, suit))
    if stuck and not trumps:
        trumps = others
    if deal.rules.no_trump:
        trumps += ("n",)
    return _naming(deal, trumps) if stuck else (PASS, *_naming(deal, trumps))


def _naming(deal: Deal, trumps: tuple[Trump, ...]) -> tuple[Move, ...]:
    return tuple(Move("call", (), suit, alone) for suit in trumps for alone in _alone_or_not(deal))


def _alone_or_not(deal: Deal) -> tuple[bool, ...]:
    return (False, True) if deal.rules.going_alone else (False,)


def _farmers_claims(deal: Deal, hand: Cards) -> tuple[Move, ...]:
    rule = deal.rules.farmers_hand
    if rule == "off":
        return ()
    low = tuple(card for card in hand if card[0] in "9T")
    if rule == "go_under":
        kitty_taken = any(move.verb == "under" for _, move in deal.moves)
        return () if kitty_taken else tuple(map(go_under, combinations(low, 3)))
    ace_no_face = rule == "ace_no_face" and len(low) == 4 and any(card[0] == "A" for card in hand)
    return (REDEAL,) if len(low) == 5 or ace_no_face else ()


_TASKS: dict[Phase, tuple[tuple[Verb, ...], str]] = {
    "order": (("pass", "order", "under", "redeal"), "order up the upcard or pass"),
    "call": (("pass", "call"), "name trump"),
    "benny": (("call",), "name trump, as the joker was turned up"),
    "defend": (("pass", "defend"), "say whether you defend alone"),
    "pick_up": (("discard",), "discard"),
    "give": (("give",), "give your partner a card"),
    "make_room": (("discard",), "discard"),
    "play": (("play",), "play a card"),
}


def why_not(deal: Deal, move: Move) -> str:
    """Why a move is not among the legal ones, told to the player whose turn it is."""
    if deal.turn is None:
        return "This deal is over."
    hand = deal.hands[deal.turn]
    verbs, task = _TASKS[deal.phase]
    if move.verb not in verbs:
        return f"It is your turn to {task}."
    for card in move.cards:
        if card not in hand:
            return f"You don't hold the {card_name(card)}."
    match move.verb:
        case "play":
            return _why_follow_suit(deal, hand, move)
        case "order" | "call":
            return _why_not_that_call(deal, hand, move)
        case "discard":
            return f"You picked up the {card_name(deal.upcard)}, so discard another card."
        case "pass":
            return "This table sticks the dealer, so you must name trump."
        case _:
            return "You have no farmer's hand to do that with, under this table's rules."


def _why_follow_suit(deal: Deal, hand: Cards, move: Move) -> str:
    suit = RANKINGS[deal.trump].suit
    led = suit[deal.trick[0][1]]
    opening = f"{SUIT_NAMES[led].capitalize()}s were led"
    card, follower = move.cards[0], _followers(deal, hand)[-1]
    if printed_suit(card) == led:  # The left bower, offered as its printed suit.
        return f"{opening}, and your {card_name(card)} is a {SUIT_NAMES[suit[card]]}."
    if printed_suit(follower) != led:
        return f"{opening}, and your {card_name(follower)} is a {SUIT_NAMES[led]}."
    return f"{opening}, so you must play a {SUIT_NAMES[led]}."


def _why_not_that_call(deal: Deal, hand: Cards, move: Move) -> str:
    trump = move.suit or printed_suit(deal.upcard)
    if move.alone and not deal.rules.going_alone:
        return "This table plays without going alone."
    if trump == "n":
        return "This table plays without no trump."
    if move.suit == printed_suit(deal.upcard):
        return f"{SUIT_NAMES[trump].capitalize()}s were turned down, so name another suit."
    if not _may_make(deal, hand, trump):
        return f"At this table you must hold a {SUIT_NAMES[trump]} to make {SUIT_NAMES[trump]}s."
    return "At this table, whoever orders up their partner must go alone."
