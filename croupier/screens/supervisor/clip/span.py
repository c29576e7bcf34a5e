"""A clip's times as positions: milliseconds from the start of its file."""

from datetime import datetime, timedelta
from typing import NamedTuple

from croupier.wire.queries.replies import Clip


class Gap(NamedTuple):
    start: int
    end: int


class Span:
    """`start` and `end` take in any gap at either end, which the file leaves off.

    The recorder times a frame when it arrives, which is `camera_delay_ms` after it was filmed.
    """

    def __init__(self, clip: Clip, camera_delay_ms: int) -> None:
        self._clip, self._delay_ms = clip, camera_delay_ms
        self.start, self.end = clip.position_ms(clip.since), clip.position_ms(clip.until)
        self.gaps = [Gap(*map(clip.position_ms, (gap.since, gap.until))) for gap in clip.gaps]
        self.first = gap.end if (gap := self.gap_at(self.start)) else self.start
        """Of the first frame."""

    def __contains__(self, position: int) -> bool:
        return self.start <= position <= self.end

    def position_of(self, at: str) -> int:
        return self._clip.position_ms(at) + self._delay_ms

    def time_at(self, position: int) -> str:
        after = timedelta(milliseconds=position - self._delay_ms)
        return (datetime.fromisoformat(self._clip.starts_at) + after).isoformat()

    def gap_at(self, position: int) -> Gap | None:
        position = min(position, self.end - 1)
        return next((gap for gap in self.gaps if gap.start <= position < gap.end), None)
