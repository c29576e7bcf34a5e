"""A card made durable on the table's disk and in its replica, against the least that could take.

The table's own core, journal and replica's writer run in this process, as `serve` joins them, with
one `nats-server` on loopback. The time is that of a card's whole step: deciding, committing, the
stream's acknowledgement and the high-water mark.

After each card, its very rows are committed to a second journal by SQLite alone, and then published
to a second stream by nats-py alone. The baseline is the sum of those two medians. The same card is
also given to a table with no replica. Each of the four follows a pause, as a card does.
"""

import asyncio
import contextlib
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Final

import msgspec
import nats

from benchmarks.nats_server import Server, nats_server
from benchmarks.slips import BareJournal
from benchmarks.stage import COUP, report, verdict
from croupier.admin.new_table import make_table
from croupier.errors import CroupierError, RefusedError
from croupier.folder import Folder
from croupier.game.cards import parse_card
from croupier.journal.writer import Journal
from croupier.server.core import Core, GivenCommand, Inputs
from croupier.server.replication import replicating
from croupier.server.shuffle import shuffled
from croupier.settings import load_settings
from croupier.table import commands as cmd
from croupier.table import system
from croupier.wire.times import now_ms
from drivers.reading import Reading

TARGET_TIMES: Final = 1.25
PAUSE_S: Final = 0.005

_CROUPIER: Final = cmd.Actor("claire", "croupier")


class _Table:
    def __init__(self, folder: Folder, core: Core) -> None:
        self.folder, self.core = folder, core

    def step(self, inputs: Inputs) -> float:
        began = time.perf_counter()
        effects = self.core.step(inputs, now_ms())
        seconds = time.perf_counter() - began
        if self.core.stopped:
            raise CroupierError(f"The table stopped: {self.core.stopped}")
        for _, reply in effects.replies:
            if isinstance(reply, RefusedError):
                raise reply
        return seconds

    def order(self, *commands: cmd.Command) -> None:
        for command in commands:
            self.step(Inputs(commands=[GivenCommand(0, _CROUPIER, command, self.core.state.step)]))


@contextlib.contextmanager
def _table(replica: Server | None) -> Iterator[_Table]:
    with tempfile.TemporaryDirectory() as parent:
        folder = make_table(Path(parent))
        folder.settings.write_text("table.continuous = true\n")
        if replica:
            replica.make_replica_of(folder)
        settings = load_settings(folder.settings)
        with Journal.open(folder.journal) as journal:
            table = _Table(folder, Core(journal, partial(shuffled, random.Random(1))))
            with replicating(folder, settings, table.core):
                decisions = system.start_up(settings.rules, settings.for_the_record(), "benchmark")
                table.step(Inputs(decisions, [Reading("online")]))
                table.order(cmd.NewShoe())
                yield table


async def _measure(server: Server, coups: int) -> dict[str, list[float]]:
    times = defaultdict(list)
    async with contextlib.AsyncExitStack() as stack:
        jetstream = (await stack.enter_async_context(await nats.connect(server.url))).jetstream()
        await jetstream.add_stream(name="BARE", subjects=["bare"])
        plain, replicated = (stack.enter_context(_table(each)) for each in (None, server))
        bare = stack.enter_context(contextlib.closing(BareJournal(replicated.folder)))
        journal = replicated.core.journal
        for _ in range(coups):
            for table in plain, replicated:
                table.order(cmd.Open(), cmd.Close())
            bare.catch_up()
            for word in COUP.split():
                reading = Reading("card", parse_card(word), f"{word}\r".encode())
                position = journal.position
                for name, table in ("no replica", plain), ("with a replica", replicated):
                    await asyncio.sleep(PAUSE_S)
                    times[name].append(table.step(Inputs(readings=[reading], urgent=True)))
                await asyncio.sleep(PAUSE_S)
                times["bare commit"].append(bare.catch_up())
                payload = msgspec.msgpack.encode([*journal.rows(position)])
                await asyncio.sleep(PAUSE_S)
                began = time.perf_counter()
                await jetstream.publish("bare", payload)
                times["bare publish"].append(time.perf_counter() - began)
            for table in plain, replicated:
                table.order(cmd.Confirm())
    return times


def main(quick: bool = False) -> None:
    with nats_server() as server:
        times = asyncio.run(_measure(server, 20 if quick else 250))
    for name, seconds in times.items():
        report(name, seconds)
    baseline = median(times["bare commit"]) + median(times["bare publish"])
    ratio = median(times["with a replica"]) / baseline
    met = verdict(ratio <= TARGET_TIMES)
    print(f"Median {ratio:.2f}× a bare commit and a bare publish; within {TARGET_TIMES}×: {met}")
