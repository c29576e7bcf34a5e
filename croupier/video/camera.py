"""Watching the camera through the recorder: whether its picture comes, and is recorded."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import Final

from croupier.table.state import Camera, PictureFault
from croupier.video.recorder import (
    NotFoundError,
    PathConfiguration,
    PathState,
    Recorder,
    RecorderError,
)

LOOK_EVERY_S: Final = 0.25
STILL_S: Final = 3.0
"""So long with no sign of a new byte is a loss."""
ANSWER_WITHIN_S: Final = STILL_S - LOOK_EVERY_S
RECORDING_EVERY_S: Final = 1.0
MOST_LOSSES: Final = 10
LOSSES_WITHIN_S: Final = 600.0
STEADY_S: Final = 30.0
"""A camera that is lost so often is back only after this long, which bounds the journal."""
DRIFT_S: Final = 6.0
"""MediaMTX lets a recording's time drift 5 s from its clock, which it tells to the second."""


class Signal:
    """Judges the recorder's answers. It has no I/O, and is given the time."""

    def __init__(self, now: float) -> None:
        self.live_since: float | None = None
        self._bytes: int | None = None
        self._waited_from = now
        self._losses: deque[float] = deque(maxlen=MOST_LOSSES)
        self._lost: Camera | None = None

    def judge(self, answer: PathState | RecorderError, now: float) -> Camera | None:
        """None if this answer proves nothing, so that the table's last word only grows older."""
        if isinstance(answer, NotFoundError) or (
            isinstance(answer, PathState) and not answer.has_camera
        ):
            self._bytes, self._waited_from = None, now
            return self._lose("no_camera", now)
        if isinstance(answer, PathState):
            before, self._bytes = self._bytes, answer.bytes_received
            if before is not None and answer.bytes_received > before:
                return self._move(now)
        if now - self._waited_from < STILL_S:
            return self._lost
        if isinstance(answer, RecorderError):
            self._bytes, self._waited_from = None, now
            return self._lose("no_recorder", now, str(answer))
        return self._lose("no_frames", now)

    def _move(self, now: float) -> Camera:
        self._waited_from = now
        if self.live_since is None:
            self.live_since = now
        is_flapping = len(self._losses) == MOST_LOSSES and now - self._losses[0] < LOSSES_WITHIN_S
        is_unproved = is_flapping and now - self.live_since < STEADY_S
        self._lost = Camera("unsteady") if is_unproved else None
        return self._lost or Camera()

    def _lose(self, fault: PictureFault, now: float, detail: str = "") -> Camera:
        if self.live_since is not None:
            self._losses.append(now)
        self.live_since, self._lost = None, Camera(fault, detail=detail)
        return self._lost


def recording_lag_s(configuration: PathConfiguration) -> float:
    """The most by which the end of a sound recording is behind the recorder's clock."""
    return 2 * configuration.part_s + DRIFT_S


async def is_recording(recorder: Recorder, configuration: PathConfiguration) -> bool:
    """Whether the last few seconds can be played back."""
    since_ms = await recorder.clock_ms() - round(1000 * recording_lag_s(configuration))
    return bool(await recorder.stretches(since_ms))


class CameraWatch:
    """`tell` is called several times a second, since the table takes silence for a loss."""

    def __init__(self, recorder: Recorder, tell: Callable[[Camera], None]) -> None:
        self.told = asyncio.Event()
        self._recorder, self._tell = recorder, tell
        self._conf_name = ""
        self._recording: bool | None = None

    async def run(self) -> None:
        signal = Signal(time.monotonic())
        async with self._recorder, asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch_recording(signal))
            while True:
                if camera := signal.judge(await self._look(), time.monotonic()):
                    self._tell(camera if camera.fault else Camera(recording=self._recording))
                    self.told.set()
                await asyncio.sleep(LOOK_EVERY_S)

    async def _look(self) -> PathState | RecorderError:
        try:
            state = await self._recorder.state(ANSWER_WITHIN_S)
        except RecorderError as error:
            return error
        self._conf_name = state.conf_name
        return state

    async def _watch_recording(self, signal: Signal) -> None:
        while True:
            since = signal.live_since
            found = None if since is None else await self._find_recording(time.monotonic() - since)
            self._recording = found if since == signal.live_since else None
            await asyncio.sleep(LOOK_EVERY_S if since is None else RECORDING_EVERY_S)

    async def _find_recording(self, live_for_s: float) -> bool | None:
        """None if it cannot be told, or the camera is too new for anything to have been written."""
        try:
            configuration = await self._recorder.configuration(self._conf_name)
            if not configuration.record:
                return False
            if await is_recording(self._recorder, configuration):
                return True
        except RecorderError:
            return None
        return None if live_for_s < recording_lag_s(configuration) else False
