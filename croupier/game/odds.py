"""The exact odds of the next coup, from the cards that are left. For staff, never for players."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from types import MappingProxyType

from msgspec.structs import replace

from croupier.game.bets import PAY_TABLE, UNIT_CENTS, Bet, PayTable
from croupier.game.cards import DECK, DECKS, POINTS, Card, is_red
from croupier.game.counting import VALUES, couleur_lead, totals_and_ties
from croupier.game.coup import ROW_TARGET, TOTALS, Outcome


def offered_bets(totals: Iterable[int] = TOTALS) -> dict[str, Bet]:
    """A unit on each bet of the pay table, under the name by which its edge is given."""
    return {
        **{each.on: Bet(each.on, UNIT_CENTS) for each in PAY_TABLE.payoffs if each.even},
        "insured": Bet("red", UNIT_CENTS, insured=True),
        "prison": Bet("red", UNIT_CENTS, prison=True),
        **_tie_bets(totals),
    }


def _tie_bets(totals: Iterable[int]) -> dict[str, Bet]:
    return {
        f"{payoff.on}_{total}" if total else payoff.on: Bet(payoff.on, UNIT_CENTS, total=total)
        for payoff in PAY_TABLE.payoffs
        if not payoff.even
        for total in (totals if payoff.names_total else [None])
    }


@dataclass(frozen=True)
class Ties:
    """All that the bets on a tie depend on, which takes far less time than the rest."""

    row: Mapping[int, float]
    """The chance that Black ends on each total. Red's is the same unless the cards can run out."""
    tie: Mapping[int, float]
    """The chance that both rows end on each total."""
    void: float
    """The chance that the cards run out, which voids the coup and returns every stake."""

    def edge_of(self, bet: Bet, pay_table: PayTable = PAY_TABLE) -> float:
        """The house expects to keep this fraction of the bet's cost."""
        returned = sum(
            chance * pay_table.settle(bet, Outcome(total, total, "tie", None))[1]
            for total, chance in self.tie.items()
        )
        return 1 - self.void - returned / pay_table.cost(bet)

    def edges(self, totals: Iterable[int] = TOTALS) -> dict[str, float]:
        return {name: self.edge_of(bet) for name, bet in _tie_bets(totals).items()}


@dataclass(frozen=True)
class Odds(Ties):
    lead: float
    """How much likelier Couleur is than Inverse."""

    @cached_property
    def edge(self) -> Mapping[str, float]:
        """Of each of `offered_bets`. A negative edge favours the player."""
        return MappingProxyType({name: self.edge_of(bet) for name, bet in offered_bets().items()})

    @property
    def edge_without_pushes(self) -> dict[str, float]:
        """The even chances' edges, counting only the coups on which money changes hands."""
        played = self._decided + self.tie[ROW_TARGET]
        even = (name for name, bet in offered_bets().items() if PAY_TABLE.of[bet.on].even)
        return {name: self.edge[name] / played if played > 1e-12 else 0.0 for name in even}

    def edge_of(self, bet: Bet, pay_table: PayTable = PAY_TABLE) -> float:
        """A stake that goes to prison is valued at half. That is exact for Red and Black; for
        Couleur and Inverse it leaves out any lean in the colours of the coup that decides it."""
        payoff = pay_table.of[bet.on]
        # Swapping the rows of a coup gives one just as likely, so Red and Black win equally often.
        lean = {"couleur": self.lead, "inverse": -self.lead, None: 0}[payoff.colour]
        wins = (self._decided + lean) / 2 if payoff.even else 0
        returned = wins * (payoff.pays + 1) * bet.stake
        on_ties = super().edge_of(replace(bet, prison=False), pay_table)
        return on_ties - returned / pay_table.cost(bet)

    @property
    def _decided(self) -> float:
        return max(1 - self.void - sum(self.tie.values()), 0.0)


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
    return Odds(*_chances(counts), couleur_lead(counts, red_excess))


def ties_of(remaining: Mapping[Card, int]) -> Ties:
    return Ties(*_chances(_by_value(remaining)))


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
