"""The gateway's memory for each connection, and whether it stays flat from coup to coup.

Memory is the resident size of a real table's gateway process. The baseline is the same process
before anyone connects. It is read with 1,000 and then 10,000 signed-in players, each time after a
coup on which they have all bet. Then the same 10,000 drop and connect again at once, while the
table is asked for its status every 10 ms to see whether it stalls.

Flatness is read at a second table, over 10,000 coups on which 20 players all bet, with one more
connecting and leaving at every tenth. Each of them waits its turn under the limit on messages.
"""

import asyncio
import json
import time
from typing import Final

import aiohttp
import psutil

from benchmarks.crowd import Crowd
from benchmarks.stage import Stage, finish, quiet, running_table, verdict
from croupier.gateway.bounds import Bounds
from croupier.table.commands import Status

TARGET_KIB: Final = 20
FLAT_KIB: Final = 512
"""The allocator takes memory in steps, so growth below this cannot be told from none."""
REGULARS: Final = 20


def _resident_kib(process: psutil.Process) -> float:
    return float(process.memory_info().rss / 1024)


async def _play(stage: Stage, crowd: Crowd) -> None:
    crowd.bet(await stage.open())
    await finish(crowd)
    await stage.deal()
    await stage.confirm()


async def _by_connection(size: int) -> tuple[float, float]:
    costs = []
    async with running_table() as stage:
        empty = _resident_kib(gateway := stage.gateway)
        print(f"Nobody connected: {empty / 1024:.1f} MiB")
        with Crowd() as crowd:
            for players in (size // 10, size):
                await stage.seat(crowd, players - crowd.size)
                await _play(stage, crowd)
                await quiet(gateway)
                costs.append((_resident_kib(gateway) - empty) / players)
                total = _resident_kib(gateway) / 1024
                print(f"{players:6,} players: {total:6.1f} MiB, {costs[-1]:.1f} KiB a connection")
        await _reconnect(stage, size)
    return costs[0], costs[1]


async def _reconnect(stage: Stage, size: int) -> None:
    tokens = await stage.tokens([f"player-{number}" for number in range(size)])
    waits = []
    with Crowd() as crowd:
        crowd.join(stage.address, tokens)
        while not crowd.done:
            began = time.monotonic()
            await stage.supervisor.command(Status())
            waits.append(time.monotonic() - began)
            await asyncio.sleep(0.01)
        seconds = crowd.wait().seconds
        print(
            f"All reconnect in {seconds:.1f} s, leaving {_resident_kib(stage.gateway) / 1024:.1f} "
            f"MiB. Meanwhile the table answers within {max(waits, default=0) * 1e3:.1f} ms"
        )


async def _by_coup(coups: int) -> float:
    """Returns the growth in KiB after the first tenth, by when the backlog of events is full."""
    readings = []
    async with running_table() as stage, aiohttp.ClientSession() as session:
        gateway, began = stage.gateway, time.monotonic()
        hello = json.dumps({"type": "hello", "token": (await stage.tokens(["visitor"]))[0]})
        with Crowd() as crowd:
            await stage.seat(crowd, REGULARS)
            for coup in range(1, coups + 1):
                await asyncio.sleep(began + coup / Bounds.messages_per_s * 1.05 - time.monotonic())
                await _play(stage, crowd)
                if coup % 10 == 0:
                    async with session.ws_connect(f"ws://{stage.address}/feed") as visitor:
                        await visitor.send_str(hello)
                        await visitor.receive()
                if coup % (coups // 10) == 0:
                    readings.append(_resident_kib(gateway))
    print(f"MiB at each {coups // 10:,} coups:", *(f"{kib / 1024:.1f}" for kib in readings))
    return max(readings) - readings[0]


def main(quick: bool = False) -> None:
    few, many = asyncio.run(_by_connection(2_000 if quick else 10_000))
    growth = asyncio.run(_by_coup(500 if quick else 10_000))
    if not quick:
        print(f"Under {TARGET_KIB} KiB a connection: {verdict(many < TARGET_KIB)}")
        print(f"Memory grows no more than in proportion: {verdict(many <= few)}")
        print(f"Flat, having grown by {growth:.0f} KiB: {verdict(growth < FLAT_KIB)}")
