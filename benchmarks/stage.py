"""A real table for a crowd to play at: `croupier serve` in a temporary folder, with a pty."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
import tty
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
import psutil

from benchmarks.crowd import Crowd, Timing
from croupier.admin.new_table import make_table
from croupier.auth.roster import Roster
from croupier.auth.tokens import sign_token
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link.staff import Staff, signed_in
from croupier.link.target import find_table
from croupier.table import commands as cmd
from croupier.wire.address import Address

PIN: Final = "314159"
COUP: Final = "KD QS 9H 7C JH JC 8S 5D"
SETTINGS: Final = """
table.continuous = true
shoe = {{port = "{port}", repeat_ms = 0}}
gateway.listen = "127.0.0.1:0"
staff.listen = "127.0.0.1:0"
operator.listen = "127.0.0.1:0"
"""


@dataclass
class Stage:
    folder: Folder
    table: psutil.Process
    pty: int
    croupier: Staff
    supervisor: Staff

    @property
    def address(self) -> Address:
        address = self.folder.address_of("gateway")
        assert address is not None
        return address

    @property
    def gateway(self) -> psutil.Process:
        return next(p for p in self.table.children() if p.cmdline()[-1] == "croupier.gateway")

    async def seat(self, crowd: Crowd, players: int) -> Timing:
        """Fund some more players, and connect them."""
        names = [f"player-{crowd.size + number}" for number in range(players)]
        for start in range(0, players, 500):
            some = names[start : start + 500]
            await asyncio.gather(*(do(self.supervisor, cmd.Transfer(n, n, 10**9)) for n in some))
        crowd.join(self.address, await self.tokens(names))
        return await finish(crowd)

    async def tokens(self, names: list[str]) -> list[str]:
        key = self.folder.token_key.read_bytes()
        return await asyncio.to_thread(lambda: [sign_token(key, n, "table-1", 3600) for n in names])

    async def open(self) -> int:
        await do(self.croupier, cmd.Open())
        return self.croupier.state.coup

    async def deal(self) -> None:
        await do(self.croupier, cmd.Close())
        os.write(self.pty, "".join(f"{card}\r" for card in COUP.split()).encode())
        await self.croupier.until(lambda view: view.phase == "dealt")

    async def confirm(self) -> float:
        """Returns when the command was given."""
        began = time.monotonic()
        await do(self.croupier, cmd.Confirm())
        return began


async def finish(crowd: Crowd) -> Timing:
    """Wait for a crowd, while the staff links stay alive."""
    return await asyncio.to_thread(crowd.wait)


async def quiet(*processes: psutil.Process) -> None:
    """Wait until some processes have finished with what went before."""
    for _ in range(100):
        before = cpu_s(*processes)
        await asyncio.sleep(0.15)
        if cpu_s(*processes) - before < 0.015:
            return


def cpu_s(*processes: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def report(what: str, seconds: list[float]) -> float:
    """Returns the 99th percentile."""
    usual, most, slow, worst = np.percentile(seconds, (50, 90, 99, 100)) * 1e3
    print(
        f"  {what:18} median {usual:6.2f} ms   p90 {most:6.2f} ms   p99 {slow:6.2f} ms   "
        f"worst {worst:6.2f} ms   ({len(seconds)} times)",
        flush=True,
    )
    return float(slow) / 1e3


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


@contextlib.asynccontextmanager
async def running_table(prepare: Callable[[Folder], None] = lambda _: None) -> AsyncIterator[Stage]:
    with tempfile.TemporaryDirectory() as parent, _pty() as (pty, port):
        folder = make_table(Path(parent))
        folder.settings.write_text(SETTINGS.format(port=port))
        Roster(folder.staff).add("croupier", "croupier", PIN)
        Roster(folder.staff).add("supervisor", "supervisor", PIN)
        prepare(folder)
        with serving(folder) as table:
            target = find_table(parent)
            async with (
                signed_in(target, "croupier", PIN) as croupier,
                signed_in(target, "supervisor", PIN) as supervisor,
            ):
                await croupier.until(lambda view: view.shoe_online and not view.stopped)
                await do(croupier, cmd.NewShoe())
                yield Stage(folder, table, pty, croupier, supervisor)


@contextlib.contextmanager
def _pty() -> Iterator[tuple[int, str]]:
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    try:
        yield ours, os.ttyname(theirs)
    finally:
        os.close(ours)
        os.close(theirs)


@contextlib.contextmanager
def serving(folder: Folder, stopped_by: int = signal.SIGTERM) -> Iterator[psutil.Process]:
    folder.addresses.unlink(missing_ok=True)
    log = folder.path / "serve.log"
    command = [sys.executable, "-m", "croupier", "serve", str(folder.path)]
    with log.open("wb") as stderr, subprocess.Popen(command, stdout=stderr, stderr=stderr) as serve:
        table = psutil.Process(serve.pid)
        try:
            while not folder.addresses.exists():
                if serve.poll() is not None:
                    raise CroupierError(f"The table did not start: {log.read_text()}")
                time.sleep(0.005)
            yield table
        finally:
            children = table.children() if serve.poll() is None else []
            serve.send_signal(stopped_by)
    psutil.wait_procs(children, timeout=5)


async def do(staff: Staff, command: cmd.Command) -> None:
    if not (reply := await staff.command(command)).ok:
        raise CroupierError(f"The table refused {command.name}: {reply.message}")
