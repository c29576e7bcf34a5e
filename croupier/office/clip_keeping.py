"""Keeps the clips that the archive says are due, within their bound.

Invariants:
- A clip is journalled only once its file is durable, and deleted only once its drop is journalled.
- The clip of a coup with an open query is never dropped.
- What is left to do is read from the archive, so a restart loses none of it.
"""

import asyncio
import sqlite3
import time
from functools import partial
from typing import Final, NamedTuple

import structlog

from croupier.archive import clips
from croupier.archive.coups import find_coup
from croupier.errors import RefusedError
from croupier.journal.history import History
from croupier.office.archive_runner import ArchiveRunner
from croupier.office.table_link import TableLink
from croupier.table import events as ev
from croupier.video import cutting
from croupier.video.clip_files import ClipFiles
from croupier.video.recorder import RecorderError
from croupier.wire import link as wire
from croupier.wire.times import now_ms

LOOK_EVERY_S: Final = 0.5
MEASURE_EVERY_S: Final = 30.0
LONGEST_RETRY_S: Final = 15.0
LATE_END_MS: Final = 10_000
"""How long a recording that stops short of a clip's end is given to catch up."""
ALARM_AFTER_S: Final = 60.0
GIVE_UP_AFTER_MS: Final = 7 * 24 * 3_600_000
LOW_FROM: Final = 0.8
LOW_UNTIL: Final = 0.7
TABLE_TIMEOUT_S: Final = 10.0
MIB: Final = 1 << 20

_log = structlog.get_logger()


class _Setback(NamedTuple):
    cause: ev.ClipDelay
    detail: str
    since_s: float
    retry_s: float
    size: int
    """Of a clip that found no room, which is not fetched again until there is some."""


class _Kept(NamedTuple):
    """As of a position in the journal."""

    position: int
    clips: list[ev.ClipKept]
    queried: set[int]


class _NoRoomError(Exception):
    def __init__(self, size: int) -> None:
        self.size = size


class ClipKeeper:
    def __init__(
        self,
        archive: ArchiveRunner,
        table: TableLink,
        files: ClipFiles,
        cutter: cutting.Cutter,
        bound_mib: int,
    ) -> None:
        self._archive, self._table, self._files, self._cutter = archive, table, files, cutter
        self._bound = bound_mib * MIB
        self._setbacks: dict[int, _Setback] = {}
        self._absent: dict[int, clips.Due] | None = None
        """Of open queries: kept, but not in this folder. None until they are looked for."""
        self._measure_at_s = 0.0
        self.table_stopped = False
        """It could record no clip, so each look would fetch the same one again."""

    async def run(self) -> None:
        complained = False
        while True:
            try:
                if not self.table_stopped:
                    await self._look()
                complained = False
            except (RefusedError, TimeoutError):
                pass  # The table or the archive is away, and says so itself.
            except Exception:
                if not complained:
                    _log.exception("clips cannot be kept")
                complained = True
            await asyncio.sleep(LOOK_EVERY_S)

    async def _look(self) -> None:
        if self._absent is None:
            self._absent = await self._archive.read(self._find_absent)
        due, said = await self._archive.read(_agenda)
        waiting = self._absent | {each.coup: each for each in due}
        for coup, sha256 in said.dropping:
            if coup not in waiting:
                self._files.remove(coup, sha256)
        self._setbacks = {coup: it for coup, it in self._setbacks.items() if coup in waiting}
        for each in waiting.values():
            setback = self._setbacks.get(each.coup)
            _, until_ms = cutting.span_of(each.opened_ms, each.ended_ms)
            is_recorded = now_ms() >= until_ms + cutting.WRITTEN_WITHIN_MS
            if is_recorded and (setback is None or time.monotonic() >= setback.retry_s):
                await self._try(each)
        await self._report_delay(said.delay)
        if time.monotonic() >= self._measure_at_s:
            await self._report_space()
            self._measure_at_s = time.monotonic() + MEASURE_EVERY_S

    def _find_absent(self, index: sqlite3.Connection, journal: History) -> dict[int, clips.Due]:
        """What a spare or a restored table should fetch again, while the recorder has it."""
        absent = {}
        for coup in sorted(clips.queried_coups(index)):
            kept, row = clips.kept_clip(index, journal, coup), find_coup(index, coup)
            if kept and row and row.ended_ms and not self._files.path_of(*kept.name).exists():
                absent[coup] = clips.Due(coup, row.opened_ms, row.ended_ms, now_ms())
        return absent

    async def _try(self, due: clips.Due) -> None:
        try:
            await self._keep(due)
        except cutting.NoRecordingError:
            await self._give_up(due, "no_recording")
        except cutting.TooLargeError:
            await self._give_up(due, "too_large")
        except _NoRoomError as error:
            self._put_off(due, "full", size=error.size)
        except RecorderError as error:
            failing_s = self._put_off(due, "recorder", str(error))
            if failing_s >= ALARM_AFTER_S and now_ms() - due.due_ms >= GIVE_UP_AFTER_MS:
                await self._give_up(due, "recorder")
        except TimeoutError:
            raise
        except OSError as error:
            self._put_off(due, "disk", f"{error.strerror}.")

    async def _keep(self, due: clips.Due) -> None:
        if (setback := self._setbacks.get(due.coup)) and setback.size:
            await self._to_drop(setback.size)
        since_ms, until_ms = cutting.span_of(due.opened_ms, due.ended_ms)
        may_catch_up = now_ms() < until_ms + LATE_END_MS
        try:
            footage, file = await self._cutter.cut(since_ms, until_ms)
        except cutting.NoRecordingError:
            if may_catch_up:
                return
            raise
        with file:
            if may_catch_up and footage.gaps and footage.gaps[-1][1] == until_ms:
                return
            if footage.size > self._bound:
                raise cutting.TooLargeError
            kept = ev.ClipKept(due.coup, footage)
            if not self._files.path_of(*kept.name).exists():
                await self._make_room(footage.size)
            await asyncio.to_thread(self._files.store, *kept.name, file)
        await self._record(kept)
        self._finished(due)

    async def _to_drop(self, size: int) -> tuple[int, list[ev.ClipKept]]:
        """What must go for a clip to fit, as of which position. Raises _NoRoomError."""
        sizes = await asyncio.to_thread(self._files.sizes)
        if (excess := sum(sizes.values()) + size - self._bound) <= 0:
            return 0, []
        kept, chosen = await self._archive.read(_kept), []
        for clip in kept.clips:
            if clip.coup not in kept.queried and (
                freed := sizes.get(self._files.path_of(*clip.name))
            ):
                chosen.append(clip)
                if (excess := excess - freed) <= 0:
                    return kept.position, chosen
        raise _NoRoomError(size)

    async def _make_room(self, size: int) -> None:
        seen, chosen = await self._to_drop(size)
        if chosen:
            await self._report_space(more=size)
        for clip in chosen:
            await self._record(ev.ClipDropped(*clip.name), seen)
            # The archive has only what is released, so a spare cannot have missed this drop.
            if await self._archive.read(partial(clips.kept_clip, coup=clip.coup)):
                raise TimeoutError
            self._files.remove(*clip.name)

    async def _give_up(self, due: clips.Due, cause: ev.ClipLoss) -> None:
        # A clip that was kept may still be in another machine's folder.
        if due.coup not in (self._absent or ()):
            await self._record(ev.ClipLost(due.coup, cause))
        self._finished(due)

    def _finished(self, due: clips.Due) -> None:
        self._setbacks.pop(due.coup, None)
        if self._absent:
            self._absent.pop(due.coup, None)
        self._measure_at_s = 0

    def _put_off(
        self, due: clips.Due, cause: ev.ClipDelay, detail: str = "", size: int = 0
    ) -> float:
        """Gives how long it has been failing so. Each wait is as long as all those before it."""
        now_s, earlier = time.monotonic(), self._setbacks.get(due.coup)
        if earlier is None or earlier.cause != cause:
            _log.warning("a clip cannot be kept yet", coup=due.coup, cause=detail or cause)
        since_s = earlier.since_s if earlier and earlier.cause == cause else now_s
        retry_s = now_s + min(now_s - since_s, LONGEST_RETRY_S)
        self._setbacks[due.coup] = _Setback(cause, detail, since_s, retry_s, size)
        return now_s - since_s

    async def _report_delay(self, said: ev.ClipDelay | None) -> None:
        """A recorder that is only restarting raises no alarm."""
        before_s = time.monotonic() - (0 if said == "recorder" else ALARM_AFTER_S)
        lasting = [
            each
            for each in self._setbacks.values()
            if each.cause != "recorder" or each.since_s <= before_s
        ]
        if lasting and all(each.cause != said for each in lasting):
            await self._record(ev.ClipsDelayed(lasting[0].cause, lasting[0].detail))
        elif said and not lasting:
            await self._record(ev.ClipsDelayed(None))

    async def _report_space(self, more: int = 0) -> None:
        """`more` is about to be added, and the alarm must come before anything is dropped."""
        was_low = (await self._archive.read(_agenda))[1].space_low
        used = sum((await asyncio.to_thread(self._files.sizes)).values())
        room = min(self._bound, used + self._files.free_bytes())
        is_low = used + more >= room * (LOW_UNTIL if was_low else LOW_FROM)
        if is_low != was_low:
            await self._record(ev.ClipSpaceLow(is_low, round(used / MIB), round(room / MIB)))

    async def _record(self, event: wire.ClipEvent, seen: int = 0) -> None:
        await self._table.request(lambda id_: wire.ClipNews(id_, event, seen), TABLE_TIMEOUT_S)


def _agenda(index: sqlite3.Connection, _: History) -> tuple[list[clips.Due], clips.Circumstances]:
    return clips.due_clips(index), clips.circumstances_of(index)


def _kept(index: sqlite3.Connection, journal: History) -> _Kept:
    kept = clips.kept_clips(index, journal)
    return _Kept(journal.until, kept, clips.queried_coups(index))
