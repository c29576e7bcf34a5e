"""The bets and what each returns. Money is integer cents, and stakes are whole units."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from croupier.game.coup import Colour, Outcome, Winner

Chance: TypeAlias = Literal["red", "black", "couleur", "inverse", "apres", "exact"]
Fate: TypeAlias = Literal["won", "lost", "push", "halved", "insured", "prison", "void"]

UNIT_CENTS: Final = 100
EVEN_CHANCES: Final = frozenset({"red", "black", "couleur", "inverse"})
APRES_PAYS: Final = 8
EXACT_PAYS: Final = 39
PREMIUM_PERCENT: Final = 1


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

    @property
    def premium(self) -> int:
        return self.stake * PREMIUM_PERCENT // 100 if self.insured else 0

    @property
    def cost(self) -> int:
        """What leaves the balance when the bet is accepted."""
        return self.stake + self.premium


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


class PayTable(Struct, frozen=True):
    payoffs: tuple[Payoff, ...]
    premium_percent: int

    def cost(self, bet: Bet) -> int:
        return bet.cost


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


def settle(bet: Bet, outcome: Outcome | None) -> tuple[Fate, int]:
    """A bet's fate, and the cents that go back to the balance. No outcome means a void coup."""
    if outcome is None:
        return "void", bet.cost
    if bet.on in EVEN_CHANCES:
        if outcome.winner == "tie":
            return _settle_tie(bet, outcome)
        return ("won", 2 * bet.stake) if side_wins(bet.on, outcome) else ("lost", 0)
    if outcome.winner == "tie" and bet.on == "apres":
        return "won", (APRES_PAYS + 1) * bet.stake
    if outcome.winner == "tie" and bet.total == outcome.black_total:
        return "won", (EXACT_PAYS + 1) * bet.stake
    return "lost", 0


def _settle_tie(bet: Bet, outcome: Outcome) -> tuple[Fate, int]:
    if not outcome.is_refait:
        return "push", bet.cost
    if bet.insured:
        return "insured", bet.stake
    return ("prison", 0) if bet.prison else ("halved", bet.stake // 2)


def side_wins(side: Chance, outcome: Outcome) -> bool:
    return side == outcome.winner or side == outcome.colour


def even_stake(bets: Sequence[Bet]) -> int:
    return sum(bet.stake for bet in bets if bet.on in EVEN_CHANCES)


def even_gain(bets: Sequence[Bet], outcome: Outcome | None) -> int:
    """What a slip's even chances return beyond their stakes, premiums aside."""
    gain = 0
    for bet in bets:
        if bet.on in EVEN_CHANCES:
            fate, returned = settle(bet, outcome)
            if fate not in ("push", "void"):
                gain += returned - bet.stake
    return gain


def extend_losses(losses: tuple[int, ...], stake: int, gain: int) -> tuple[int, ...]:
    """A player's stakes on their last coups lost in a row, three at most, after one more coup."""
    if gain == 0:
        return losses
    return (*losses[-2:], stake) if gain < 0 else ()


def doubling_cap(losses: Sequence[int]) -> int | None:
    """The most that may go on even chances after three lost coups, each doubled."""
    if len(losses) < 3 or losses[1] < 2 * losses[0] or losses[2] < 2 * losses[1]:
        return None
    return losses[2] * 3 // 2 // UNIT_CENTS * UNIT_CENTS
