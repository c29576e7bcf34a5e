"""Cutting a stream of text into frames, in bounded memory."""

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from drivers.parity import Parity
from drivers.reading import CodecOptions, Reading

MAX_FRAME_BYTES: Final = 128
SPILL_BYTES: Final = 1024
TEXT_PATIENCE_S: Final = 1.5
"""How long the start of a frame waits for its end: a network box may stall in mid-frame."""
NOISE_PATIENCE_S: Final = 0.2
"""Noise is cleared sooner, so that it does not spoil the next card."""

_COULD_BE_A_FRAME: Final = re.compile(rb"[\s\x03 -~]{0,%d}" % MAX_FRAME_BYTES)


class Frame(NamedTuple):
    text: bytes
    """With whatever ended it, and with no parity bits."""
    raw: bytes
    at: float


class TextFramer:
    """Hands each frame to `read_frame`. No byte goes unreported.

    A frame ends with any byte of `ends`, with the byte after `checked_end` whatever that is,
    or with a silence of the options' `end_ms`.
    """

    def __init__(
        self,
        ends: bytes,
        read_frame: Callable[[Frame], list[Reading]],
        options: CodecOptions,
        checked_end: bytes = b"",
    ) -> None:
        self._an_end = re.compile(b"[%s]" % re.escape(ends + checked_end))
        self._checked_end = checked_end
        self._read_frame = read_frame
        self._parity = Parity(options.framing)
        self._end_s = options.end_ms / 1000
        self._pending = b""
        self._check_is_due = False
        self._last_byte_at = 0.0

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self.tick(now) if self._end_s else []
        self._last_byte_at = now
        text, start = self._parity.strip(data), 0
        while start < len(data):
            if self._check_is_due:
                readings += self._finish(data[start : start + 1])
                start += 1
            elif end := self._an_end.search(text, start):
                readings += self._keep(data[start : end.start()])
                start = end.end()
                if end[0] == self._checked_end:
                    self._pending += data[end.start() : start]
                    self._check_is_due = True
                else:
                    readings += self._finish(data[end.start() : start])
            else:
                return readings + self._keep(data[start:])
        return readings

    def tick(self, now: float) -> list[Reading]:
        if not self._pending:
            return []
        if self._end_s:
            return self._finish(b"") if now >= self._last_byte_at + self._end_s else []
        hopeful = _COULD_BE_A_FRAME.fullmatch(self._parity.strip(self._pending))
        patience_s = TEXT_PATIENCE_S if hopeful else NOISE_PATIENCE_S
        return self._give_up() if now - self._last_byte_at >= patience_s else []

    def closed(self) -> list[Reading]:
        self._parity.reset()
        return self._give_up()

    def _finish(self, end: bytes) -> list[Reading]:
        raw = self._take() + end
        if not self._parity.accepts(raw):
            return [Reading("corrupt", raw=raw, detail="A byte came with the wrong parity.")]
        return self._read_frame(Frame(self._parity.strip(raw), raw, self._last_byte_at))

    def _give_up(self) -> list[Reading]:
        left = self._take()
        if not self._parity.strip(left).strip():
            return []
        return [Reading("corrupt", raw=left, detail="A message from the reader never ended.")]

    def _take(self) -> bytes:
        taken, self._pending, self._check_is_due = self._pending, b"", False
        return taken

    def _keep(self, data: bytes) -> list[Reading]:
        # A frame's length is always left behind: it may hold the start of a good frame, and
        # it keeps the tail of a long run of noise from passing for a short code.
        pending = self._pending + data
        spills = max(0, len(pending) - MAX_FRAME_BYTES) // SPILL_BYTES
        self._pending = pending[spills * SPILL_BYTES :]
        return [
            Reading(
                "corrupt",
                raw=pending[start : start + SPILL_BYTES],
                detail="The reader is sending bytes with no end of message.",
            )
            for start in range(0, spills * SPILL_BYTES, SPILL_BYTES)
        ]
