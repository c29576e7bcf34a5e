"""Cards that come out in the order of a new deck, or in that of a recent shoe.

A *run* is a chain of cards, each the successor of the one before in the known order, with at most
three other cards between them, so that it survives a riffle. Each link scores the log of how much
likelier it is in a badly shuffled shoe than in a well shuffled one.
"""

from collections.abc import Iterable
from math import log
from typing import Final, TypeAlias

from msgspec import Struct, field

from croupier.alarms.detectors.finding import Finding
from croupier.game.cards import DECK, RANKS, SHOE_SIZE, SUITS, Card

FACTORY_THRESHOLD: Final = 17.0  # Six cards together.
REPEAT_THRESHOLD: Final = 20.0  # Seven cards together.
SHOES_KEPT: Final = 2  # Where two sets take turns, the same decks come back every other shoe.

# By the number of cards between the two ends of the link.
_LINK_SCORES: Final = [log(len(DECK) * share) for share in (0.6, 0.25, 0.1, 0.05)]
_MOST_CARDS: Final = 2 * SHOE_SIZE
_SHOE_SPACING: Final = 1000

# A spot is a place in a known order. It is negative when that order is read backwards.
_Spot: TypeAlias = int
_Links: TypeAlias = Iterable[tuple[_Spot, float]]  # The spots that may come before, at a cost.
_Run: TypeAlias = tuple[float, tuple[int, ...]]  # Its score, and where its cards are in the shoe.


def _factory_links() -> dict[Card, list[tuple[_Spot, _Links]]]:
    """Makers run each suit up or down, with the ace at either end, and the suits in any order."""
    spots = {card: place for place, card in enumerate(DECK, start=1)}
    # The first card of a suit and its direction, then how the suit before it may have ended.
    ace_low = [("K", 1), ("A", -1)]
    ace_high = [("A", 1), ("2", -1)]
    seams = {("A", 1): ace_low, ("K", -1): ace_low, ("2", 1): ace_high, ("A", -1): ace_high}
    seam_cost = log(2 * (len(SUITS) - 1))

    def links(rank: str, suit: str, way: int) -> _Links:
        before = RANKS[(RANKS.index(rank) - way) % len(RANKS)]
        return [(way * spots[before + suit], 0.0)] + [
            (end_way * spots[end + other], seam_cost)
            for end, end_way in seams.get((rank, way), [])
            for other in SUITS.replace(suit, "")
        ]

    return {
        card: [(way * spots[card], links(card[0], card[1], way)) for way in (1, -1)]
        for card in DECK
    }


_FACTORY_LINKS: Final = _factory_links()


class Runs(Struct):
    """For each of the last few cards, newest first: the best run that it ends at each spot."""

    recent: list[dict[_Spot, _Run]] = []
    reported: bool = False

    def extend(
        self, position: int, spots: Iterable[tuple[_Spot, _Links]], threshold: float
    ) -> tuple[_Spot, _Run] | None:
        """Add a card that could stand at any of the spots. Gives the first run to pass."""
        if self.reported:
            return None
        runs = {spot: self._best_run(position, links) for spot, links in spots}
        self.recent = [runs, *self.recent][: len(_LINK_SCORES)]
        for spot, run in runs.items():
            if run[0] >= threshold:
                self.reported = True
                return spot, run
        return None

    def _best_run(self, position: int, links: _Links) -> _Run:
        best: _Run = (0.0, (position,))
        for before, cost in links:
            for between, runs in enumerate(self.recent):
                if run := runs.get(before):
                    best = max(best, (run[0] + _LINK_SCORES[between] - cost, (*run[1], position)))
        return best


class OrderWatch(Struct):
    """Each kind of run is reported once a shoe."""

    shoe: int = 0
    cards: list[Card] = []
    earlier: list[tuple[int, dict[Card, list[int]]]] = []
    """Recent shoes, newest first: the number of each, and where each card came in it."""
    factory: Runs = field(default_factory=Runs)
    repeats: Runs = field(default_factory=Runs)

    def add_card(self, shoe: int, card: Card) -> list[Finding]:
        """Take each card as it leaves the shoe, burned and unread ones too."""
        if shoe != self.shoe:
            self._begin(shoe)
        if len(self.cards) == _MOST_CARDS:
            return []
        self.cards.append(card)
        position = len(self.cards)
        findings = []
        if found := self.factory.extend(position, _FACTORY_LINKS.get(card, ()), FACTORY_THRESHOLD):
            findings.append(self._report_factory(found[1]))
        if found := self.repeats.extend(position, self._earlier_spots(card), REPEAT_THRESHOLD):
            findings.append(self._report_repeat(*found))
        return findings

    def _begin(self, shoe: int) -> None:
        positions: dict[Card, list[int]] = {}
        for position, card in enumerate(self.cards, start=1):
            if card in _FACTORY_LINKS:
                positions.setdefault(card, []).append(position)
        if positions:
            self.earlier = [(self.shoe, positions), *self.earlier][:SHOES_KEPT]
        self.shoe, self.cards, self.factory, self.repeats = shoe, [], Runs(), Runs()

    def _earlier_spots(self, card: Card) -> list[tuple[_Spot, _Links]]:
        return [
            (spot, ((spot - 1, 0.0),))
            for age, (_, positions) in enumerate(self.earlier)
            for position in positions.get(card, ())
            for spot in (age * _SHOE_SPACING + position, -age * _SHOE_SPACING - position)
        ]

    def _report_factory(self, run: _Run) -> Finding:
        return Finding("factory_order", f"factory_order:{self.shoe}", self._evidence(run))

    def _report_repeat(self, spot: _Spot, run: _Run) -> Finding:
        age, last = divmod(abs(spot), _SHOE_SPACING)
        earlier_shoe = self.earlier[age][0]
        way = 1 if spot > 0 else -1
        evidence = self._evidence(run) | {
            "earlier_shoe": earlier_shoe,
            "earlier_positions": [last - way * back for back in reversed(range(len(run[1])))],
        }
        return Finding("repeated_shoe", f"repeated_shoe:{self.shoe}", evidence)

    def _evidence(self, run: _Run) -> dict[str, object]:
        cards = [self.cards[position - 1] for position in run[1]]
        return {"shoe": self.shoe, "cards": cards, "positions": list(run[1])}
