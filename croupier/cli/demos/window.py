"""The demo with a console. Qt must have the main thread, so the rest runs on another."""

import _thread
import asyncio
import contextlib
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from croupier.cli.demos.folder import CROUPIER
from croupier.cli.demos.show import Show
from croupier.link.target import find_table


def run_with_console(show: Show, *, fullscreen: bool) -> None:
    from croupier.screens.console import open_console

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
                open_console(
                    find_table(str(show.table.folder.path)),
                    fullscreen=fullscreen,
                    sign_in=(CROUPIER, show.table.pin),
                    draw=None if show.plan.timed else show.draw,
                )
        except KeyboardInterrupt:
            pass
        finally:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_IGN)
            loop.call_soon_threadsafe(task.cancel)
    if not task.cancelled():
        running.result()
