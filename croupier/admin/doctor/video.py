"""The recorder: whether it has the camera, records it, keeps that long enough, and keeps time."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from datetime import timedelta
from typing import Final

from babel.dates import format_timedelta

from croupier.admin.doctor.context import Context, Finding, fail, ok, warn
from croupier.settings import VideoSettings
from croupier.video import camera
from croupier.video.recorder import (
    NotFoundError,
    PathConfiguration,
    PathState,
    Recorder,
    RecorderError,
)
from croupier.wire.times import now_ms

LEAST_RETENTION_S: Final = 3600
"""Any less, and even a coup that is queried in the same sitting may have no clip."""
FAIR_RETENTION_S: Final = 24 * 3600
FAIR_SKEW_S: Final = 0.5
MOST_SKEW_S: Final = 5.0
"""A clip's margin: beyond it, the clip lacks a part of its coup."""


def check(context: Context) -> Iterator[Finding]:
    video = context.settings.video
    if video is None:
        yield ok("There is no [video]: no camera is watched, and coups have no clips.")
        return
    if not (video.whep_url or video.hls_url or context.settings.gateway.video_url):
        yield warn("Players have no picture: set video.whep_url and video.hls_url.")
    if video.api_url is None:
        yield warn("The camera and the recorder's retention are not watched: set video.api_url.")
    if video.playback_url is None:
        yield warn("Coups have no clips: set video.playback_url.")
    if video.api_url or video.playback_url:
        yield from asyncio.run(_examine(Recorder(context.settings, context.folder), video))


async def _examine(recorder: Recorder, video: VideoSettings) -> list[Finding]:
    findings: list[Finding] = []
    async with recorder:
        for part in (_path(recorder, video), _playback(recorder, video), _clock(recorder)):
            try:
                async for finding in part:
                    findings.append(finding)
            except RecorderError as error:
                findings.append(fail(f"{error} Start MediaMTX, or mend [video]."))
    return list(dict.fromkeys(findings))


async def _path(recorder: Recorder, video: VideoSettings) -> AsyncIterator[Finding]:
    if video.api_url is None:
        return
    path = recorder.path
    try:
        state = await recorder.state()
    except NotFoundError:
        yield fail(f"MediaMTX has no path {path}: add it, start its camera, or mend video.path.")
        return
    if is_live := await _is_live(recorder, state):
        yield ok(f"The camera is live on {path}.")
    else:
        what = "sends nothing to" if state.has_camera else "is not connected to"
        yield (fail if video.required else warn)(f"The camera {what} {path}: start it.")
    configuration = await recorder.configuration(state.conf_name)
    if not configuration.record:
        yield fail(f"MediaMTX does not record {path}: set `record: true` on that path.")
        return
    yield _retention(configuration)
    if configuration.record_format != "fmp4":
        yield fail("MediaMTX cannot play back these recordings: set `recordFormat: fmp4`.")
    elif is_live and video.playback_url:
        yield await _recording(recorder, configuration)


async def _is_live(recorder: Recorder, state: PathState) -> bool:
    signal = camera.Signal(time.monotonic())
    while (verdict := signal.judge(state, time.monotonic())) is None:
        await asyncio.sleep(camera.LOOK_EVERY_S)
        state = await recorder.state()
    return verdict.fault is None


async def _recording(recorder: Recorder, configuration: PathConfiguration) -> Finding:
    """A camera that has only just started is given time to be written."""
    deadline = time.monotonic() + min(camera.recording_lag_s(configuration), 15)
    while not await camera.is_recording(recorder, configuration):
        if time.monotonic() > deadline:
            return fail("The picture is not being recorded: see MediaMTX's log, and its disk.")
        await asyncio.sleep(camera.LOOK_EVERY_S)
    return ok("It is being recorded: the last few seconds can be played back.")


def _retention(configuration: PathConfiguration) -> Finding:
    if (seconds := configuration.retention_s) is None:
        return warn("The recorder deletes nothing, so its disk will fill: set recordDeleteAfter.")
    length = format_timedelta(timedelta(seconds=seconds), threshold=2, locale="en")
    fact = f"The recorder's retention is {length}, and a coup that is queried later has no clip"
    if seconds >= FAIR_RETENTION_S:
        return ok(f"{fact}.")
    verdict = fail if seconds < LEAST_RETENTION_S else warn
    return verdict(f"{fact}: raise recordDeleteAfter to a day at least.")


async def _playback(recorder: Recorder, video: VideoSettings) -> AsyncIterator[Finding]:
    if video.playback_url:
        await recorder.stretches(now_ms())
        yield ok(f"The playback server answers at {video.playback_url}.")


async def _clock(recorder: Recorder) -> AsyncIterator[Finding]:
    """It tells whole seconds, so the two clocks are compared just as it ticks."""
    first, deadline = await recorder.clock_ms(), time.monotonic() + 1.5
    theirs = first
    while theirs == first and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
        theirs = await recorder.clock_ms()
    skew_s = theirs / 1000 - time.time()
    if abs(skew_s) <= FAIR_SKEW_S:
        yield ok(f"The recorder's clock is within {FAIR_SKEW_S} s of ours.")
        return
    way = "ahead of" if skew_s > 0 else "behind"
    yield (fail if abs(skew_s) > MOST_SKEW_S else warn)(
        f"The recorder's clock is {abs(skew_s):.1f} s {way} ours, and so clips are out by that: "
        "set both machines' clocks by NTP."
    )
