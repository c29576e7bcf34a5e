"""A following spare takes over in mid-coup, from a table with a year of play.

The table is a copy of `long_history`'s, of 800,000 coups, or 8,000 with `--quick`, or as many as
CROUPIER_BENCH_COUPS says. It fills its stream in one `nats-server` on loopback, and is backed up.
The spare is restored from that, and follows. Then a coup is opened and the table is killed.

The time runs from starting the spare's `serve` until it is listening, and on until a croupier has
signed in and had `checked` accepted, which is a commit in the replica. One baseline is the table's
own restart after a kill, timed in the same way. The other is all of that with one coup of history.
"""

import asyncio
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.long_history import CROUPIERS, PIN, SUPERVISOR, built
from benchmarks.nats_server import nats_server, waits_for_replica
from benchmarks.stage import do, serving, verdict
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link.staff import signed_in
from croupier.link.target import find_table
from croupier.table import commands as cmd

TARGET_S: Final = 5

_CROUPIER: Final = (sys.executable, "-m", "croupier")


class _Start(NamedTuple):
    listening_s: float
    dealing_s: float

    def __str__(self) -> str:
        return f"listening in {self.listening_s:5.2f} s, and dealing in {self.dealing_s:5.2f} s"


@contextlib.contextmanager
def _timed(what: str) -> Iterator[None]:
    began = time.monotonic()
    yield
    print(f"  ({what}: {time.monotonic() - began:.1f} s)", flush=True)


def _run(*arguments: str | Path) -> None:
    with _timed(str(arguments[0])):
        done = subprocess.run([*_CROUPIER, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise CroupierError(f"croupier {arguments[0]} failed: {done.stderr}")


@contextlib.contextmanager
def _following(spare: Folder) -> Iterator[None]:
    """Begins once the spare and its archive are level."""
    log = spare.path / "follow.log"
    command = [*_CROUPIER, "follow", str(spare.path)]
    with log.open("wb") as file, subprocess.Popen(command, stderr=file) as follower:
        try:
            with _timed("follow, until level"):
                while "a takeover would lose nothing" not in log.read_text():
                    if follower.poll() is not None:
                        raise CroupierError(f"The spare did not follow: {log.read_text()}")
                    time.sleep(0.1)
            yield
        finally:
            follower.kill()


async def _fill_the_stream(folder: Folder) -> None:
    async with signed_in(find_table(str(folder.path)), SUPERVISOR.name, PIN) as supervisor:
        await supervisor.until(waits_for_replica)
        await do(supervisor, cmd.Manual(on=True))


async def _next_coup(folder: Folder) -> int:
    """Leaves it waiting for its first card."""
    target = find_table(str(folder.path))
    async with (
        signed_in(target, SUPERVISOR.name, PIN) as supervisor,
        signed_in(target, CROUPIERS[0].name, PIN) as croupier,
    ):
        if croupier.state.phase != "idle":
            await do(supervisor, cmd.Void(reason="The benchmark goes on to its next coup"))
            await croupier.until(lambda view: view.phase == "idle")
        for command in cmd.NewShoe(), cmd.Open(), cmd.Close():
            await do(croupier, command)
        return croupier.state.coup


async def _go_on(folder: Folder, coup: int) -> None:
    async with signed_in(find_table(str(folder.path)), CROUPIERS[0].name, PIN) as croupier:
        await croupier.until(waits_for_replica)
        await do(croupier, cmd.Checked())
        if (croupier.state.coup, croupier.state.phase) != (coup, "dealing"):
            raise CroupierError(f"Coup {coup} did not go on.")


@contextlib.contextmanager
def _started(folder: Folder, coup: int) -> Iterator[_Start]:
    began = time.monotonic()
    with serving(folder, stopped_by=signal.SIGKILL):
        listening_s = time.monotonic() - began
        asyncio.run(_go_on(folder, coup))
        yield _Start(listening_s, time.monotonic() - began)


def _measure(coups: int) -> _Start:
    history = built(coups)
    print(f"{coups:,} coups", flush=True)
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        table, spare = Folder(shutil.copytree(history.path, home / "table")), Folder(home / "spare")
        stack.enter_context(nats_server()).make_replica_of(table)
        with serving(table, stopped_by=signal.SIGKILL):
            with _timed("filling the stream"):
                asyncio.run(_fill_the_stream(table))
            _run("backup", table.path, home / "backup")
            _run("restore", home / "backup", spare.path)
            stack.enter_context(_following(spare))
            coup = asyncio.run(_next_coup(table))
        with _started(table, coup) as restart:
            coup = asyncio.run(_next_coup(table))
        shutil.rmtree(table.path)
        with _started(spare, coup) as takeover:
            print(f"  baseline: a restart   {restart}\n  the spare takes over  {takeover}")
    return takeover


def main(quick: bool = False) -> None:
    coups = int(os.environ.get("CROUPIER_BENCH_COUPS", 8_000 if quick else 800_000))
    _measure(1)
    met = verdict(_measure(coups).dealing_s <= TARGET_S)
    print(f"Dealing within {TARGET_S} s, with {coups:,} coups: {met}")
