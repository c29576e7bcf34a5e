"""Settling a coup: each slip, and whatever waits in prison."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final, TypeAlias, TypeVar

from msgspec.structs import replace

from croupier.game.bets import Bet, PayTable, extend_losses
from croupier.game.coup import Outcome
from croupier.money import events as ev
from croupier.money.accounts import is_at_casino
from croupier.money.prison import Prisoner, release
from croupier.money.state import Money

PLAYERS_AN_ENTRY: Final = 500

Returns: TypeAlias = tuple[int, int, int, tuple[Prisoner, ...]]
"""What comes back; the stake and the gain on even chances; and what goes to prison."""

_T = TypeVar("_T")


def in_entries(lines: Iterable[_T]) -> Iterator[tuple[_T, ...]]:
    """Keeps each entry of the journal small, however many play."""
    remaining = iter(lines)
    while some := tuple(islice(remaining, PLAYERS_AN_ENTRY)):
        yield some


class Settlement:
    """One coup's outcome applied to many slips. Each distinct bet is worked out once."""

    def __init__(self, coup: int, outcome: Outcome | None, pay_table: PayTable) -> None:
        self.coup, self.outcome, self.pay_table = coup, outcome, pay_table
        self._known: dict[Bet, Returns] = {}

    def slip(self, bets: tuple[Bet, ...]) -> Returns:
        returned = stake = gain = 0
        imprisoned: tuple[Prisoner, ...] = ()
        for bet in bets:
            its_return, its_stake, its_gain, prisoner = self._known.get(bet) or self._work_out(bet)
            returned += its_return
            stake += its_stake
            gain += its_gain
            imprisoned += prisoner
        return returned, stake, gain, imprisoned

    def prison(self, prisoners: tuple[Prisoner, ...]) -> tuple[int, int]:
        return release(prisoners, self.outcome, self.pay_table)

    def _work_out(self, bet: Bet) -> Returns:
        pay_table, outcome = self.pay_table, self.outcome
        fate, returned = pay_table.settle(bet, outcome)
        prisoner = (Prisoner(bet.on, bet.stake, self.coup),) if fate == "prison" else ()
        stake, gain = pay_table.even_stake([bet]), pay_table.even_gain([bet], outcome)
        self._known[bet] = returned, stake, gain, prisoner
        return self._known[bet]


def settle_coup(money: Money, coup: int, outcome: Outcome | None) -> Iterator[ev.Settled]:
    """A payout for everyone with a slip or a stake in prison. No outcome means a void coup."""
    for some in in_entries(_payouts(money, Settlement(coup, outcome, money.pay_table))):
        yield ev.Settled(coup, some)


def _payouts(money: Money, settlement: Settlement) -> Iterator[ev.Payout]:
    # Copies, because a preview takes these a few at a time while play goes on.
    slips, prison, accounts = dict(money.slips), dict(money.prison), money.accounts
    for player, slip in slips.items():
        account = accounts[player]
        returned, stake, gain, imprisoned = settlement.slip(slip.bets)
        losses = extend_losses(account.losses, stake, gain)
        balance = account.balance + returned
        payout = ev.Payout(player, slip.cost, returned, 0, 0, imprisoned, losses, balance)
        yield _with_prison(payout, prison.pop(player), settlement) if player in prison else payout
    for player, prisoners in prison.items():
        account = accounts[player]
        payout = ev.Payout(player, 0, 0, 0, 0, (), account.losses, account.balance)
        yield _with_prison(payout, prisoners, settlement)


def _with_prison(
    payout: ev.Payout, prisoners: tuple[Prisoner, ...], settlement: Settlement
) -> ev.Payout:
    freed, forfeited = settlement.prison(prisoners)
    freed_from: dict[int, int] = {}
    for each in prisoners if freed and is_at_casino(payout.player) else ():
        freed_from[each.coup] = freed_from.get(each.coup, 0) + settlement.prison((each,))[0]
    balance = payout.balance + freed
    return replace(
        payout, freed=freed, forfeited=forfeited, balance=balance, freed_from=freed_from or None
    )
