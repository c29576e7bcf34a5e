"""Cards, written as rank then suit: `AS`, `TH`, `KD`."""

from typing import Final, TypeAlias

Card: TypeAlias = str

RANKS: Final = "A23456789TJQK"
SUITS: Final = "SHDC"
SUIT_SIGNS: Final = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
DECK: Final[tuple[Card, ...]] = tuple(rank + suit for suit in SUITS for rank in RANKS)
DECKS: Final = 6
SHOE_SIZE: Final = DECKS * len(DECK)

UNREAD: Final[Card] = "??"
"""Keeps the place of a card that left the shoe but was not identified."""

POINTS: Final[dict[Card, int]] = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}

_PLAIN_SPELLING: Final = str.maketrans("♠♤♥♡♦♢♣♧", "SSHHDDCC", "\ufe0e\ufe0f")


def is_red(card: Card) -> bool:
    return card[1] in "HD"


def parse_card(text: str) -> Card:
    """Read a card as people write it: `TH`, `10h` or `10♥`. Raises ValueError otherwise."""
    card = text.strip().translate(_PLAIN_SPELLING).upper().replace("10", "T")
    if card not in POINTS:
        raise ValueError(f"{text[:20]!r} is not a card: write rank then suit, as in AS, 10H or K♦")
    return card


def rank_name(rank: str) -> str:
    return "10" if rank == "T" else rank


def card_name(card: Card) -> str:
    """`10♥`, or `??`."""
    return card if card == UNREAD else rank_name(card[0]) + SUIT_SIGNS[card[1]]
