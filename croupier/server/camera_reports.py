"""The office's word on the camera, which is good only for a few seconds."""

import asyncio
from typing import Final

from croupier.server.scheduler import Scheduler
from croupier.table.state import Camera

GOOD_FOR_S: Final = 4.0
"""Longer than the office waits for a still camera, and short of the 5 s that are promised."""
FIRST_WITHIN_S: Final = 15.0
"""The office has to start. No coup that needs a picture opens meanwhile."""


class CameraReports:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._expiry: asyncio.TimerHandle | None = None

    def expect(self) -> None:
        self._expire_in(FIRST_WITHIN_S)

    def hear(self, camera: Camera) -> None:
        self._expire_in(GOOD_FOR_S)
        self._take(camera)

    def close(self) -> None:
        if self._expiry:
            self._expiry.cancel()

    def _expire_in(self, seconds: float) -> None:
        self.close()
        loop = asyncio.get_running_loop()
        self._expiry = loop.call_later(seconds, self._take, Camera("unwatched"))

    def _take(self, camera: Camera) -> None:
        scheduler = self._scheduler
        if camera != scheduler.core.camera:
            scheduler.core.camera = camera
            scheduler.step()
            scheduler.clients.show()  # Not every change is an event, and a stopped table has none.
