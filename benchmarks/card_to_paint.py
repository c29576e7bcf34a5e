"""From a card's last byte on the pty to the end of the console's paint.

A real `croupier serve` reads the pty, and the real console runs in a third process, off screen if
there is no display. The floor is taken after each card, in the console's process: one read of a
pty, one durable commit of one row, and one repaint of the whole of the same window. The console
itself repaints only what changed, which is how it can come in under the floor.

Then a crowd connects. First it plays as at a real table: all bet, betting closes, and each card is
drawn while the one before may still be going out to them. Then it floods the table, so that every
card is drawn while a slip from each of them is on its way. After the close those slips are refused
as late, so each coup also has one stray, drawn while slips are being accepted. The floor is
taken again under that flood, at other moments of it.

A tail means little on a machine that itself stands still, so that is measured too.
"""

import asyncio
import json
import multiprocessing
import os
import random
import time
import uuid
from statistics import median
from typing import Final

import psutil

from benchmarks.crowd import THREE_BETS, Crowd, client_frame
from benchmarks.stage import Stage, finish, report, running_table, verdict
from benchmarks.timed_console import Floor, TimedConsole, timed_console
from croupier.game.cards import DECK, DECKS
from croupier.table import commands as cmd

FLOOR_TIMES: Final = 3
CROWDED_P99_S: Final = 0.016
FLOODED_FLOOR_TIMES: Final = 1.5
"""Under a flood, so many times the floor's p99 is the target if that is more."""
BETWEEN_CARDS_S: Final = 0.05


class RestlessCrowd(Crowd):
    """It runs at the lowest priority, since real players would not be on the table's machine."""

    _betting = False

    def __init__(self) -> None:
        super().__init__()
        psutil.Process(self._process.pid).nice(19)

    async def keep_betting(self, coup: int) -> None:
        """Have everyone send a slip, unless their last are still on their way."""
        if self._betting and not self.done:
            return
        await self.rest()
        slip = {"type": "bet", "id": uuid.uuid4().hex, "coup": coup, "bets": THREE_BETS}
        answer = f'"{slip["id"]}"'.encode()
        await asyncio.to_thread(
            self._order, "expect", answer, client_frame(json.dumps(slip).encode())
        )
        self._betting = True

    async def rest(self) -> None:
        if self._betting:
            await finish(self)
            self._betting = False


class Dealer:
    def __init__(self, stage: Stage, console: TimedConsole) -> None:
        self._stage, self._console = stage, console
        self._random = random.Random(1)
        self._shoe: list[str] = []

    @property
    def dealt(self) -> bool:
        return self._stage.croupier.state.phase == "dealt"

    async def open(self) -> int:
        self._shoe = self._random.sample(DECK * DECKS, 50)
        return await self._stage.open()

    async def command(self, command: cmd.Command) -> None:
        reply = await self._stage.croupier.command(command)
        assert reply.ok, reply.message

    async def draw(self) -> float:
        """Returns the seconds from the card's bytes to the end of its paint."""
        croupier = self._stage.croupier
        step = croupier.state.step
        await self._console.painted(step)
        began = time.monotonic()
        os.write(self._stage.pty, f"{self._shoe.pop()}\r".encode())
        painted = await self._console.painted(step + 1)
        await croupier.until(lambda view: view.step > step)
        return painted - began


async def _alone(dealer: Dealer, console: TimedConsole, coups: int) -> None:
    cards: list[float] = []
    floors: list[Floor] = []
    for _ in range(coups):
        await dealer.open()
        await dealer.command(cmd.Close())
        while not dealer.dealt:
            await asyncio.sleep(BETWEEN_CARDS_S)
            cards.append(await dealer.draw())
            await asyncio.sleep(BETWEEN_CARDS_S)
            floors.append(await console.floor())
        await dealer.command(cmd.Confirm())
    whole = [sum(floor) for floor in floors]
    parts = (
        f"{name} {median(times) * 1e3:.2f}"
        for name, *times in zip(Floor._fields, *floors, strict=True)
    )
    ratio = median(cards) / median(whole)
    print(f"No players; the console at {console.screen}")
    report("card to paint", cards)
    report("floor", whole)
    print(f"  the floor's parts, median ms: {', '.join(parts)}")
    print(f"Median {ratio:.2f}× the floor; within {FLOOR_TIMES}×: {verdict(ratio <= FLOOR_TIMES)}")


async def crowded_coup(dealer: Dealer, crowd: RestlessCrowd, pauses: random.Random) -> list[float]:
    """All bet, and then each card is timed."""
    cards = []
    await crowd.keep_betting(await dealer.open())
    await crowd.rest()
    await dealer.command(cmd.Close())
    while not dealer.dealt:
        await asyncio.sleep(pauses.uniform(1, 6) * BETWEEN_CARDS_S)
        cards.append(await dealer.draw())
    await dealer.command(cmd.Confirm())
    return cards


async def _in_turn(dealer: Dealer, crowd: RestlessCrowd, coups: int) -> float:
    """Returns the 99th percentile."""
    cards: list[float] = []
    pauses = random.Random(2)
    for _ in range(coups):
        cards += await crowded_coup(dealer, crowd, pauses)
    print(f"{crowd.size:,} players, who all bet on every coup")
    return report("card to paint", cards)


async def _flooded(dealer: Dealer, console: TimedConsole, crowd: RestlessCrowd, coups: int) -> None:
    floors: list[float] = []
    cards: list[float] = []
    strays: list[float] = []
    # Each card meets the burst of slips at another point.
    pauses = random.Random(2)
    for _ in range(coups):
        coup = await dealer.open()
        await crowd.keep_betting(coup)
        await crowd.rest()
        await crowd.keep_betting(coup)
        await asyncio.sleep(pauses.uniform(0.2, 1) * crowd.size / 20_000)
        strays.append(await dealer.draw())
        await dealer.command(cmd.Burn())
        await dealer.command(cmd.Close())
        while not dealer.dealt:
            await crowd.keep_betting(coup)
            await asyncio.sleep(pauses.uniform(0.2, 1) * crowd.size / 40_000)
            cards.append(await dealer.draw())
            await crowd.keep_betting(coup)
            await asyncio.sleep(pauses.uniform(0.2, 1) * crowd.size / 40_000)
            floors.append(sum(await console.floor()))
        await crowd.rest()
        await dealer.command(cmd.Confirm())
    print(f"{crowd.size:,} players, who all send slips without a pause")
    report("cards of a coup", cards)
    report("strays in betting", strays)
    slow = report("all", cards + strays)
    target = max(CROWDED_P99_S, FLOODED_FLOOR_TIMES * report("floor", floors))
    print(f"p99 within {target * 1e3:.1f} ms: {verdict(slow <= target)}")


def _stalls(seconds: float) -> list[float]:
    """The gaps, longer than the target, in a loop that does nothing but read the clock."""
    gaps, last = [], time.monotonic()
    end = last + seconds
    while last < end:
        if (now := time.monotonic()) - last > CROWDED_P99_S:
            gaps.append(now - last)
        last = now
    return gaps


def report_stalls(seconds: float) -> None:
    cores = os.cpu_count() or 1
    with multiprocessing.get_context("spawn").Pool(cores) as pool:
        gaps = [gap for some in pool.map(_stalls, [seconds] * cores, 1) for gap in some]
    print(
        f"With an empty loop on each core, the machine stood still for "
        f"{sum(gaps) / cores / seconds:.1%} of the time, up to {max(gaps, default=0) * 1e3:.0f} ms"
    )


async def _measure(quick: bool) -> None:
    players, coups = (1_000, 4) if quick else (10_000, 30)
    async with running_table() as stage, timed_console(stage.folder.path) as console:
        dealer = Dealer(stage, console)
        await _alone(dealer, console, coups)
        with RestlessCrowd() as crowd:
            await stage.seat(crowd, players)
            met = verdict(await _in_turn(dealer, crowd, coups) <= CROWDED_P99_S)
            print(f"p99 within {CROWDED_P99_S * 1e3:.0f} ms: {met}")
            await _flooded(dealer, console, crowd, coups)


def main(quick: bool = False) -> None:
    asyncio.run(_measure(quick))
    report_stalls(2 if quick else 20)
