"""From a card's last byte to the console's paint, with 10,000 bettors and a replica.

The method is that of `card_to_paint`, for a crowd that bets on every coup. The baseline is a table
with no replica. Both run throughout, each with its own crowd and console, and they take turns by
the coup. The replica is one `nats-server` on loopback.
"""

import asyncio
import contextlib
import random

from benchmarks.card_to_paint import CROWDED_P99_S, Dealer, RestlessCrowd, crowded_coup
from benchmarks.nats_server import replicated_table
from benchmarks.stage import report, running_table, verdict
from benchmarks.timed_console import timed_console


async def _measure(players: int, coups: int) -> tuple[list[float], list[float]]:
    cards: tuple[list[float], list[float]] = [], []
    async with contextlib.AsyncExitStack() as stack:
        tables = []
        for table in (running_table, replicated_table):
            stage = await stack.enter_async_context(table())
            console = await stack.enter_async_context(timed_console(stage.folder.path))
            crowd = stack.enter_context(RestlessCrowd())
            await stage.seat(crowd, players)
            tables.append((Dealer(stage, console), crowd, random.Random(2)))
        for _ in range(coups):
            for times, its in zip(cards, tables, strict=True):
                times.extend(await crowded_coup(*its))
    return cards


def main(quick: bool = False) -> None:
    players, coups = (1_000, 3) if quick else (10_000, 30)
    plain, replicated = asyncio.run(_measure(players, coups))
    print(f"{players:,} players, who all bet on every coup")
    report("no replica", plain)
    met = verdict(report("with a replica", replicated) <= CROWDED_P99_S)
    print(f"p99 within {CROWDED_P99_S * 1e3:.0f} ms: {met}")
