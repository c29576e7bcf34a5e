"""10,000 connected players each place a slip of three bets, and the coup is settled.

A real `croupier serve` has its journal in the system's temporary folder. All slips are sent at
once, and the time runs from the first byte sent to the last `accepted` read. Settlement runs from
giving `confirm` to its reply, which follows the durable commit, and on to the last player's
`settled`. The baseline copies the very rows that each step wrote into a second journal, with the
same schema and durability, in one transaction. Figures are medians of the rounds.
"""

import asyncio
import contextlib
import sqlite3
import time
from statistics import median
from typing import Final, NamedTuple

from benchmarks.crowd import Crowd, of_type
from benchmarks.stage import Stage, cpu_s, finish, quiet, running_table, verdict
from croupier.folder import Folder
from croupier.journal import schema

SLIPS_TARGET_S: Final = 2.0
SETTLED_TARGET_S: Final = 0.25


class Round(NamedTuple):
    slips_s: float
    table_cpu_s: float
    gateway_cpu_s: float
    bare_slips_s: float
    durable_s: float
    told_s: float
    bare_settled_s: float


class BareJournal:
    """Keeps up with a table's journal, by SQLite alone."""

    def __init__(self, folder: Folder) -> None:
        self._source = schema.connect(folder.journal)
        self._copy = sqlite3.connect(folder.path / "bare.db", isolation_level=None)
        schema.create(self._copy)
        self._copy.execute("PRAGMA synchronous = FULL")
        self._position = 0

    def catch_up(self) -> float:
        """Returns the seconds that writing the new rows took."""
        new = f"SELECT {schema.COLUMNS} FROM entries WHERE position > ? ORDER BY position"
        rows = self._source.execute(new, (self._position,)).fetchall()
        self._position += len(rows)
        began = time.monotonic()
        self._copy.execute("BEGIN")
        self._copy.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._copy.execute("COMMIT")
        return time.monotonic() - began

    def close(self) -> None:
        self._source.close()
        self._copy.close()


async def play(stage: Stage, crowd: Crowd, bare: BareJournal) -> Round:
    table, gateway = stage.table, stage.gateway
    coup = await stage.open()
    await quiet(table, *table.children())
    bare.catch_up()
    before = cpu_s(table), cpu_s(gateway)
    crowd.bet(coup)
    slips = await finish(crowd)
    spent = cpu_s(table) - before[0], cpu_s(gateway) - before[1]
    await quiet(table, *table.children())
    bare_slips_s = bare.catch_up()
    await stage.deal()
    bare.catch_up()
    await quiet(table, *table.children())
    crowd.expect(of_type("settled"))
    began = await stage.confirm()
    durable_s = time.monotonic() - began
    told_s = (await finish(crowd)).ended - began
    await quiet(table, *table.children())
    return Round(slips.seconds, *spent, bare_slips_s, durable_s, told_s, bare.catch_up())


async def _measure(players: int, rounds: int) -> Round:
    async with running_table() as stage:
        with Crowd() as crowd, contextlib.closing(BareJournal(stage.folder)) as bare:
            await stage.seat(crowd, players)
            played = [await play(stage, crowd, bare) for _ in range(rounds)]
    return Round(*map(median, zip(*played, strict=True)))


def main(quick: bool = False) -> None:
    players, rounds = (1_000, 3) if quick else (10_000, 5)
    usual = asyncio.run(_measure(players, rounds))
    print(f"{players:,} players, three bets each, median of {rounds} coups")
    print(
        f"  all slips durable and acknowledged {usual.slips_s * 1e3:7.0f} ms   "
        f"bare SQLite {usual.bare_slips_s * 1e3:.1f} ms   "
        f"CPU: table {usual.table_cpu_s * 1e3:.0f} ms, gateway {usual.gateway_cpu_s * 1e3:.0f} ms"
    )
    print(
        f"  confirm to settlement durable      {usual.durable_s * 1e3:7.0f} ms   "
        f"bare SQLite {usual.bare_settled_s * 1e3:.1f} ms"
    )
    print(f"  confirm to the last `settled` read {usual.told_s * 1e3:7.0f} ms")
    if not quick:
        print(f"Slips within {SLIPS_TARGET_S:.0f} s: {verdict(usual.slips_s <= SLIPS_TARGET_S)}")
        for what, seconds in ("Settled", usual.durable_s), ("Every player told", usual.told_s):
            met = verdict(seconds <= SETTLED_TARGET_S)
            print(f"{what} within {SETTLED_TARGET_S * 1e3:.0f} ms: {met}")
