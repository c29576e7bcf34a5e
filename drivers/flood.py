"""Keeping a chattering reader from filling the journal, without hiding that it chatters."""

from dataclasses import dataclass, replace
from typing import Final

from drivers.reading import Kind, Reading

MAX_RAW_BYTES: Final = 256
MAX_DETAIL_CHARACTERS: Final = 300


@dataclass(slots=True)
class _Allowance:
    """A token bucket. What it will not let through is counted, and summed up in one reading."""

    summed_up_as: Kind
    burst: int
    interval_s: float
    spent: float = 0
    folded: int = 0
    sample: Reading | None = None

    def earn(self, tokens: float) -> None:
        self.spent = max(0, self.spent - tokens)

    def admit(self, reading: Reading) -> bool:
        if self.folded or self.spent + 1 > self.burst:
            self.folded += 1
            self.sample = self.sample or reading
            return False
        self.spent += 1
        return True

    def sum_up(self, *, at_once: bool) -> list[Reading]:
        if self.sample is None or not (at_once or self.spent + 1 <= self.burst):
            return []
        first = self.sample.detail or self.sample.kind
        detail = f"The reader is chattering. {self.folded} more like this: {first}"
        summary = Reading(self.summed_up_as, raw=self.sample.raw, detail=detail)
        self.spent = min(self.burst, self.spent + 1)
        self.folded, self.sample = 0, None
        return [summary]


class FloodGate:
    """Cards always pass. Any other kind passes in a burst, and then as a summary now and again."""

    def __init__(self) -> None:
        doubts = _Allowance("corrupt", burst=100, interval_s=2)
        damage = _Allowance("corrupt", burst=20, interval_s=2)
        notices = _Allowance("notice", burst=256, interval_s=10)
        cuts = _Allowance("cut", burst=10, interval_s=10)
        self._all = (doubts, damage, notices, cuts)
        self._allowances: dict[Kind, _Allowance] = {
            "unread": doubts,
            "repeat": doubts,
            "corrupt": damage,
            "notice": notices,
            "cut": cuts,
        }
        self._earned_at: float | None = None

    def admit(self, readings: list[Reading], now: float) -> list[Reading]:
        """What to record of `readings`. Call it with none as time passes, for the summaries."""
        elapsed_s = 0 if self._earned_at is None else now - self._earned_at
        self._earned_at = now
        admitted = []
        for allowance in self._all:
            allowance.earn(elapsed_s / allowance.interval_s)
            admitted += allowance.sum_up(at_once=False)
        for reading in readings:
            admitted += self._admit(_trimmed(reading))
        return admitted

    def flush(self) -> list[Reading]:
        return [summary for each in self._all for summary in each.sum_up(at_once=True)]

    def _admit(self, reading: Reading) -> list[Reading]:
        if reading.lingering:  # The codec has thinned these out, and they tell of no new fault.
            return [*self.flush(), reading] if reading.just_opened else [reading]
        allowance = self._allowances.get(reading.kind)
        if allowance is not None and not allowance.admit(reading):
            if reading.reply or reading.memory is not None:
                return [Reading("reply", reply=reading.reply, memory=reading.memory)]
            return []
        if reading.kind != "card":
            return [reading]
        # A reader that names cards is working. And a doubt must stand before any later card.
        summaries = self.flush()
        for each in self._all:
            each.earn(1)
        return [*summaries, reading]


def _trimmed(reading: Reading) -> Reading:
    if len(reading.raw) <= MAX_RAW_BYTES and len(reading.detail) <= MAX_DETAIL_CHARACTERS:
        return reading
    return replace(
        reading, raw=reading.raw[:MAX_RAW_BYTES], detail=reading.detail[:MAX_DETAIL_CHARACTERS]
    )
