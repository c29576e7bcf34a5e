"""Cutting a coup's clip from the recording, with all that lies on either side of any gap."""

import asyncio
import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from typing import IO, Final, NamedTuple

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import Settings
from croupier.table.events import Footage
from croupier.video import mp4
from croupier.video.clip_files import ClipFiles
from croupier.video.recorder import NotFoundError, Recorder, RecorderError

MARGIN_MS: Final = 5_000
WRITTEN_WITHIN_MS: Final = 2_000
"""MediaMTX writes once a second, so the newest picture is not yet in its recording."""
MAX_CLIP_BYTES: Final = 2 << 30
SHORTEST_GAP_MS: Final = 100
LONGEST_FRAME_S: Final = 1.1
"""A frame that lasts longer is a camera that stalled, and kept its connection."""


class NoRecordingError(Exception): ...


class TooLargeError(Exception): ...


class Cut(NamedTuple):
    footage: Footage
    file: IO[bytes]


def span_of(opened_ms: int, ended_ms: int) -> tuple[int, int]:
    """The clock may have been put back during the coup."""
    return min(opened_ms, ended_ms) - MARGIN_MS, max(opened_ms, ended_ms) + MARGIN_MS


class Cutter:
    def __init__(self, settings: Settings, folder: Folder, files: ClipFiles) -> None:
        self._settings, self._folder, self._files = settings, folder, files

    async def cut(self, since_ms: int, until_ms: int) -> Cut:
        """The caller closes its file. Raises either error above, RecorderError or OSError."""
        try:
            recorder = Recorder(self._settings, self._folder)
        except CroupierError as error:
            raise RecorderError(str(error)) from None
        async with recorder:
            return await _cut(recorder, self._files, since_ms, until_ms)


async def _cut(recorder: Recorder, files: ClipFiles, since_ms: int, until_ms: int) -> Cut:
    with contextlib.ExitStack() as on_failure:
        fetched = on_failure.enter_context(files.scratch())
        parts = []
        for stretch in await recorder.stretches(since_ms - 1, until_ms):
            # Its start is rounded, and MediaMTX refuses one that falls in a gap.
            start_ms, end_ms = max(stretch.start_ms + 1, since_ms), min(stretch.end_ms, until_ms)
            if start_ms < end_ms:
                with contextlib.suppress(NotFoundError):
                    span = await _fetch(recorder, files, start_ms, end_ms, fetched)
                    parts.append((start_ms, span))
        made = await asyncio.to_thread(_assemble, files, fetched, parts, since_ms, until_ms)
        if made.file is fetched:
            on_failure.pop_all()
        return made


async def _fetch(
    recorder: Recorder, files: ClipFiles, start_ms: int, end_ms: int, into: IO[bytes]
) -> range:
    first = into.tell()
    async with recorder.clip(start_ms, end_ms) as chunks:
        async for chunk in chunks:
            if into.tell() + len(chunk) > MAX_CLIP_BYTES:
                raise TooLargeError
            files.write(into, chunk)
    return range(first, into.tell())


def _assemble(
    files: ClipFiles,
    fetched: IO[bytes],
    parts: Sequence[tuple[int, range]],
    since_ms: int,
    until_ms: int,
) -> Cut:
    try:
        read = [(at_ms, mp4.read(fetched, span)) for at_ms, span in parts]
    except mp4.Mp4Error as error:
        raise RecorderError(f"The recorder sent a clip that cannot be used: {error}.") from None
    if not (movies := [(at_ms, movie) for at_ms, movie in read if movie.frames]):
        raise NoRecordingError
    file, starts_ms = fetched, movies[0][0]
    with contextlib.ExitStack() as on_failure:
        if len(parts) > 1:
            file = on_failure.enter_context(files.scratch())
            for chunk in mp4.join(fetched, [((at - starts_ms) / 1000, it) for at, it in movies]):
                files.write(file, chunk)
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        on_failure.pop_all()
    gaps = tuple(_gaps(movies, since_ms, until_ms))
    return Cut(Footage(digest, file.tell(), since_ms, until_ms, starts_ms, gaps), file)


def _gaps(
    movies: Sequence[tuple[int, mp4.Movie]], since_ms: int, until_ms: int
) -> Iterator[tuple[int, int]]:
    """By the frames that came, whatever the recorder's list had promised."""
    seen_to = since_ms
    for start_ms, movie in movies:
        for frame in movie.frames:
            at_ms = min(start_ms + round(frame.at_s * 1000), until_ms)
            if at_ms - seen_to >= SHORTEST_GAP_MS:
                yield seen_to, at_ms
            lasts_s = frame.lasts_s if frame.lasts_s <= LONGEST_FRAME_S else 0
            seen_to = max(seen_to, at_ms + round(lasts_s * 1000))
    if until_ms - seen_to >= SHORTEST_GAP_MS:
        yield seen_to, until_ms
