"""Shuffling a virtual shoe."""

import random

from croupier.game.cards import DECK, DECKS
from croupier.table.state import Seal


def shuffled(source: random.Random) -> Seal:
    cards = list(DECK * DECKS)
    source.shuffle(cards)
    return Seal(salt=source.randbytes(32).hex(), cards=tuple(cards))


def securely_shuffled() -> Seal:
    return shuffled(random.SystemRandom())
