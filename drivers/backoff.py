"""How long to wait before trying again. It is here as the reader's link needs it too."""

import asyncio
import contextlib
import random
from collections.abc import Callable


class Backoff:
    """Waits that double from `first_s` up to `longest_s`, until `reset`.

    Each is cut by up to half, so that those who failed together do not all come back together.
    `jitter` gives a number from 0 to 1.
    """

    def __init__(
        self, first_s: float, longest_s: float, jitter: Callable[[], float] = random.random
    ) -> None:
        self._first_s = self._ceiling_s = first_s
        self._longest_s = longest_s
        self._jitter = jitter

    def reset(self) -> None:
        self._ceiling_s = self._first_s

    def next_s(self) -> float:
        ceiling_s, self._ceiling_s = self._ceiling_s, min(2 * self._ceiling_s, self._longest_s)
        return ceiling_s * (1 + self._jitter()) / 2

    async def wait(self, unless: asyncio.Event | None = None) -> None:
        """Sleep for the next wait, which `unless` cuts short by being set."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self.next_s()):
                await (unless or asyncio.Event()).wait()
