"""The edge on Après and the exact totals, as the cards leave a shoe.

The exact odds take some milliseconds, so they are worked out only for recent shoes and for those
in which somebody made such a bet.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Final, TypeAlias

from msgspec import Struct, field

from croupier.game.bets import Bet
from croupier.game.cards import DECK, DECKS, POINTS, RANKS, Card
from croupier.game.odds import Ties, ties_of

Values: TypeAlias = tuple[int, ...]
"""How many cards are left of each value, from ace to ten. The edges depend on nothing else."""

_FULL: Final = [DECKS * sum(POINTS[card] == value for card in DECK) for value in range(1, 11)]


@lru_cache(maxsize=64)
def ties_with(values: Values) -> Ties:
    return ties_of({f"{rank}S": count for rank, count in zip(RANKS, values, strict=False)})


class ShoeCount(Struct):
    number: int = 0
    real: bool = True
    """As against virtual."""
    in_use: bool = False
    apres_off: bool = False
    gone: list[int] = field(default_factory=lambda: [0] * len(_FULL))
    decks: str | None = None
    is_shown: bool = False
    """Whether each turn of its edge is listed among the alarms."""
    at_opening: Values = ()
    unweighed: list[Values] | None = field(default_factory=list)
    """Before each coup so far. None once an Après bet has made every coup's edge matter."""

    def count(self, changes: Iterable[tuple[Card, int]]) -> None:
        for card, copies in changes:
            if card in POINTS:
                self.gone[POINTS[card] - 1] += copies

    @property
    def left(self) -> Values:
        return tuple(max(0, full - gone) for full, gone in zip(_FULL, self.gone, strict=True))


def name_of(bet: Bet) -> str:
    """As `offered` has it."""
    return f"exact_{bet.total}" if bet.on == "exact" else bet.on


def offered(values: Values, exact_totals: Iterable[int]) -> Mapping[str, float]:
    return ties_with(values).edges(exact_totals)
