"""The balances that casinos' players are told, which are their casinos' and never ours.

A message with a balance in it waits until the casino has made the payments that it is due and said
what the balance then is. It waits only briefly, and then goes with what is known, or with null.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from itertools import islice
from typing import Final, TypeAlias

from croupier.money.payments import Result
from croupier.money.settlement import PLAYERS_AN_ENTRY

PATIENCE_S: Final = 1.0
MOST_KNOWN: Final = 50_000

Waiter: TypeAlias = Callable[[int | None], None]


class Balances:
    """`ask` has the wallet process ask a player's casino."""

    def __init__(self, ask: Callable[[str, str | None], None]) -> None:
        self._ask = ask
        self._known: OrderedDict[str, int] = OrderedDict()
        self._waiting: OrderedDict[str, tuple[float, list[Waiter]]] = OrderedDict()
        self._timer: asyncio.TimerHandle | None = None

    def known(self, player: str) -> int | None:
        return self._known.get(player)

    def refresh(self, player: str, session: str | None, waiter: Waiter) -> None:
        """The player may have been to the cashier, or to another table."""
        self._known.pop(player, None)
        self._ask(player, session)
        self.when_current(player, waiter, payments_due=True)

    def when_current(self, player: str, waiter: Waiter, *, payments_due: bool) -> None:
        """Waiters on one player are called in the order that they came."""
        if player in self._waiting:
            self._waiting[player][1].append(waiter)
        elif player in self._known and not payments_due:
            waiter(self._known[player])
        else:
            loop = asyncio.get_running_loop()
            self._waiting[player] = loop.time() + PATIENCE_S, [waiter]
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

    def release(self, player: str) -> None:
        for waiter in self._waiting.pop(player, (0, []))[1]:
            waiter(self._known.get(player))

    def _give_up(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        for player, (due, _) in list(islice(self._waiting.items(), PLAYERS_AN_ENTRY)):
            if due <= loop.time():
                self.release(player)
        for due, _ in islice(self._waiting.values(), 1):
            self._timer = loop.call_at(due, self._give_up)
