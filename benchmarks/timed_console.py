"""The real console in a process of its own, which says when each new step has been painted.

Times are `time.monotonic()`, which all processes on Linux share.
"""

import asyncio
import contextlib
import multiprocessing
import os
import sqlite3
import time
import tty
from collections.abc import AsyncIterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Final, NamedTuple

from PySide6.QtCore import QEvent, QSocketNotifier
from PySide6.QtGui import QGuiApplication

from benchmarks.stage import PIN
from croupier.link.target import find_table
from croupier.screens.console.window import ConsoleWindow
from croupier.screens.launch import has_display, run_screen

SIZE: Final = (1920, 1080)
PATIENCE_S: Final = 120


class Painted(NamedTuple):
    step: int
    at: float


class Floor(NamedTuple):
    """Seconds, for the least that any program must do to show a card that it has recorded."""

    read: float
    commit: float
    repaint: float


class _Window(ConsoleWindow):
    def __init__(self, folder: Path, pipe: Connection) -> None:
        self._pipe, self._step = pipe, -1
        super().__init__(find_table(str(folder)), sign_in=("croupier", PIN))
        self.resize(*SIZE)
        self._shoe, self._port = os.openpty()
        tty.setraw(self._port)
        self._bare = sqlite3.connect(folder / "floor.db", isolation_level=None)
        self._bare.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE cards (card BLOB)"
        )
        asked = QSocketNotifier(pipe.fileno(), QSocketNotifier.Type.Read, self)
        asked.activated.connect(self._take_floor)
        pipe.send(f"{self.width()}×{self.height()} on {QGuiApplication.platformName()}")

    def event(self, event: QEvent) -> bool:
        """Qt paints every changed widget and flushes the window inside this one event."""
        handled = super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            at, view = time.monotonic(), self.link.state
            if view is not None and view.step > self._step:
                self._step = view.step
                self._pipe.send(Painted(view.step, at))
        return handled

    def _take_floor(self) -> None:
        try:
            self._pipe.recv()
        except EOFError:
            os._exit(0)
        began = time.monotonic()
        os.write(self._shoe, b"AS\r")
        card = os.read(self._port, 3)
        read = time.monotonic()
        self._bare.execute("INSERT INTO cards VALUES (?)", (card,))
        committed = time.monotonic()
        self.repaint()
        self._pipe.send(Floor(read - began, committed - read, time.monotonic() - committed))


def _run(folder: Path, pipe: Connection) -> None:
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    run_screen(lambda: _Window(folder, pipe))


class TimedConsole:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._last = Painted(-1, 0)
        self.screen = ""

    async def painted(self, step: int) -> float:
        """When the console finished painting this step."""
        while self._last.step < step:
            await self._hear()
        return self._last.at

    async def floor(self) -> Floor:
        self._pipe.send(None)
        while not isinstance(heard := await self._hear(), Floor):
            pass
        return heard

    async def _hear(self) -> object:
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._pipe, ready.set)
        try:
            await asyncio.wait_for(ready.wait(), PATIENCE_S)
        finally:
            loop.remove_reader(self._pipe)
        heard = self._pipe.recv()
        if isinstance(heard, Painted):
            self._last = heard
        elif isinstance(heard, str):
            self.screen = heard
        return heard


@contextlib.asynccontextmanager
async def timed_console(folder: Path) -> AsyncIterator[TimedConsole]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(folder, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        console = TimedConsole(ours)
        await console.painted(0)
        yield console
    finally:
        process.kill()
        process.join()
        ours.close()
