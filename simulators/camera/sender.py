"""Sends frames to a media server through ffmpeg, and starts again whenever that fails."""

import asyncio
import contextlib
import shutil
import sys
import time
from collections.abc import Callable
from typing import Final, NamedTuple, NoReturn

from yarl import URL

from croupier.child import first_to_end
from croupier.errors import CroupierError

RETRY_S: Final = 0.5
STALL_S: Final = 10


class Stream(NamedTuple):
    url: URL
    size: tuple[int, int]
    fps: int

    @property
    def command(self) -> list[str]:
        # Each frame is timed as it arrives, so a busy machine drops frames and never drifts.
        # The input's rate is then only the precision of those times.
        options = f"""
            -loglevel error -probesize 32 -analyzeduration 0 -use_wallclock_as_timestamps 1
            -f rawvideo -pixel_format rgb24 -video_size {self.size[0]}x{self.size[1]}
            -framerate 1000 -threads 1 -i pipe: -fps_mode passthrough -filter_threads 1
            -c:v libx264 -preset ultrafast -tune zerolatency -profile:v baseline -threads 1
            -pix_fmt yuv420p -x264-params fps={self.fps} -force_key_frames expr:gte(t,n_forced)
            -f rtsp -rtsp_transport tcp
        """
        return ["ffmpeg", *options.split(), str(self.url)]


async def send(stream: Stream, make_frame: Callable[[], bytes]) -> NoReturn:
    if shutil.which("ffmpeg") is None:
        raise CroupierError("The camera needs ffmpeg, and there is none on the PATH.")
    told = None
    while True:
        cause = await _send_until_it_fails(stream, make_frame)
        if "401 Unauthorized" in cause:
            raise CroupierError(f"{_public(stream.url)} refused the camera's name or password.")
        if cause != told:
            print(f"The camera will try again: {cause}", file=sys.stderr, flush=True)
        told = cause
        await asyncio.sleep(RETRY_S)


async def _send_until_it_fails(stream: Stream, make_frame: Callable[[], bytes]) -> str:
    """Returns the cause, with no password in it."""
    pipe = asyncio.subprocess.PIPE
    # In a session of its own, so that Ctrl-C is not taken for a failure.
    ffmpeg = await asyncio.create_subprocess_exec(
        *stream.command, stdin=pipe, stderr=pipe, start_new_session=True
    )
    assert ffmpeg.stdin
    assert ffmpeg.stderr
    said = [f"{_public(stream.url)} takes no more frames"]

    async def listen(errors: asyncio.StreamReader) -> None:
        lines = (await errors.read()).decode(errors="replace").splitlines()
        said[:] = [line.rpartition("] ")[2] for line in lines[:1]] or said

    try:
        await first_to_end(listen(ffmpeg.stderr), _feed(ffmpeg.stdin, stream.fps, make_frame))
    finally:
        if not ffmpeg.stderr.at_eof():
            with contextlib.suppress(ProcessLookupError):
                ffmpeg.kill()
        await ffmpeg.wait()
    return said[0].replace(str(stream.url), _public(stream.url))


async def _feed(pipe: asyncio.StreamWriter, fps: int, make_frame: Callable[[], bytes]) -> None:
    """Returns when ffmpeg has stalled, or some time after it has ended."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(None) as patience:
            while True:
                await asyncio.sleep(-time.monotonic() % (1 / fps))
                patience.reschedule(asyncio.get_running_loop().time() + STALL_S)
                try:
                    pipe.write(make_frame())
                    await pipe.drain()
                except ConnectionError:
                    await asyncio.Event().wait()  # Its last words are still to be read.


def _public(url: URL) -> str:
    return str(url.with_user(None).with_query(None))
