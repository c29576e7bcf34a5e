"""Gives a supervisor's client a coup's clip: the kept copy, or else one from the recorder."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import IO, Final, Literal

import msgspec
import structlog

from croupier.archive import clips
from croupier.archive.coups import find_coup
from croupier.errors import RefusedError
from croupier.locales import ENGLISH, LANGUAGES
from croupier.locales.phrases import Phrase
from croupier.office.archive_runner import ArchiveRunner
from croupier.table import events as ev
from croupier.video import cutting
from croupier.video.clip_files import ClipFiles
from croupier.video.recorder import RecorderError
from croupier.wire import link as wire
from croupier.wire import times
from croupier.wire.queries.clips import PIECE_BYTES, ClipPiece, FindClip, FoundClip, ReadClip

CUTS_AT_ONCE: Final = 3
MOST_OPEN: Final = 8
OPEN_FOR_S: Final = 120.0
"""After a clip was found, or last read."""

_NO_VIDEO: Final = Phrase("This table has no recorder: video.playback_url is not set.")
_NO_RECORDING: Final = Phrase(
    "There is no recording of coup {coup}: the camera was off, or the recorder has deleted it."
)
_ABSENT: Final = Phrase(
    "The kept clip of coup {coup} is not in this table's folder, and there is no recording of it."
)
_ALTERED: Final = Phrase(
    "The kept clip of coup {coup} has been altered, and the recorder cannot give another."
)
_decode: Final = msgspec.json.Decoder[FindClip | ReadClip](FindClip | ReadClip).decode
_log = structlog.get_logger()


def clip_query(routed: wire.RoutedQuery) -> FindClip | ReadClip | None:
    try:
        return _decode(routed.query)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


class ClipViewing:
    def __init__(
        self, archive: ArchiveRunner, files: ClipFiles, cutter: cutting.Cutter | None
    ) -> None:
        self._archive, self._files, self._cutter = archive, files, cutter
        self._cuts = asyncio.Semaphore(CUTS_AT_ONCE)
        self._open: dict[str, tuple[IO[bytes], asyncio.TimerHandle]] = {}
        """By hash, the one that was last read last."""

    async def reply_to(
        self, routed: wire.RoutedQuery, query: FindClip | ReadClip
    ) -> wire.RoutedReply:
        try:
            if routed.asker.role not in query.roles:
                message = Phrase("That query is not for the {role}.")
                raise RefusedError("wrong_role", message, role=routed.asker.role)
            with _faults():
                if isinstance(query, ReadClip):
                    return wire.RoutedReply(routed.id, wire.raw(self._read(query)))
                return wire.RoutedReply(routed.id, wire.raw(await self._find(query.coup)))
        except RefusedError as refusal:
            language = query.language if query.language in LANGUAGES else ENGLISH
            text = refusal.wording(language) if refusal.wording else refusal.message
            return wire.RoutedReply(routed.id, code=refusal.code, message=text)

    async def _find(self, coup: int) -> FoundClip:
        row, kept = await self._archive.read(
            lambda index, journal: (find_coup(index, coup), clips.kept_clip(index, journal, coup))
        )
        if row is None:
            raise RefusedError("not_found", Phrase("This table has no coup {coup}."), coup=coup)
        fault: Literal["absent", "altered"] | None = None
        if kept:
            condition = await asyncio.to_thread(self._files.condition, *kept.name)
            if condition == "intact":
                self._hold(kept.footage.sha256, self._files.path_of(*kept.name).open("rb"))
                return FoundClip(clip=clips.described(coup, kept.footage), source="kept")
            fault = condition
        now_ms = times.now_ms()
        since_ms, until_ms = cutting.span_of(row.opened_ms, row.ended_ms or now_ms)
        written_ms = now_ms - cutting.WRITTEN_WITHIN_MS
        try:
            footage = await self._cut(coup, since_ms, min(until_ms, written_ms))
        except RefusedError as refusal:
            if fault == "altered":
                raise RefusedError("clip_altered", _ALTERED, coup=coup) from None
            if fault and refusal.code in ("no_video", "no_recording"):
                raise RefusedError("no_recording", _ABSENT, coup=coup) from None
            raise
        return FoundClip(
            clip=clips.described(coup, footage),
            source="recorder",
            kept_copy=fault,
            complete=until_ms <= written_ms,
            complete_in_ms=until_ms - written_ms
            if row.ended_ms and until_ms > written_ms
            else None,
        )

    async def _cut(self, coup: int, since_ms: int, until_ms: int) -> ev.Footage:
        if self._cutter is None:
            raise RefusedError("no_video", _NO_VIDEO)
        try:
            async with self._cuts:
                footage, file = await self._cutter.cut(since_ms, until_ms)
        except cutting.NoRecordingError:
            raise RefusedError("no_recording", _NO_RECORDING, coup=coup) from None
        except cutting.TooLargeError:
            message = Phrase("The clip of coup {coup} is too large: take it from the recorder.")
            raise RefusedError("clip_too_large", message, coup=coup) from None
        except RecorderError as error:
            message = Phrase("The clip cannot be had just now. {cause}")
            raise RefusedError("recorder_offline", message, cause=str(error)) from None
        self._hold(footage.sha256, file)
        return footage

    def _read(self, query: ReadClip) -> ClipPiece:
        if query.sha256 not in self._open:
            raise RefusedError("clip_expired", Phrase("That clip is no longer open: ask again."))
        file, timer = self._open.pop(query.sha256)
        timer.cancel()
        self._hold(query.sha256, file)
        file.seek(query.offset)
        return ClipPiece(query.offset, file.read(PIECE_BYTES))

    def _hold(self, sha256: str, file: IO[bytes]) -> None:
        self._close(sha256)
        timer = asyncio.get_running_loop().call_later(OPEN_FOR_S, self._close, sha256)
        self._open[sha256] = file, timer
        if len(self._open) > MOST_OPEN:
            self._close(next(iter(self._open)))

    def _close(self, sha256: str) -> None:
        if held := self._open.pop(sha256, None):
            held[0].close()
            held[1].cancel()


@contextlib.contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        _log.error("a clip could not be given", cause=str(error))
        message = Phrase("The table's disk failed on that clip: {cause}.")
        raise RefusedError("clip_failed", message, cause=error.strerror or "") from None
    except RefusedError:
        raise
    except Exception:
        _log.exception("a clip could not be given")
        message = Phrase("That clip cannot be given: the table's log has the cause.")
        raise RefusedError("clip_failed", message) from None
