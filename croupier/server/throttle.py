"""Telling of a change no more often than it is worth."""

import asyncio
from collections.abc import Callable


class Throttle:
    """Calls at once if it has not lately, and otherwise once the interval is over."""

    def __init__(self, call: Callable[[], object], interval_s: float) -> None:
        self._call, self._interval_s = call, interval_s
        self._cooling = self._wanted = False

    def __call__(self) -> None:
        self._wanted = True
        if not self._cooling:
            self._fire()

    def _fire(self) -> None:
        self._cooling, self._wanted = self._wanted, False
        if self._cooling:
            self._call()
            asyncio.get_running_loop().call_later(self._interval_s, self._fire)
