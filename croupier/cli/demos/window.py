"""The demo with a window. Qt must have the main thread, so the rest runs on another."""

import _thread
import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from croupier.cli.demos.folder import CROUPIER
from croupier.cli.demos.show import Show
from croupier.cli.demos.studio import Studio
from croupier.link.target import find_table
from croupier.screens.launch import run_screen

if TYPE_CHECKING:
    from croupier.screens.supervisor.window import SupervisorWindow


def run_with_console(show: Show, *, fullscreen: bool) -> None:
    from croupier.screens.console import open_console

    def open_window() -> None:
        open_console(
            find_table(str(show.table.folder.path)),
            fullscreen=fullscreen,
            sign_in=(CROUPIER, show.table.pin),
            draw=None if show.plan.timed else show.draw,
        )

    _run_behind(show, open_window)


def run_with_supervisor(studio: Studio, *, fullscreen: bool) -> None:
    def build() -> "SupervisorWindow":
        from croupier.screens.supervisor.window import SupervisorWindow

        targets = [find_table(str(each.folder.path)) for each in studio.tables]
        return SupervisorWindow(targets, sign_in=studio.sign_in)

    _run_behind(studio, lambda: run_screen(build, fullscreen=fullscreen))


def _run_behind(show: Show | Studio, open_window: Callable[[], object]) -> None:
    ready = threading.Event()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    loop = asyncio.new_event_loop()
    task = loop.create_task(show.run(ready.set))

    def end_the_show(_: object) -> None:
        # A table that has failed takes the window with it, so that the cause is printed.
        if ready.is_set() and not task.cancelled():
            _thread.interrupt_main()
        ready.set()

    task.add_done_callback(end_the_show)
    with contextlib.closing(loop), ThreadPoolExecutor(1) as backstage:
        running = backstage.submit(loop.run_until_complete, task)
        try:
            ready.wait()
            if not task.done():
                open_window()
        except KeyboardInterrupt:
            pass
        finally:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_IGN)
            loop.call_soon_threadsafe(task.cancel)
    if not task.cancelled():
        running.result()
