"""Listening in on a reader for `croupier probe`, and advising on what is heard."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Final

from drivers.capture import Read
from drivers.diagnosis import BETWEEN_CODES_S, Diagnosis, examine
from drivers.framing import TEXT_PATIENCE_S
from drivers.reading import Codec, CodecOptions, Reading
from drivers.registry import make_codec

SAMPLE_BYTES: Final = 4096
LONGEST_WAIT_S: Final = 1.0
"""A reader that is never silent is examined this often."""


class Tap:
    """Wraps a protocol's codec: passes each read to `record`, and adds advice as notices."""

    def __init__(
        self, protocol: str, baud: int | None, options: CodecOptions, record: Callable[[Read], None]
    ) -> None:
        self._codec: Codec = make_codec(protocol, options)
        self.baud = baud or self._codec.baud
        self._protocol = protocol
        self._options = options
        self._record = record
        self._sample: list[Read] = []
        self._sample_bytes = 0
        self._read_at: float | None = None
        self._examine_at: list[float] = []
        self._unexamined_since = math.inf
        self._advice_given: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        """All else is the codec's own, with whatever it may ask of the link."""
        return getattr(self._codec, name)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        read = Read(0 if self._read_at is None else now - self._read_at, data)
        self._record(read)
        self._keep(read)
        self._read_at = now
        # Half a frame looks like anything, so advice waits for a pause, and then for a long one.
        self._examine_at = [now + BETWEEN_CODES_S, now + TEXT_PATIENCE_S]
        self._unexamined_since = min(self._unexamined_since, now)
        is_overdue = now - self._unexamined_since >= LONGEST_WAIT_S
        return self._codec.feed(data, now) + (self._advise(0) if is_overdue else [])

    def tick(self, now: float) -> list[Reading]:
        readings = self._codec.tick(now)
        if self._examine_at and now >= self._examine_at[0]:
            del self._examine_at[0]
            readings += self._advise(BETWEEN_CODES_S if self._examine_at else TEXT_PATIENCE_S)
        return readings

    def closed(self, now: float) -> list[Reading]:
        return self._codec.closed(now) + (self._advise(math.inf) if self._examine_at else [])

    def diagnosis(
        self, silent_s: float = math.inf, code_map: Mapping[str, str] | None = None
    ) -> Diagnosis:
        """Of the latest bytes. Call it on the link's thread, or once the link has stopped."""
        options = replace(self._options, code_map=code_map or self._options.code_map)
        return examine(self._sample, silent_s, self._protocol, self.baud, options)

    def _keep(self, read: Read) -> None:
        self._sample.append(read)
        self._sample_bytes += len(read.data)
        if self._sample_bytes <= SAMPLE_BYTES:
            return
        # Cut at the longest pause, since the end of a code would pass for an unknown one.
        cuts = range(max(1, len(self._sample) // 4), len(self._sample) // 2 + 1)
        del self._sample[: max(cuts, key=lambda at: self._sample[at].pause_s, default=0)]
        self._sample_bytes = sum(len(each.data) for each in self._sample)

    def _advise(self, silent_s: float) -> list[Reading]:
        self._unexamined_since = math.inf
        texts = [each.text for each in self.diagnosis(silent_s).advice]
        news = [text for text in texts if text not in self._advice_given]
        self._advice_given.update(news)
        return [Reading("notice", detail=text) for text in news]


def once_each(readings: Iterable[Reading]) -> Iterator[Reading]:
    """With unique codes: a tag is a card the first time only, as at the table."""
    seen = set()
    for reading in readings:
        if reading.card and reading.code not in seen:
            seen.add(reading.code)
            yield reading
        elif reading.lingering and (reading.card or not reading.just_opened):
            continue
        elif reading.card:
            yield Reading("notice", raw=reading.raw, detail=f"This {reading.card} was read before.")
        else:
            yield reading


class Diverted:
    """Wraps a codec, and hands its readings past the link, which would sum up a deck of unknown
    codes as chatter. The link is left only the replies to send."""

    def __init__(self, codec: Tap, deliver: Callable[[Reading], None]) -> None:
        self._codec = codec
        self._deliver = deliver

    def __getattr__(self, name: str) -> Any:
        """All else is the codec's own, with whatever it may ask of the link."""
        return getattr(self._codec, name)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        return self._divert(self._codec.feed(data, now))

    def tick(self, now: float) -> list[Reading]:
        return self._divert(self._codec.tick(now))

    def closed(self, now: float) -> list[Reading]:
        return self._divert(self._codec.closed(now))

    def _divert(self, readings: list[Reading]) -> list[Reading]:
        for reading in readings:
            self._deliver(reading)
        return [Reading("reply", reply=each.reply) for each in readings if each.reply]
