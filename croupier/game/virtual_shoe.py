"""The commitment that binds a timed table to the order of its shoe."""

import hashlib
from collections.abc import Iterable

from croupier.game.cards import Card


def commitment(salt: str, cards: Iterable[Card]) -> str:
    return hashlib.sha256(f"{salt}:{' '.join(cards)}".encode()).hexdigest()
