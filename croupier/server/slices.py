"""Long work, done in order and a slice to each turn of the loop, so a card can come between."""

import asyncio
from collections import deque
from collections.abc import Iterator


class SlicedWork:
    def __init__(self) -> None:
        self._waiting: deque[Iterator[object]] = deque()

    def add(self, work: Iterator[object]) -> None:
        """It yields after each slice. If nothing else is waiting, its first slice is done now."""
        self._waiting.append(work)
        if len(self._waiting) == 1:
            self._go_on()

    def _go_on(self) -> None:
        while self._waiting:
            for _pause in self._waiting[0]:
                asyncio.get_running_loop().call_soon(self._go_on)
                return
            self._waiting.popleft()
