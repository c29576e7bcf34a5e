"""How long a card waits while a coup of 10,000 bettors is previewed and then corrected.

A real `croupier serve` has all of them connected. They have bet on several coups, so each has a
run of results for the doubling rule to follow back. The last coup is corrected, and then the first,
once its players have sat out long enough to leave the table's memory. Cards are drawn 2 ms apart
from the command until every player has been told. Each is timed from its last byte on the pty to
the croupier's link having it. The baseline is the same cards with no correction under way.
"""

import asyncio
import itertools
import os
import time
from collections.abc import Awaitable
from typing import Final

from benchmarks.crowd import Crowd, of_type
from benchmarks.stage import Stage, do, finish, quiet, report, running_table, verdict
from croupier.game.cards import DECK
from croupier.table import commands as cmd

TARGET_S: Final = 0.05
BLACK_WINS: Final = ("JH", "JC", "8S", "5D", "KD", "QS", "9H", "7C")
_CARDS_A_SHOE: Final = 40


async def _cards_during(stage: Stage, work: Awaitable[object]) -> list[float]:
    croupier, waits, task = stage.croupier, list[float](), asyncio.ensure_future(work)
    for card in itertools.cycle(DECK):
        step, began = croupier.state.step, time.monotonic()
        os.write(stage.pty, f"{card}\r".encode())
        await croupier.until(lambda view: view.step > step)  # noqa: B023
        waits.append(time.monotonic() - began)
        if task.done() or len(waits) % _CARDS_A_SHOE == 0:
            began = time.monotonic()
            await stage.supervisor.until(lambda view: view.step == croupier.state.step)
            await do(stage.supervisor, cmd.NewShoe())
            await croupier.until(lambda view: not view.strays)
            waits.append(time.monotonic() - began)  # A card would have waited as long.
            if task.done():
                break
        await asyncio.sleep(0.002)
    await task
    return waits


async def _correct(stage: Stage, crowd: Crowd, coup: int) -> None:
    began = time.monotonic()
    for preview in (True, False):
        if not preview:
            await asyncio.to_thread(crowd.expect, of_type("settled"))
        correct = cmd.Correct(coup=coup, cards=BLACK_WINS, reason="Swapped", preview=preview)
        await do(stage.supervisor, correct)
    print(f"Coup {coup}: previewed and corrected in {time.monotonic() - began:.2f} s")
    await finish(crowd)


async def _measure(players: int, coups: int) -> float:
    async with running_table() as stage:
        with Crowd() as crowd:
            await stage.seat(crowd, players)
            for _ in range(coups):
                crowd.bet(await stage.open())
                await finish(crowd)
                await stage.deal()
                await stage.confirm()
            await quiet(stage.table, *stage.table.children())
            report("no correction", await _cards_during(stage, asyncio.sleep(2)))
            waits = []
            for coup in (coups, 1):
                await quiet(stage.table, *stage.table.children())
                waits += (its := await _cards_during(stage, _correct(stage, crowd, coup)))
                report("meanwhile", its)
                await stage.open()
                await do(stage.croupier, cmd.Cancel())
    return max(waits)


def main(quick: bool = False) -> None:
    longest = asyncio.run(_measure(1_000 if quick else 10_000, coups=5))
    print(f"The longest wait within {TARGET_S * 1e3:.0f} ms: {verdict(longest <= TARGET_S)}")
