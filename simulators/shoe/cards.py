"""The cards in the shoe."""

import random

from croupier.game.cards import DECK, DECKS, Card


class Shoe:
    """Six decks. The order after each shuffle depends only on the seed and the shuffle's number."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._shuffles = 0
        self._cards: list[Card] = []
        self.shuffle()

    def __len__(self) -> int:
        return len(self._cards)

    def shuffle(self) -> None:
        self._shuffles += 1
        self._cards = list(DECK * DECKS)
        random.Random(f"shoe {self._seed} {self._shuffles}").shuffle(self._cards)

    def draw(self) -> Card:
        """The next card. An empty shoe is filled again first."""
        if not self._cards:
            self.shuffle()
        return self._cards.pop()

    def take(self, card: Card) -> Card:
        """A chosen card. If none is left it is dealt all the same, as a seventh copy."""
        if card in self._cards:
            self._cards.remove(card)
        return card
