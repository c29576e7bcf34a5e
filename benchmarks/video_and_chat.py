"""Card to paint, as in `card_to_paint`, while the table is filmed and flooded with chat.

Each turn has a new table, its console, and a crowd of signed-in players. The kinds of turn
alternate, so that the machine's changes of speed fall on each alike.

With chat, every player sends a line of 200 characters at the same moment, twice a second. The
gateway refuses most, and the rest are kept and shown on the console. With video, the simulated
camera sends 640×360 at 25 frames a second to a real MediaMTX, which records it, and the table
requires the picture. The camera and the crowd run at the lowest priority, since real ones would
not be on the table's machine. MediaMTX does not.
"""

import asyncio
import contextlib
import json
import random
import tempfile
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Final

import msgspec
import psutil

from benchmarks.card_to_paint import (
    BETWEEN_CARDS_S,
    CROWDED_P99_S,
    Dealer,
    RestlessCrowd,
    report_stalls,
)
from benchmarks.crowd import client_frame, of_type
from benchmarks.stage import Stage, finish, report, running_table, verdict
from benchmarks.timed_console import timed_console
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.table import commands as cmd
from croupier.wire import queries
from tests.harness.video import MISSING, Camera, MediaServer

LINE_EVERY_S: Final = 0.5
TURNS: Final = {"neither": (False, False), "chat": (False, True), "video and chat": (True, True)}


class ChattingCrowd(RestlessCrowd):
    sent = 0

    async def flood(self, until: asyncio.Event) -> None:
        while not until.is_set():
            began, name = time.monotonic(), uuid.uuid4().hex
            text = f"{name[:8]} Bonsoir, et bonne chance à toute la table ! " * 4
            line = json.dumps({"type": "chat", "id": name, "text": text[:200]}).encode()
            await asyncio.to_thread(self._order, "expect", of_type("answer"), client_frame(line))
            await finish(self)
            self.sent += self.size
            await asyncio.sleep(began + LINE_EVERY_S - time.monotonic())


def require_picture(server: MediaServer, folder: Folder) -> None:
    settings = server.settings | {"required": True}
    with folder.settings.open("a") as file:
        file.writelines(f"video.{key} = {json.dumps(value)}\n" for key, value in settings.items())


@contextlib.contextmanager
def _filming(server: MediaServer, stage: Stage) -> Iterator[None]:
    with Camera(server, SimpleNamespace(dir=stage.folder.path), width=640, fps=25) as camera:
        simulator = psutil.Process(camera.process.pid)
        for process in (simulator, *simulator.children()):
            for thread in process.threads():  # On Linux each has a priority of its own.
                psutil.Process(thread.id).nice(19)
        yield
        if not server.stretches():
            raise CroupierError("MediaMTX recorded nothing.")


@contextlib.asynccontextmanager
async def _table(*, has_video: bool) -> AsyncIterator[Stage]:
    if not has_video:
        async with running_table() as stage:
            yield stage
        return
    with tempfile.TemporaryDirectory() as parent, MediaServer(Path(parent)) as server:
        async with running_table(partial(require_picture, server)) as stage:
            with _filming(server, stage):
                yield stage


async def _lines_kept(stage: Stage) -> int:
    count, cursor = 0, None
    while True:
        reply = await stage.supervisor.link.query(queries.Chat(cursor=cursor, limit=200))
        page = msgspec.json.decode(reply.data, type=queries.replies.ChatPage)
        count += len(page.lines)
        if (cursor := page.next) is None:
            return count


async def _deal(dealer: Dealer, coups: int, pauses: random.Random) -> list[float]:
    cards = []
    for _ in range(coups):
        await dealer.open()
        await dealer.command(cmd.Close())
        while not dealer.dealt:
            await asyncio.sleep(pauses.uniform(1, 4) * BETWEEN_CARDS_S)
            cards.append(await dealer.draw())
        await dealer.command(cmd.Confirm())
    return cards


async def _measure(quick: bool) -> None:
    players, rounds, coups = (200, 1, 3) if quick else (1_000, 3, 12)
    cards: dict[str, list[float]] = {name: [] for name in TURNS}
    pauses, sent, kept = random.Random(2), 0, 0
    for name, (has_video, has_chat) in [*TURNS.items()] * rounds:
        async with (
            _table(has_video=has_video) as stage,
            timed_console(stage.folder.path) as console,
        ):
            with ChattingCrowd() as crowd:
                await stage.seat(crowd, players)
                await stage.croupier.until(lambda view: not view.holds)
                dealt = asyncio.Event()
                async with asyncio.TaskGroup() as tasks:
                    if has_chat:
                        tasks.create_task(crowd.flood(dealt))
                    cards[name] += await _deal(Dealer(stage, console), coups, pauses)
                    dealt.set()
                sent, kept = sent + crowd.sent, kept + await _lines_kept(stage)
    if not kept:
        raise CroupierError("No line of chat reached the table.")
    print(f"{players:,} players; of their {sent:,} lines, {kept:,} were kept")
    *_, slow = (report(name, times) for name, times in cards.items())
    print(f"p99 within {CROWDED_P99_S * 1e3:.0f} ms: {verdict(slow <= CROWDED_P99_S)}")


def main(quick: bool = False) -> None:
    if MISSING:
        print(f"Left out: it needs {' and '.join(MISSING)}.")
        return
    asyncio.run(_measure(quick))
    report_stalls(2 if quick else 20)
