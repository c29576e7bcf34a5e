"""How the table's child processes start and end.

The table writes one line, a `Briefing`, to a child's standard input, and keeps the pipe open.
It closes when the table ends in any way, `kill -9` included, and so no child outlives its table.
The child's event loop writes a byte to standard output now and then, to show that it has not hung.
"""

import asyncio
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Final

import msgspec

from croupier.errors import CroupierError
from croupier.logs import set_up_logs
from croupier.wire.address import Address

GRACE_S: Final = 3.0
BEAT_S: Final = 1.0
NICENESS: Final = {"gateway": 5, "bridge": 5, "wallet": 5, "office": 15}
"""When cores are short, the table and the console come first, and then the players."""


class Briefing(msgspec.Struct, frozen=True):
    folder: str
    settings: str
    """As JSON, and as they were when the table started, whatever the file says by now."""
    table: Address
    """The table's service port."""
    key: str
    gateway: Address
    operator: Address


async def until_signalled(work: Awaitable[None]) -> None:
    """Run `work`, and cancel it on Ctrl-C or SIGTERM so that it can tidy up."""
    task = asyncio.ensure_future(work)
    loop = asyncio.get_running_loop()

    def stop() -> None:
        if not task.cancelling():
            task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    with contextlib.suppress(asyncio.CancelledError):
        await task


async def wait_at_most(event: asyncio.Event, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def first_to_end(*works: Coroutine[None, None, None]) -> None:
    """Run them together. The first to return or raise does so for all, and cancels the rest."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        await next(iter(asyncio.as_completed(tasks)))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def raise_file_limit(wanted: int) -> int:
    """Let this process open `wanted` files, or as near as it may. Returns the limit."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    most = max(wanted, soft) if hard == resource.RLIM_INFINITY else hard
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def run_child(name: str, work: Callable[[Briefing], Awaitable[None]]) -> None:
    """The whole of a child's `__main__`."""
    if sys.platform != "win32":
        os.nice(NICENESS[name])
    beats = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a plugin prints is no sign of life.
    set_up_logs(name)
    if not (first_line := sys.stdin.buffer.readline()):
        return
    briefing = msgspec.json.decode(first_line, type=Briefing)
    threading.Thread(target=_end_with_the_table, daemon=True).start()
    try:
        asyncio.run(until_signalled(_beating(beats, work(briefing))))
    except CroupierError as error:
        sys.exit(str(error))


async def _beating(pipe: int, work: Awaitable[None]) -> None:
    def beat() -> None:
        with contextlib.suppress(OSError):  # The table has ended, and we are about to.
            os.write(pipe, b".")
        asyncio.get_running_loop().call_later(BEAT_S, beat)

    beat()
    await work


def _end_with_the_table() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    threading.Event().wait(GRACE_S)
    os._exit(1)
