"""The balances that casinos' players are told, which are their casinos' and never ours.

A message with a balance in it waits until the casino has made the payments that it is due and said
what the balance then is. It waits only briefly, and then goes with what is known, or with null.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Final, TypeAlias

from croupier.money.payments import Result
from croupier.money.settlement import PLAYERS_AN_ENTRY

PATIENCE_S: Final = 1.0
MOST_KNOWN: Final = 50_000

Waiter: TypeAlias = Callable[[int | None], None]


@dataclass(slots=True)
class _Wait:
    until: float
    waiters: list[Waiter]
    for_payments: bool


class Balances:
    """`ask` has the wallet process ask a player's casino."""

    def __init__(self, ask: Callable[[str, str | None], None]) -> None:
        self._ask = ask
        self._known: OrderedDict[str, int] = OrderedDict()
        self._waiting: OrderedDict[str, _Wait] = OrderedDict()
        self._timer: asyncio.TimerHandle | None = None

    def known(self, player: str) -> int | None:
        return self._known.get(player)

    def refresh(self, player: str, session: str | None, waiter: Waiter) -> None:
        """The player may have been to the cashier, or to another table."""
        self._known.pop(player, None)
        self._ask(player, session)
        self.when_current(player, waiter, payments_due=False)

    def when_current(self, player: str, waiter: Waiter, *, payments_due: bool) -> None:
        """Waiters on one player are called in the order that they came."""
        if wait := self._waiting.get(player):
            wait.waiters.append(waiter)
            wait.for_payments |= payments_due
        elif player in self._known and not payments_due:
            waiter(self._known[player])
        else:
            loop = asyncio.get_running_loop()
            self._waiting[player] = _Wait(loop.time() + PATIENCE_S, [waiter], payments_due)
            self._timer = self._timer or loop.call_later(PATIENCE_S, self._give_up)

    def hear(self, result: Result) -> bool:
        """Returns whether the balance is news."""
        before = self._known.pop(result.player, None)
        if result.balance is not None:
            self._known[result.player] = result.balance
            if len(self._known) > MOST_KNOWN:
                self._known.popitem(last=False)
        return result.balance not in (None, before)

    def is_awaited(self, player: str) -> bool:
        return player in self._waiting

    def waits_for_payments(self, player: str) -> bool:
        return self._waiting[player].for_payments

    def release(self, player: str) -> None:
        for waiter in self._waiting.pop(player).waiters:
            waiter(self._known.get(player))

    def _give_up(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        for player, wait in list(islice(self._waiting.items(), PLAYERS_AN_ENTRY)):
            if wait.until <= loop.time():
                self.release(player)
        for wait in islice(self._waiting.values(), 1):
            self._timer = loop.call_at(wait.until, self._give_up)
