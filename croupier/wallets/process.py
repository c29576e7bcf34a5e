"""The wallet process: a `Dispatcher` given a link, a clock and the casinos' wallets."""

import asyncio
import contextlib
import gc
import random
import time
from pathlib import Path
from typing import Final

import structlog

from croupier.child import Briefing, raise_file_limit
from croupier.folder import Folder
from croupier.journal.outbox import Outbox, Tally
from croupier.journal.reader import JournalReader
from croupier.journal.schema import JournalError
from croupier.link.client import CutOffError, Link
from croupier.settings import Settings
from croupier.wallets.calling import arguments_of, outcome_of
from croupier.wallets.casino_queue import MOST_CALLS
from croupier.wallets.clearance import Clearance
from croupier.wallets.dispatcher import Dispatcher
from croupier.wallets.interface import Wallet
from croupier.wallets.payer import Call
from croupier.wallets.registry import make_wallets
from croupier.wallets.report import wallet_report
from croupier.wire import link as wire
from drivers.backoff import Backoff

REPORT_EVERY_S: Final = 1.0
COUNTING_SHARE: Final = 0.05
"""The most of one core that counting a large outbox may take."""

_log = structlog.get_logger()


async def run_wallets(briefing: Briefing) -> None:
    folder = Folder(Path(briefing.folder))
    wallets = make_wallets(Settings.model_validate_json(briefing.settings), folder)
    raise_file_limit(2 * sum(MOST_CALLS.values()) * len(wallets))
    async with contextlib.AsyncExitStack() as stack:
        for wallet in wallets.values():
            stack.push_async_callback(wallet.close)
        journal = stack.enter_context(JournalReader.open(folder.journal))
        outbox, clearance = Outbox(journal.database), Clearance(folder, journal)
        gc.freeze()
        backoff = Backoff(first_s=0.05, longest_s=0.25)
        while True:
            with contextlib.suppress(CutOffError):
                await _Linked(wallets, folder.journal, clearance).run(briefing, outbox)
                backoff.reset()
            await backoff.wait()


class _Linked:
    """A fault of ours ends the process, which the table starts again."""

    _link: Link
    _dispatcher: Dispatcher

    def __init__(self, wallets: dict[str, Wallet], journal: Path, clearance: Clearance) -> None:
        self._wallets, self._journal = wallets, journal
        self._clearance, self._now_ms = clearance, clearance.now_ms
        self._tasks: dict[Call, asyncio.Task[None]] = {}
        self._woken = asyncio.Event()
        self._outbox_changed = True

    async def run(self, briefing: Briefing, outbox: Outbox) -> None:
        self._link = await Link.to_service_port(briefing.table, "wallet", briefing.key, self._hear)
        try:
            self._dispatcher = Dispatcher(outbox, self._wallets, random.random, self._now_ms())
            async with asyncio.TaskGroup() as self._group:
                loops = [self._group.create_task(f()) for f in (self._dispatch, self._report)]
                await self._link.closed()
                for task in (*loops, *self._tasks.values()):
                    task.cancel()
        finally:
            await self._link.close()

    def _hear(self, message: wire.FromTable) -> None:
        if isinstance(message, wire.PaymentsDue):
            self._dispatcher.payments_due(message, self._now_ms())
            self._outbox_changed = True
        elif isinstance(message, wire.BalancesWanted):
            self._dispatcher.balances_wanted(message, self._now_ms())
        self._woken.set()

    async def _dispatch(self) -> None:
        while True:
            self._woken.clear()
            step = self._dispatcher.step(self._now_ms())
            if step.results:
                self._link.send(wire.Results(step.results))
            for call in step.abandoned:
                self._tasks.pop(call).cancel()
            if step.calls:
                await self._clearance.wait()
            for call in step.calls:
                self._tasks[call] = self._group.create_task(self._make(call))
            deadline = self._dispatcher.next_deadline()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(deadline and (deadline - self._now_ms()) / 1000):
                    await self._woken.wait()

    async def _make(self, call: Call) -> None:
        outcome = await outcome_of(self._wallets[call.casino], *arguments_of(call))
        self._tasks.pop(call, None)
        self._dispatcher.hear(call, outcome, self._now_ms())
        self._woken.set()

    async def _report(self) -> None:
        reported, tallies, count_at = None, dict[str, Tally](), 0.0
        faults: dict[str, str | None] = {}
        while True:
            if self._outbox_changed and time.monotonic() >= count_at:
                self._outbox_changed = False
                with contextlib.suppress(JournalError):  # It has gone, which the table tells.
                    tallies, cpu_s = await asyncio.to_thread(self._count)
                    count_at = time.monotonic() + cpu_s / COUNTING_SHARE
            wall_clock_ms = time.time_ns() // 10**6
            report = wallet_report(self._dispatcher.faults(self._now_ms()), tallies, wall_clock_ms)
            report.unheard = self._dispatcher.unheard()
            if report != reported:
                self._link.send(reported := report)
            for casino in report.casinos:
                if casino.fault and not faults.get(casino.id):
                    _log.warning("a casino is failing", casino=casino.id, fault=casino.fault)
                elif faults.get(casino.id) and not casino.fault:
                    _log.info("a casino has recovered", casino=casino.id)
            faults = {casino.id: casino.fault for casino in report.casinos}
            await asyncio.sleep(REPORT_EVERY_S)

    def _count(self) -> tuple[dict[str, Tally], float]:
        began = time.thread_time()
        with JournalReader.open(self._journal) as journal:
            return Outbox(journal.database).tallies(), time.thread_time() - began
