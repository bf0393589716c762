"""Decks from a game's secret seed, in a way that anyone can repeat once the seed is revealed."""

import hashlib
import hmac

from app.rules.cards import Cards, Seat


def seed_hash(seed: str) -> str:
    """The promise that is shown before the first deal. A seed is 32 bytes, written in hex."""
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def first_dealer(seed: str) -> Seat:
    return hmac.digest(bytes.fromhex(seed), b"dealer", "sha256")[0] % 4


def shuffle(seed: str, deal_number: int, pack: Cards) -> Cards:
    """Sort the cards by independent random keys, which makes every order equally likely."""
    key = bytes.fromhex(seed)
    return tuple(
        sorted(pack, key=lambda card: hmac.digest(key, f"{deal_number}:{card}".encode(), "sha256"))
    )
