"""Telling a tag that has just come into a reader's field from one that is lying in it."""

import math
from dataclasses import replace
from typing import Final, NamedTuple

from drivers.reading import Reading

SECOND_READ_S: Final = 0.3
LONGEST_GAP_S: Final = 1.0
"""A tag that has been repeating may go unheard for this long, and still be there."""
JUST_OPENED_S: Final = 1.0
REPORT_EVERY_S: Final = 0.4
MAX_TAGS: Final = 512


class _Presence(NamedTuple):
    until: float
    reported_at: float


class TagField:
    """The tags in the field. Whether a tag counts as a card is for the table to decide."""

    def __init__(self) -> None:
        self._tags: dict[str, _Presence] = {}
        self._opened_at = -math.inf

    def opened(self, now: float) -> None:
        self._tags.clear()
        self._opened_at = now

    def hear(self, reading: Reading, now: float) -> Reading | None:
        """The reading, marked if its tag lingers. None if there is no need to say so again yet."""
        if not reading.code:
            return reading
        before = self._tags.pop(reading.code, None)
        if len(self._tags) >= MAX_TAGS:
            del self._tags[next(iter(self._tags))]
        if before and now <= before.until:
            # The cut card has had its effect, and must not finish the next shoe too.
            is_due = now - before.reported_at >= REPORT_EVERY_S and reading.kind != "cut"
            reported_at = now if is_due else before.reported_at
            self._tags[reading.code] = _Presence(now + LONGEST_GAP_S, reported_at)
            return replace(reading, lingering=True) if is_due else None
        just_opened = now - self._opened_at <= JUST_OPENED_S
        gap_s = LONGEST_GAP_S if just_opened else SECOND_READ_S
        self._tags[reading.code] = _Presence(now + gap_s, now)
        return replace(reading, lingering=just_opened, just_opened=just_opened)
