"""Prison. A stake waits there from a refait until a coup is decided, or it is surrendered."""

from collections.abc import Iterable
from typing import TypeGuard

from msgspec import Struct

from croupier.game.bets import Chance, PayTable
from croupier.game.coup import Outcome


class Prisoner(Struct, frozen=True, array_like=True, gc=False):
    on: Chance
    stake: int
    coup: int


def is_decided(outcome: Outcome | None) -> TypeGuard[Outcome]:
    """Stakes wait on through a tie or a void coup. After any other, prison is empty."""
    return outcome is not None and outcome.winner != "tie"


def held(prisoners: Iterable[Prisoner]) -> int:
    return sum(prisoner.stake for prisoner in prisoners)


def release(
    prisoners: tuple[Prisoner, ...], outcome: Outcome | None, pay_table: PayTable
) -> tuple[int, int]:
    """What a coup frees, whole and with no winnings, and what it forfeits."""
    if not prisoners or not is_decided(outcome):
        return 0, 0
    freed = held(each for each in prisoners if pay_table.of[each.on].wins(outcome))
    return freed, held(prisoners) - freed


def surrender_value(cents: int) -> int:
    """What comes back of stakes that are given up before their coup."""
    return cents // 2
