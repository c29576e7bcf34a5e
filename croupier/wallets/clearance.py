"""Holding calls back until the table has released the commits that they were decided on.

The outbox is always as the last commit left it, and that commit may still be waiting for the
replica. So a call is decided first, and made once all that was then in the journal is released.
"""

import asyncio
import time
from typing import Final

from croupier.folder import Folder
from croupier.journal.reader import JournalReader
from croupier.journal.released import Released

USUAL_WAIT_MS: Final = 100
_SOON_S: Final = 0.001
_LATER_S: Final = 0.05


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 10**6


class Clearance:
    def __init__(self, folder: Folder, journal: JournalReader) -> None:
        self._released, self._journal = Released(folder), journal
        self._clock_stops_at: int | None = None
        self._stopped_for_ms = 0

    def now_ms(self) -> int:
        """It stands still during a long wait, so that no casino is blamed for a late answer."""
        now = _monotonic_ms()
        return min(now, self._clock_stops_at or now) - self._stopped_for_ms

    async def wait(self) -> None:
        position = self._journal.head().position
        self._clock_stops_at = stops_at = _monotonic_ms() + USUAL_WAIT_MS
        try:
            while not self._released.covers(position):  # noqa: ASYNC110
                await asyncio.sleep(_SOON_S if _monotonic_ms() < stops_at else _LATER_S)
        finally:
            self._stopped_for_ms += max(0, _monotonic_ms() - stops_at)
            self._clock_stops_at = None
