"""The wallet process's real dispatcher and protocol code, on a simulated network and clock."""

import heapq
import itertools
from collections.abc import Callable
from functools import partial
from typing import Final

from croupier.journal.outbox import Outbox
from croupier.money.payments import Result
from croupier.server.casino_players import payments_due
from croupier.server.core import Inputs
from croupier.wallets import softswiss_messages
from croupier.wallets.calling import arguments_of
from croupier.wallets.casino_queue import Outcome
from croupier.wallets.dispatcher import Dispatcher
from croupier.wallets.interface import DeclinedError, WalletError
from croupier.wallets.payer import Call
from croupier.wire.link import BalancesWanted
from simulators.casino.wallet import Handling, sign
from simulators.night.breach import require
from simulators.night.casinos import ACCOUNTS, CASINOS, Casinos
from simulators.night.studio import Studio

ONE_WAY_MS: Final = 20
KILLS_A_CALL: Final = 0.002


class WalletProcess:
    """Its clock trails the table's while cards are dealt, and catches up at the next `run`."""

    def __init__(self, studio: Studio, casinos: Casinos) -> None:
        self._studio, self._dice, self._casinos = studio, studio.dice, casinos
        self._network: list[tuple[int, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._now = 0
        self._results: list[Result] = []
        """On their way to the table."""
        self._true_balances: dict[str, int] = {}
        self._refused_ms: dict[str, int] = {}
        self._start()

    @property
    def is_idle(self) -> bool:
        return not (self._network or self._results or self._dispatcher.next_deadline())

    def ask_a_balance(self) -> None:
        wanted = BalancesWanted([(self._dice.choice(list(ACCOUNTS)), "visit")])
        self._dispatcher.balances_wanted(wanted, self._now)

    def run(self, ms: int) -> None:
        """Let time pass, or as much of it as brings the table's next deadline."""
        studio = self._studio
        if (deadline := studio.core.next_deadline()) is not None:
            ms = min(ms, max(0, deadline - studio.now))
        until = studio.uptime_ms + ms
        while True:
            self._exchange()
            deadlines = self._network[0][0] if self._network else None, self._next_deadline()
            due = min((each for each in deadlines if each is not None), default=until + 1)
            if due > until:
                break
            self._now = max(self._now, due)
            studio.let_pass(max(0, self._now - studio.uptime_ms))
            while self._network and self._network[0][0] <= self._now:
                heapq.heappop(self._network)[2]()
        self._now = max(self._now, until)
        studio.wait(max(0, until - studio.uptime_ms))

    def _next_deadline(self) -> int | None:
        return self._now if self._studio.untold else self._dispatcher.next_deadline()

    def _start(self) -> None:
        """Calls that were on their way still reach their casinos, but nobody hears the answers."""
        studio = self._studio
        self._table_starts, self._calls = studio.starts, set[Call]()
        studio.untold.clear()
        outbox = Outbox(studio.journal.database)
        self._dispatcher = Dispatcher(outbox, CASINOS, self._dice.random, self._now)

    def _exchange(self) -> None:
        studio = self._studio
        if self._table_starts != studio.starts:
            self._results.clear()
            self._start()
        for effects in studio.untold:
            if due := payments_due(effects):
                self._dispatcher.payments_due(due, self._now)
        studio.untold.clear()
        step = self._dispatcher.step(self._now)
        self._calls = {*self._calls, *step.calls} - {*step.abandoned}
        for result in step.results:
            is_true = result.balance in (None, self._true_balances[result.player])
            require(is_true, "a stale balance was given as the current one")
        self._results += step.results
        for call in step.calls:
            self._after(ONE_WAY_MS, partial(self._arrive, call))
        if step.calls and self._dice.random() < KILLS_A_CALL:
            studio.tally["wallet process killed"] += 1
            self._start()
        if self._results:
            card_waits = self._dice.random() < 0.05
            taken = studio.step(Inputs(results=self._results[:], card_waits=lambda: card_waits))
            del self._results[: len(taken.results) if taken else None]

    def _after(self, ms: float, happening: Callable[[], None]) -> None:
        heapq.heappush(self._network, (self._now + round(ms), next(self._order), happening))

    def _arrive(self, call: Call) -> None:
        wallet = self._casinos.wallet(call.casino, self._now)
        path, body = softswiss_messages.request(self._studio.rules.table, *arguments_of(call))
        handling = wallet.receive(path, body, sign(wallet.secret, body))
        self._studio.tally["wallet call"] += 1
        self._after(1000 * handling.before_s, partial(self._act, call, handling))

    def _act(self, call: Call, handling: Handling) -> None:
        payment = call.payment
        # A copy that was overtaken by its own refusal gets that answer too. Nobody waits for it.
        if payment and self._refused_ms.get(payment.id, -1) > call.started_ms:
            return
        outcome: Outcome = WalletError("it dropped the connection")
        if answer := handling.act():
            try:
                outcome = softswiss_messages.read_answer(*answer, arguments_of(call)[1])
            except WalletError as error:
                outcome = error
        if payment and not payment.is_stake and isinstance(outcome, DeclinedError):
            self._refused_ms[payment.id] = self._now
        if answer or handling.is_dropped:
            hear = partial(self._hear, call, outcome, self._casinos.balance(call.player))
            self._after(1000 * handling.after_s + ONE_WAY_MS, hear)

    def _hear(self, call: Call, outcome: Outcome, true_balance: int) -> None:
        if call in self._calls:
            self._calls.remove(call)
            self._true_balances[call.player] = true_balance
            self._dispatcher.hear(call, outcome, self._now)
