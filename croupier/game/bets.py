"""The bets and what each returns. Money is integer cents, and stakes are whole units."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Final, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from croupier.game.coup import Colour, Outcome, Winner

Chance: TypeAlias = Literal["red", "black", "couleur", "inverse", "apres", "exact"]
Fate: TypeAlias = Literal["won", "lost", "push", "halved", "insured", "prison", "void"]

UNIT_CENTS: Final = 100


class Limits(NamedTuple):
    min_cents: int
    max_cents: int


LIMITS: Final = {
    number: Limits(least * UNIT_CENTS, most * UNIT_CENTS)
    for number, (least, most) in enumerate(
        [(2, 41), (5, 102), (10, 205), (20, 410), (50, 1020), (100, 1550), (200, 2100)], start=1
    )
}


class Bet(Struct, frozen=True, omit_defaults=True, gc=False):
    on: Chance
    stake: int
    insured: bool = False
    prison: bool = False
    total: int | None = None


class Payoff(Struct, frozen=True, omit_defaults=True):
    """A chance wins on an outcome that has whichever of `winner` and `colour` it gives."""

    on: Chance
    pays: int
    """To one."""
    even: bool = False
    """An even chance: it stands off on a tie, meets the refait, and may be backed alone."""
    winner: Winner | None = None
    colour: Colour | None = None
    names_total: bool = False
    """A bet on it names a total, and wins only if Black ends on that."""

    def wins(self, outcome: Outcome, total: int | None = None) -> bool:
        return (
            self.winner in (None, outcome.winner)
            and self.colour in (None, outcome.colour)
            and (not self.names_total or total == outcome.black_total)
        )


class PayTable(Struct, frozen=True, dict=True, cache_hash=True):
    payoffs: tuple[Payoff, ...]
    premium_percent: int

    @cached_property
    def of(self) -> dict[Chance, Payoff]:
        return {payoff.on: payoff for payoff in self.payoffs}

    def premium(self, bet: Bet) -> int:
        return bet.stake * self.premium_percent // 100 if bet.insured else 0

    def cost(self, bet: Bet) -> int:
        """What leaves the balance when the bet is accepted."""
        return bet.stake + self.premium(bet) if bet.insured else bet.stake

    def settle(self, bet: Bet, outcome: Outcome | None) -> tuple[Fate, int]:
        """A bet's fate, and the cents that go back to the balance. No outcome means a void coup."""
        if outcome is None:
            return "void", self.cost(bet)
        payoff = self.of[bet.on]
        if payoff.even and outcome.winner == "tie":
            return self._settle_tie(bet, outcome)
        if payoff.wins(outcome, bet.total):
            return "won", (payoff.pays + 1) * bet.stake
        return "lost", 0

    def _settle_tie(self, bet: Bet, outcome: Outcome) -> tuple[Fate, int]:
        if not outcome.is_refait:
            return "push", self.cost(bet)
        if bet.insured:
            return "insured", bet.stake
        return ("prison", 0) if bet.prison else ("halved", bet.stake // 2)

    def even_stake(self, bets: Iterable[Bet]) -> int:
        return sum(bet.stake for bet in bets if self.of[bet.on].even)

    def even_gain(self, bets: Iterable[Bet], outcome: Outcome | None) -> int:
        """What a slip's even chances return beyond their stakes, premiums aside."""
        gain = 0
        for bet in bets:
            fate, returned = self.settle(bet, outcome)
            if self.of[bet.on].even and fate not in ("push", "void"):
                gain += returned - bet.stake
        return gain


PAY_TABLE: Final = PayTable(
    (
        Payoff("red", 1, even=True, winner="red"),
        Payoff("black", 1, even=True, winner="black"),
        Payoff("couleur", 1, even=True, colour="couleur"),
        Payoff("inverse", 1, even=True, colour="inverse"),
        Payoff("apres", 8, winner="tie"),
        Payoff("exact", 39, winner="tie", names_total=True),
    ),
    premium_percent=1,
)
"""For new coups. The journal records it, so a change here prices no past coup again."""


def extend_losses(losses: tuple[int, ...], stake: int, gain: int) -> tuple[int, ...]:
    """A player's stakes on their last coups lost in a row, three at most, after one more coup."""
    if gain == 0:
        return losses
    return (*losses[-2:], stake) if gain < 0 else ()


def doubling_cap(losses: Sequence[int], unit: int = UNIT_CENTS) -> int | None:
    """The most that may go on even chances after three lost coups, each doubled."""
    if len(losses) < 3 or losses[1] < 2 * losses[0] or losses[2] < 2 * losses[1]:
        return None
    return losses[2] * 3 // 2 // unit * unit
