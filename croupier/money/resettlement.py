"""Settling again all that followed from a coup, and posting only the differences.

Prison is empty after any decided coup. So a revision reaches back only to the decided coup before
it, and on only to the decided coup after it. That stretch is played twice, as it stood and as it
now stands, with the same slips, cash-outs and surrenders.

Invariants:
- The work can be put down after any small part of it, and play can go on meanwhile.
- Nothing is done twice: a coup that ends meanwhile is added on, at less cost than playing it.
- Balances are read only at the very end, with no pause before the differences are returned.
"""

from collections.abc import Callable, Generator, Iterator
from typing import Protocol, TypeAlias, TypeVar

from msgspec import Struct

from croupier.game.bets import extend_losses
from croupier.game.coup import Outcome
from croupier.money import events as ev
from croupier.money.accounts import Account, is_at_casino
from croupier.money.prison import Prisoner, held, is_decided, surrender_value
from croupier.money.settlement import Settlement
from croupier.money.state import Money

_T = TypeVar("_T")
Work: TypeAlias = Generator[int, None, _T]
"""It pauses often, each time with about how many players it has dealt with since the last."""


class PastCoups(Protocol):
    def settlement(self, coup: int) -> Settlement:
        """Of a finished coup, as it stands."""

    def after(self, coup: int) -> int: ...

    def undecided_before(self, coup: int) -> list[int]: ...

    def read_slips(self, coup: int) -> Work[dict[str, ev.SlipAccepted]]: ...

    def slip(self, player: str, slip_id: str) -> ev.SlipAccepted: ...

    def surrendered_up_to(self, coup: int) -> int:
        """After this coup, casinos' players gave up their stakes in prison up to that one."""

    def cash_outs(self, coup: int, after: int = 0) -> Iterator[tuple[int, str]]:
        """The position and the player of each between this coup's end and the next one's."""

    def clearings(self, coup: int, after: int = 0) -> Iterator[tuple[int, ev.PrisonCleared]]:
        """Likewise."""


def finish(work: Work[_T]) -> _T:
    """All at once, for a caller that keeps no card waiting."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            result: _T = done.value
            return result


class _Part(Struct, gc=False):
    """One player's part in a stretch of coups."""

    nets: dict[int, int] = {}
    surrendered: int = 0
    returned: int = 0
    """Of stakes that were cleared after a restore."""
    prison: tuple[Prisoner, ...] = ()

    def meet(self, settlement: Settlement) -> None:
        if self.prison:
            self.nets[settlement.coup], _ = settlement.prison(self.prison)
            if is_decided(settlement.outcome):
                self.prison = ()

    def play(self, settlement: Settlement, slip: ev.SlipAccepted) -> int:
        """Gives the sign of the gain on even chances, by which the doubling rule goes."""
        returned, _, gain, imprisoned = settlement.slip(slip.bets)
        self.nets[slip.coup] = self.nets.get(slip.coup, 0) + returned - slip.cost
        self.prison += imprisoned
        return (gain > 0) - (gain < 0)

    def surrender(self, up_to: int) -> None:
        kept = tuple(each for each in self.prison if each.coup > up_to)
        self.surrendered, self.prison = self.surrendered + held(self.prison) - held(kept), kept

    def clear(self, event: ev.PrisonCleared) -> None:
        self.returned += held(self.prison) * event.returned // event.stakes
        self.prison = ()


_Change: TypeAlias = tuple[Account, int, dict[int, int], int, tuple[Prisoner, ...]]
"""An account, with its difference's cents, nets and change in prison, and its prison if open."""


class Resettlement:
    def __init__(self, money: Money, past: PastCoups, coup: int, outcome: Outcome | None) -> None:
        self._money, self._past, self._coup = money, past, coup
        self._revised = Settlement(coup, outcome, past.settlement(coup).pay_table)
        self._parts: dict[str, tuple[_Part, _Part]] = {}
        """As it stood, and as it now stands."""
        self._last = self._cashed_out_to = self._cleared_to = self._surrendered_to = 0
        self._is_open = True
        """Whether the stretch goes on beyond `_last`."""
        self._losses: dict[str, tuple[int, ...]] = {}
        self._changes: dict[str, _Change] = {}
        self._stale: dict[str, None] = {}

    def differences(self, last_ended: Callable[[], int]) -> Work[list[ev.Difference]]:
        past, losses_to = self._past, last_ended()
        for coup in (*past.undecided_before(self._coup), self._coup):
            yield from self._play(coup)
        self._parts = {who: its for who, its in self._parts.items() if self._coup in its[1].nets}
        self._stale = dict.fromkeys(reversed(self._parts))
        for player in self._losses:
            self._losses[player] = yield from self._losses_up_to(player, losses_to)
        while True:
            if self._stale:
                self._compare(self._stale.popitem()[0])
                yield 1
            elif self._is_open and self._last < last_ended():
                yield from self._play(past.after(self._last))
            elif losses_to < last_ended():
                yield from self._extend_losses(losses_to := past.after(losses_to))
            elif self._is_open and self._has_left_prison():
                yield from self._cash_out()
            else:
                return self._against_the_accounts()

    def _now(self, coup: int) -> Settlement:
        return self._revised if coup == self._coup else self._past.settlement(coup)

    def _play(self, coup: int) -> Work[None]:
        yield from self._cash_out()
        parts, was, now = self._parts, self._past.settlement(coup), self._now(coup)
        self._last, self._cashed_out_to = coup, 0
        if coup == self._coup or is_decided(now.outcome):
            self._is_open = not (is_decided(was.outcome) and is_decided(now.outcome))
            for player, (old, new) in parts.items():
                old.meet(was)
                new.meet(now)
                self._stale[player] = None
                yield 1
        for player, slip in (yield from self._past.read_slips(coup)).items():
            if player in parts or coup <= self._coup:
                old, new = parts.get(player) or parts.setdefault(player, (_Part(), _Part()))
                self._stale[player] = None
                if old.play(was, slip) != new.play(now, slip):
                    self._losses[player] = ()
            yield 1

    def _has_left_prison(self) -> bool:
        cashed_out = any(self._past.cash_outs(self._last, self._cashed_out_to))
        cleared = any(self._past.clearings(self._last, self._cleared_to))
        surrendered = self._past.surrendered_up_to(self._last) > self._surrendered_to
        return cashed_out or cleared or surrendered

    def _cash_out(self) -> Work[None]:
        # These first, since no cash-out is paid until the accounts are reconciled.
        for position, event in self._past.clearings(self._last, self._cleared_to):
            self._cleared_to = position
            for part in self._parts.get(event.player, ()):
                part.clear(event)
                self._stale[event.player] = None
            yield 1
        for position, player in self._past.cash_outs(self._last, self._cashed_out_to):
            self._cashed_out_to = position
            yield self._surrender(player, self._last)
        if (up_to := self._past.surrendered_up_to(self._last)) > self._surrendered_to:
            self._surrendered_to = up_to
            for player in filter(is_at_casino, self._parts):
                yield self._surrender(player, up_to)

    def _surrender(self, player: str, up_to: int) -> int:
        for part in self._parts.get(player, ()):
            part.surrender(up_to)
            self._stale[player] = None
        return 1

    def _losses_up_to(self, player: str, last: int) -> Work[tuple[int, ...]]:
        """The player's latest run of lost coups, found by following their slips back."""
        losses: tuple[int, ...] = ()
        slip_id = self._money.accounts[player].last_slip
        while slip_id is not None and len(losses) < 3:
            slip = self._past.slip(player, slip_id)
            _, stake, gain, _ = self._now(slip.coup).slip(slip.bets)
            yield 3
            if slip.coup <= last and gain > 0:
                break
            if slip.coup <= last and gain < 0:
                losses = (stake, *losses)
            slip_id = slip.previous
        return losses

    def _extend_losses(self, coup: int) -> Work[None]:
        for player, slip in (yield from self._past.read_slips(coup)).items():
            if player in self._losses:
                _, stake, gain, _ = self._now(coup).slip(slip.bets)
                self._losses[player] = extend_losses(self._losses[player], stake, gain)
            yield 1

    def _compare(self, player: str) -> None:
        # All that can be is done now, even the freeing, so that the commit need not.
        old, new = self._parts[player] if self._is_open else self._parts.pop(player)
        nets = {n: new.nets.get(n, 0) for n in sorted({*old.nets, *new.nets})}
        nets = {n: net for n, net in nets.items() if n == self._coup or net != old.nets.get(n, 0)}
        cents = sum(new.nets.values()) - sum(old.nets.values())
        cents += surrender_value(new.surrendered) - surrender_value(old.surrendered)
        cents += new.returned - old.returned
        account, prison_cents = self._money.accounts[player], held(new.prison) - held(old.prison)
        self._changes[player] = account, cents, nets, prison_cents, new.prison

    def _against_the_accounts(self) -> list[ev.Difference]:
        is_open, in_prison, losses = self._is_open, self._money.prison, self._losses
        return [
            ev.Difference(
                player,
                cents,
                account.balance + cents,
                nets,
                prison_cents,
                prison if is_open else in_prison.get(player, ()),
                losses.get(player, account.losses),
            )
            for player, (account, cents, nets, prison_cents, prison) in self._changes.items()
        ]
