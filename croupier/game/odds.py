"""The exact odds of the next coup, from the cards that are left. For staff, never for players."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Final

from croupier.game.bets import APRES_PAYS, EXACT_PAYS, PREMIUM_PERCENT, Bet
from croupier.game.cards import DECK, DECKS, POINTS, Card, is_red
from croupier.game.counting import VALUES, couleur_lead, totals_and_ties
from croupier.game.coup import ROW_TARGET

EVEN_BETS: Final = ("red", "black", "couleur", "inverse", "insured", "prison")


@dataclass(frozen=True, slots=True)
class Odds:
    row: Mapping[int, float]
    """The chance that Black ends on each total. Red's is the same unless the cards can run out."""
    tie: Mapping[int, float]
    """The chance that both rows end on each total."""
    void: float
    """The chance that the cards run out, which voids the coup and returns every stake."""
    edge: Mapping[str, float]
    """The house's fraction of a bet's cost: `EVEN_BETS`, `apres`, `exact_31` to `exact_40`.

    `insured` and `prison` are for Red or Black. A negative edge favours the player.
    """

    @property
    def edge_without_pushes(self) -> dict[str, float]:
        """The even chances' edges, counting only the coups on which money changes hands."""
        played = 1 - self.void - sum(self.tie.values()) + self.tie[ROW_TARGET]
        return {bet: self.edge[bet] / played if played > 1e-12 else 0.0 for bet in EVEN_BETS}

    def edge_of(self, bet: Bet) -> float:
        """The house expects to keep this fraction of `bet.cost`.

        A stake that goes to prison is valued at half. That is exact for Red and Black; for Couleur
        and Inverse it leaves out any lean in the colours of the coup that decides it.
        """
        if bet.on == "exact":
            return self.edge[f"exact_{bet.total}"]
        if not bet.insured:
            return self.edge[bet.on]
        colour_edge = self.edge[bet.on] - self.edge["red"]
        return self.edge["insured"] + colour_edge * bet.stake / bet.cost


def remaining_after(dealt: Iterable[Card]) -> Counter[Card]:
    """What is left of a full shoe. Unread cards and seventh copies take nothing from it."""
    return Counter(dict.fromkeys(DECK, DECKS)) - Counter(dealt)


@cache
def fresh_shoe() -> Odds:
    return next_coup(remaining_after(()))


def next_coup(remaining: Mapping[Card, int]) -> Odds:
    """The odds of a coup dealt from these cards, given as the number of copies of each."""
    counts = _by_value(remaining)
    red_excess = _by_value({card: n if is_red(card) else -n for card, n in remaining.items()})
    row, tie, void = _chances(counts)
    edge = _even_edges(tie, void, couleur_lead(counts, red_excess)) | _tie_edges(tie, void)
    return Odds(MappingProxyType(row), MappingProxyType(tie), void, MappingProxyType(edge))


def apres_edges(remaining: Mapping[Card, int]) -> dict[str, float]:
    """Only the edges of `apres` and the exact totals, in a fraction of `next_coup`'s time."""
    _, tie, void = _chances(_by_value(remaining))
    return _tie_edges(tie, void)


def _by_value(copies: Mapping[Card, int]) -> dict[int, int]:
    counts = dict.fromkeys(VALUES, 0)
    for card, count in copies.items():
        counts[POINTS[card]] += count
    return counts


def _chances(counts: Mapping[int, int]) -> tuple[dict[int, float], dict[int, float], float]:
    row, tie = totals_and_ties(counts)
    points = sum(value * count for value, count in counts.items())
    if points < 2 * ROW_TARGET:
        return row, tie, 1.0
    void = sum(chance for total, chance in row.items() if points - total < ROW_TARGET)
    return row, tie, min(void, 1.0)


def _even_edges(tie: Mapping[int, float], void: float, lead: float) -> dict[str, float]:
    # Swapping the rows of a coup gives one just as likely, so Red and Black win equally often from
    # any shoe. The house has only the refait, and a stake in prison comes back half the time.
    refait_edge = tie[ROW_TARGET] / 2
    premium_kept = max(1 - void - sum(tie.values()) + tie[ROW_TARGET], 0.0)
    return {
        "red": refait_edge,
        "black": refait_edge,
        "couleur": refait_edge - lead,
        "inverse": refait_edge + lead,
        "insured": premium_kept * PREMIUM_PERCENT / (100 + PREMIUM_PERCENT),
        "prison": refait_edge,
    }


def _tie_edges(tie: Mapping[int, float], void: float) -> dict[str, float]:
    exact = {f"exact_{total}": 1 - void - (EXACT_PAYS + 1) * tie[total] for total in tie}
    return {"apres": 1 - void - (APRES_PAYS + 1) * sum(tie.values()), **exact}
