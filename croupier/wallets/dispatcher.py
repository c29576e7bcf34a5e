"""Which calls go to casinos, and what the table is told of them, for as long as one link lasts.

It has no I/O, clock or randomness of its own. Its owner gives it what the table says and what
casinos answer, and calls `step` after each, and at `next_deadline`. Times are in milliseconds, on
any clock that never goes back.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from croupier.journal.outbox import Outbox
from croupier.money.accounts import SEPARATOR
from croupier.money.payments import Result
from croupier.wallets.casino_queue import CasinoQueue, Outcome
from croupier.wallets.interface import WalletError
from croupier.wallets.payer import Call
from croupier.wire.link import BalancesWanted, PaymentsDue


class Step(NamedTuple):
    abandoned: list[Call]
    """These have timed out. An answer to one is ignored."""
    calls: list[Call]
    """To be made now."""
    results: list[Result]
    """For the table."""


class Dispatcher:
    def __init__(
        self, outbox: Outbox, casinos: Iterable[str], jitter: Callable[[], float], now: int
    ) -> None:
        """Made once the table is telling us of changes, so that none is missed."""
        self._queues = {casino: CasinoQueue(casino, outbox, jitter) for casino in casinos}
        self._results: list[Result] = []
        self.payments_due(PaymentsDue([], outbox.players_with_stakes(), []), now)

    def payments_due(self, due: PaymentsDue, now: int) -> None:
        hurried = dict.fromkeys(due.hurried)
        for player in hurried | dict.fromkeys(due.players):
            if queue := self._queue_of(player):
                queue.changed(player, now, hurried=player in hurried)
        for player, payment_id in due.recorded:
            if queue := self._queue_of(player):
                queue.recorded(player, payment_id, now)

    def balances_wanted(self, wanted: BalancesWanted, now: int) -> None:
        for player, session in wanted.players:
            if queue := self._queue_of(player):
                queue.want_balance(player, session, now)

    def hear(self, call: Call, outcome: Outcome, now: int) -> None:
        if result := self._queues[call.casino].hear(call, outcome, now):
            self._results.append(result)

    def step(self, now: int) -> Step:
        abandoned = [call for queue in self._queues.values() for call in queue.overdue(now)]
        for call in abandoned:
            self.hear(call, WalletError("it did not answer in time"), now)
        calls = [call for queue in self._queues.values() for call in queue.start_calls(now)]
        results, self._results = self._results, []
        return Step(abandoned, calls, results)

    def next_deadline(self) -> int | None:
        deadlines = (queue.next_deadline() for queue in self._queues.values())
        return min((each for each in deadlines if each is not None), default=None)

    def faults(self, now: int) -> dict[str, str | None]:
        return {casino: queue.health.fault(now) for casino, queue in self._queues.items()}

    def unheard(self) -> tuple[str, ...]:
        return tuple(casino for casino, its in self._queues.items() if not its.health.has_answered)

    def _queue_of(self, player: str) -> CasinoQueue | None:
        return self._queues.get(player.partition(SEPARATOR)[0])
