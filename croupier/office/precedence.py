"""Whose query the archive takes next: staff's, then players', then watchers'."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import AsyncIterator
from enum import IntEnum
from typing import Final

from croupier.table.commands import Actor

WATCHERS_SHARE: Final = 0.1
"""Of the archive's time. Its threads share one interpreter, so going last is not enough."""
_LONGEST_REST_S: Final = 0.5


class Rank(IntEnum):
    STAFF = 0
    PLAYER = 1
    WATCHER = 2

    @staticmethod
    def of(asker: Actor) -> "Rank":
        """The operator counts as staff."""
        if asker.role != "player":
            return Rank.STAFF
        return Rank.PLAYER if asker.name else Rank.WATCHER


class Precedence:
    """Shares out some threads. The last that is free is kept for staff."""

    def __init__(self, threads: int) -> None:
        self._free = threads
        self._waiting: dict[Rank, deque[asyncio.Future[None]]] = {rank: deque() for rank in Rank}
        self._watchers = asyncio.Lock()
        self._rested_at = 0.0

    def turn(self, asker: Actor) -> contextlib.AbstractAsyncContextManager[None]:
        rank = Rank.of(asker)
        return self._watchers_turn() if rank is Rank.WATCHER else self._thread(rank)

    @contextlib.asynccontextmanager
    async def _watchers_turn(self) -> AsyncIterator[None]:
        async with self._watchers:
            await asyncio.sleep(self._rested_at - time.monotonic())
            async with self._thread(Rank.WATCHER):
                began = time.monotonic()
                try:
                    yield
                finally:
                    ended = time.monotonic()
                    rest_s = (ended - began) * (1 / WATCHERS_SHARE - 1)
                    self._rested_at = ended + min(rest_s, _LONGEST_REST_S)

    @contextlib.asynccontextmanager
    async def _thread(self, rank: Rank) -> AsyncIterator[None]:
        self._waiting[rank].append(given := asyncio.get_running_loop().create_future())
        self._give_out()
        try:
            await given
            yield
        finally:
            if not given.cancelled():
                self._free += 1
                self._give_out()

    def _give_out(self) -> None:
        for rank, waiting in self._waiting.items():
            kept_back = 0 if rank is Rank.STAFF else 1
            while waiting and self._free > kept_back:
                if not (first := waiting.popleft()).cancelled():
                    self._free -= 1
                    first.set_result(None)
