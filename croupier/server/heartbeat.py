"""Telling a child that has hung from one that is busy, or short of a core."""

import asyncio
import contextlib
import threading
from pathlib import Path
from typing import Final

from croupier.child import BEAT_S, wait_at_most
from croupier.server.launch import Child

LEAST_SHARE: Final = 0.1
"""Of a wait for a core, this much still counts, or a child that spins might never be replaced."""


class Heartbeat:
    """The table's end of a child's standard output, to which its event loop writes as it turns."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._beats = 0
        self._loop = asyncio.get_running_loop()
        self._ended = asyncio.Event()
        threading.Thread(target=self._listen, name="heartbeat", daemon=True).start()

    @property
    def began(self) -> bool:
        return self._beats > 0

    async def stops(self, for_s: float, *, first_within_s: float) -> bool:
        """Returns True once the child has been silent for so long, or False once it has ended.

        Silence is counted in our own turns, so a pause of the whole machine is not held against it.
        """
        heard, silent_s, queued_s = 0, 0.0, None
        while silent_s < (for_s if heard else first_within_s):
            await wait_at_most(self._ended, BEAT_S)
            if self._ended.is_set() or self._child.poll() is not None:
                return False
            if heard != self._beats:
                heard, silent_s, queued_s = self._beats, 0.0, None
                continue
            before_s, queued_s = queued_s, waited_for_a_core_s(self._child.pid)
            excused_s = 0 if before_s is None else max(0, queued_s - before_s)
            silent_s += max(BEAT_S - excused_s, LEAST_SHARE * BEAT_S)
        return True

    def _listen(self) -> None:
        assert self._child.stdout is not None
        with contextlib.suppress(OSError, ValueError), self._child.stdout as beats:
            while beats.read(4096):
                self._beats += 1
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._ended.set)


def waited_for_a_core_s(pid: int) -> float:
    """By all its threads, since any may hold the interpreter. Only Linux says, and elsewhere 0."""
    nanoseconds = 0
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            nanoseconds += int((thread / "schedstat").read_bytes().split()[1])
    return nanoseconds / 1e9
