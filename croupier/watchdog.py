"""Readiness and liveness, told to systemd over its notification socket if there is one."""

import asyncio
import contextlib
import os
import socket


def notify(news: str) -> None:
    """Send a line such as `READY=1`."""
    if path := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as out:
            # A listener that has stopped reading must not stop the table.
            out.setblocking(False)
            out.sendto(news.encode(), "\0" + path[1:] if path.startswith("@") else path)


def interval_s() -> float | None:
    """How often to send `WATCHDOG=1`, if at all."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    return int(microseconds) / 3e6 if microseconds.isdigit() else None


async def keep_alive() -> None:
    """Say that we are ready, then feed the watchdog for as long as the event loop turns."""
    notify("READY=1")
    while seconds := interval_s():
        notify("WATCHDOG=1")
        await asyncio.sleep(seconds)
