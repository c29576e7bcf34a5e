"""The table's memory with a million accounts, against a hundred.

The accounts are opened by transfers through the real core. Then `croupier serve` starts on that
journal, a hundred players from all over it play some coups, and more accounts are opened. The
figure is the resident size of the table's own process.
"""

import asyncio
import time
from typing import Final

from benchmarks.crowd import Crowd
from benchmarks.long_history import HastyJournal
from benchmarks.stage import do, finish, running_table, verdict
from croupier.folder import Folder
from croupier.journal.writer import Journal
from croupier.server.core import Core, GivenCommand, Inputs
from croupier.server.shuffle import securely_shuffled
from croupier.settings import load_settings
from croupier.table import commands as cmd
from croupier.table import system

MOST_GROWTH: Final = 1.2
PLAYERS: Final = 100


def _open_accounts(folder: Folder, accounts: int) -> None:
    settings, now = load_settings(folder.settings), time.time_ns() // 1_000_000
    with HastyJournal.open(folder.journal) as journal:
        core = Core(journal, securely_shuffled)
        core.step(Inputs(system.start_up(settings.rules, settings.for_the_record(), "0")), now)
        for start in range(0, accounts, 100):
            names = (f"account-{number}" for number in range(start, start + 100))
            given = [GivenCommand(0, cmd.OPERATOR, cmd.Transfer(n, n, 10**9)) for n in names]
            core.step(Inputs(commands=given), now)
        Journal.commit(journal)


async def _measure(accounts: int) -> float:
    async with running_table(lambda folder: _open_accounts(folder, accounts)) as stage:
        with Crowd() as crowd:
            names = [f"account-{number}" for number in range(0, accounts, accounts // PLAYERS)]
            crowd.join(stage.address, await stage.tokens(names))
            await finish(crowd)
            for _ in range(20):
                crowd.bet(coup := await stage.open())
                await finish(crowd)
                await stage.deal()
                await stage.confirm()
                await do(stage.supervisor, cmd.Transfer(f"new-{coup}", f"new-{coup}", 100))
        mib = float(stage.table.memory_info().rss / 2**20)
    print(f"{accounts:>9,} accounts: {mib:.1f} MiB", flush=True)
    return mib


def main(quick: bool = False) -> None:
    few, many = (asyncio.run(_measure(n)) for n in (PLAYERS, 20_000 if quick else 1_000_000))
    print(f"{many / few:.2f}×; within {MOST_GROWTH}×: {verdict(many <= few * MOST_GROWTH)}")
