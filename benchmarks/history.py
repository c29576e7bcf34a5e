"""A year of play: how fast the archive answers, and whether anything grows with the history.

The tables are `long_history`'s, of 80,000 and 800,000 coups (800 and 8,000 with `--quick`).

- Queries go to `Archive.reply_to` in this process, with the files in the system's cache. Each
  figure is the slowest of 20 after a first. The baseline above them is SQLite alone fetching 50
  coups by number, and the one below is the least that an answer costs with no archive: one pass
  over the journal.
- `export` and `verify` run as commands, and their resident memory is sampled every 20 ms.
- `serve` is killed and started again. It is ready when it has written its addresses, and its
  memory is that of all three processes once the archive has answered a supervisor.

The baseline for the commands is a table that has dealt one coup.
"""

import asyncio
import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

import msgspec
import psutil

from benchmarks.long_history import COUP_MS, PIN, STARTS_MS, SUPERVISOR, built
from benchmarks.stage import serving, verdict
from croupier.archive.archive import Archive
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link.staff import signed_in
from croupier.link.target import find_table
from croupier.settings import load_settings
from croupier.wire import link as wire
from croupier.wire import queries as q
from croupier.wire.times import timestamp

PLAYERS_MS: Final = 50
SUPERVISORS_MS: Final = 200
READY_S: Final = 2
MOST_GROWTH: Final = 1.15
"""Memory counts as constant if ten times the history takes no more than this many times as much."""

_REPEATS: Final = 20
_MIB: Final = 2**20
_PATIENCE_S: Final = 60


class _Run(NamedTuple):
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mib:.0f} MiB"


def main(quick: bool = False) -> None:
    sizes = (800, 8_000) if quick else (80_000, 800_000)
    tables = {coups: built(coups) for coups in sizes}
    _show_queries(tables)
    tables = {1: built(1), **tables}
    _row("", [f"{coups:,} coups" for coups in tables])
    _show_runs("serve, until ready", [_restart(folder) for folder in tables.values()], READY_S)
    for command in ("export", "export --what ledger --format csv", "verify"):
        _show_runs(command, [_run(command, folder) for folder in tables.values()])


def _row(label: str, cells: Sequence[str], note: str = "") -> None:
    print(f"{label:<42}{''.join(f'{cell:>20}' for cell in cells)}  {note}".rstrip(), flush=True)


def _questions(coups: int) -> dict[str, q.Query]:
    early, later = (timestamp(STARTS_MS + coup * COUP_MS) for coup in (100, 200))
    return {
        "past coups": q.Coups(),
        "past coups, the first page ever": q.Coups(cursor="51"),
        "statistics, last 100": q.Statistics("last_100"),
        "statistics, the day": q.Statistics("day"),
        "statistics, all time": q.Statistics("all"),
        "records": q.Records(),
        "betting list, of every coup": q.BettingList(player="ada"),
        "betting list, its first page ever": q.BettingList(player="ada", cursor="51.9999"),
        "betting list, of one old coup": q.BettingList(player="dan"),
        "betting list, an early hour": q.BettingList(player="ada", since=early, until=later),
        "betting list, by coup": q.BettingList(player="ada", coup=coups // 2),
        "statement, an early hour": q.Statement(player="ada", since=early, until=later),
        "search, the latest": q.Search(),
        "search by coup": q.Search(coup=coups // 2),
        "search by time": q.Search(since=early, until=later),
        "search by shoe": q.Search(shoe=2),
        "search by croupier": q.Search(croupier="colin"),
        "search by player": q.Search(player="cleo"),
        "search by an incident that never was": q.Search(incident="impossible_card"),
        "search by player, croupier and incident": q.Search(
            player="cleo", croupier="colin", incident="corrected"
        ),
        "timeline": q.Timeline(coup=coups // 2),
        "alarms": q.Alarms(),
        "report by day": q.Reports(limit=200),
        "report by shoe, an early hour": q.Reports(by="shoe", since=early, until=later),
        "log of corrections": q.EventLog(topic="correction"),
    }


def _show_queries(tables: dict[int, Folder]) -> None:
    _row("", [f"{coups:,} coups" for coups in tables])
    page = "SELECT * FROM coups ORDER BY coup DESC LIMIT 50"
    _row("baseline: 50 bare rows", [_sql_ms(f.archive, page, _REPEATS) for f in tables.values()])
    figures = [_query_ms(folder, coups) for coups, folder in tables.items()]
    for label, question in _questions(max(tables)).items():
        target_ms = PLAYERS_MS if "player" in question.roles else SUPERVISORS_MS
        met = verdict(all(each[label] <= target_ms for each in figures))
        _row(label, [f"{each[label]:.2f} ms" for each in figures], f"{target_ms} ms: {met}")
    scan = "SELECT count(*) FROM entries NOT INDEXED WHERE kind = 'confirmed'"
    _row(
        "baseline: a pass over the journal", [_sql_ms(f.journal, scan, 1) for f in tables.values()]
    )
    print()


def _query_ms(folder: Folder, coups: int) -> dict[str, float]:
    last_coup_s = (STARTS_MS + coups * COUP_MS) / 1000
    archive = Archive(folder, load_settings(folder.settings), clock=lambda: last_coup_s)
    with contextlib.closing(archive):
        return {
            label: _slowest_ms(partial(archive.reply_to, msgspec.json.encode(question), SUPERVISOR))
            for label, question in _questions(coups).items()
        }


def _sql_ms(path: os.PathLike[str], query: str, repeats: int) -> str:
    with contextlib.closing(sqlite3.connect(path)) as database:
        return f"{_slowest_ms(lambda: database.execute(query).fetchall(), repeats):,.2f} ms"


def _slowest_ms(work: Callable[[], object], repeats: int = _REPEATS) -> float:
    work()
    slowest = 0.0
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        slowest = max(slowest, time.perf_counter() - began)
    return slowest * 1000


def _show_runs(label: str, runs: Sequence[_Run], target_s: float | None = None) -> None:
    note = f"constant memory: {verdict(runs[-1].mib <= MOST_GROWTH * runs[-2].mib)}"
    if target_s is not None:
        note += f"; {target_s} s: {verdict(runs[-1].seconds <= target_s)}"
    _row(label, [str(run) for run in runs], note)


def _arguments(command: str, folder: Folder) -> list[str]:
    return [sys.executable, "-m", "croupier", *command.split(), str(folder.path)]


def _run(command: str, folder: Folder) -> _Run:
    began, peak = time.monotonic(), 0
    with subprocess.Popen(_arguments(command, folder), stdout=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if child.returncode:
        raise CroupierError(f"croupier {command} failed on {folder.path}.")
    return _Run(time.monotonic() - began, peak / _MIB)


def _restart(folder: Folder) -> _Run:
    with serving(folder, stopped_by=signal.SIGKILL):
        pass
    began = time.monotonic()
    with serving(folder) as table:
        seconds = time.monotonic() - began
        asyncio.run(_until_answered(folder))
        resident = sum(each.memory_info().rss for each in (table, *table.children()))
    return _Run(seconds, resident / _MIB)


async def _until_answered(folder: Folder) -> None:
    search = wire.raw(q.Search())
    async with (
        asyncio.timeout(_PATIENCE_S),
        signed_in(find_table(str(folder.path)), SUPERVISOR.name, PIN) as staff,
    ):
        await staff.until(lambda view: view.archive_online and view.gateways)
        if not (reply := await staff.link.request(lambda number: wire.Query(number, search))).ok:
            raise CroupierError(f"The archive refused a search: {reply.message}")
