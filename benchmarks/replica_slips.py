"""10,000 slips at a table that waits for its replica, against the same at a table with none.

Each round is that of `slips`. Both tables run throughout, each with its own crowd, and they take
turns, so that both meet the same host. The replica is one `nats-server` on loopback.
"""

import asyncio
import contextlib
from statistics import median
from typing import Final

from benchmarks.crowd import Crowd
from benchmarks.nats_server import replicated_table
from benchmarks.slips import BareJournal, Round, play
from benchmarks.stage import running_table, verdict

TARGET_TIMES: Final = 1.5


async def _measure(players: int, rounds: int) -> list[Round]:
    async with contextlib.AsyncExitStack() as stack:
        tables = []
        for table in (running_table, replicated_table):
            stage, crowd = await stack.enter_async_context(table()), stack.enter_context(Crowd())
            await stage.seat(crowd, players)
            bare = stack.enter_context(contextlib.closing(BareJournal(stage.folder)))
            tables.append((stage, crowd, bare))
        played = [[await play(*table) for table in tables] for _ in range(rounds)]
    return [Round(*map(median, zip(*its, strict=True))) for its in zip(*played, strict=True)]


def main(quick: bool = False) -> None:
    players, rounds = (1_000, 3) if quick else (10_000, 7)
    plain, replicated = asyncio.run(_measure(players, rounds))
    print(f"{players:,} players, three bets each, median of {rounds} coups")
    for name, usual in ("no replica", plain), ("with a replica", replicated):
        print(
            f"  {name:16} all slips acknowledged {usual.slips_s * 1e3:6.0f} ms   "
            f"table's CPU {usual.table_cpu_s * 1e3:5.0f} ms   "
            f"confirm to settlement durable {usual.durable_s * 1e3:5.0f} ms"
        )
    ratio = replicated.slips_s / plain.slips_s
    met = verdict(ratio <= TARGET_TIMES)
    print(f"Slips take {ratio:.2f}× as long; within {TARGET_TIMES}×: {met}")
