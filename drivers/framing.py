"""Cutting a stream of text into frames, in bounded memory."""

import re
from collections.abc import Callable
from typing import Final

from drivers.reading import Reading

MAX_FRAME_BYTES: Final = 128
SPILL_BYTES: Final = 1024
TEXT_PATIENCE_S: Final = 1.5
"""How long the start of a frame waits for its end: a network box may stall in mid-frame."""
NOISE_PATIENCE_S: Final = 0.2
"""Noise is cleared sooner, so that it does not spoil the next card."""

_COULD_BE_A_FRAME: Final = re.compile(rb"[\s -~]{0,%d}" % MAX_FRAME_BYTES)


class TextFramer:
    """Hands each frame, with the byte that ended it, to `read_frame`. No byte goes unreported."""

    def __init__(self, ends: bytes, read_frame: Callable[[bytes, float], list[Reading]]) -> None:
        self._after_an_end = re.compile(b"(?<=[%s])" % re.escape(ends))
        self._read_frame = read_frame
        self._pending = b""
        self._last_byte_at = 0.0

    def feed(self, data: bytes, now: float) -> list[Reading]:
        self._last_byte_at = now
        *ended, rest = self._after_an_end.split(data)
        readings = []
        for piece in ended:
            readings += self._keep(piece[:-1])
            frame, self._pending = self._pending + piece[-1:], b""
            readings += self._read_frame(frame, now)
        return readings + self._keep(rest)

    def tick(self, now: float) -> list[Reading]:
        hopeful = _COULD_BE_A_FRAME.fullmatch(self._pending)
        patience_s = TEXT_PATIENCE_S if hopeful else NOISE_PATIENCE_S
        return self.give_up() if now - self._last_byte_at >= patience_s else []

    def give_up(self) -> list[Reading]:
        left, self._pending = self._pending, b""
        if not left.strip():
            return []
        return [Reading("corrupt", raw=left, detail="A message from the reader never ended.")]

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
