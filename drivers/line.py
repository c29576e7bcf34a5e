"""`line`: barcode scanners, and any reader that sends one code as text for each card."""

import math
from dataclasses import replace
from functools import reduce
from operator import xor
from typing import Final

from drivers.codes import CodeBook
from drivers.framing import Frame, TextFramer
from drivers.reading import CodecOptions, Reading
from drivers.tags import TagField

STX: Final = b"\x02"
ETX: Final = b"\x03"
LINE_ENDS: Final = b"\r\n\t"


class LineCodec:
    baud = 9600

    def __init__(self, options: CodecOptions) -> None:
        self.end_s = options.end_ms / 1000
        self._codes = CodeBook(options)
        self._is_checked = options.check == "xor"
        if self._is_checked:
            self._framer = TextFramer(STX, self._read_checked, options, checked_end=ETX)
        else:
            self._framer = TextFramer(LINE_ENDS + STX + ETX, self._read_unchecked, options)
        self._field = TagField() if options.unique_codes else None
        self._repeat_s = options.repeat_ms / 1000
        self._last_code = ""
        self._last_code_at = -math.inf

    def opened(self, now: float) -> bytes:
        if self._field:
            self._field.opened(now)
        return b""

    def feed(self, data: bytes, now: float) -> list[Reading]:
        return self._framer.feed(data, now)

    def tick(self, now: float) -> list[Reading]:
        return self._framer.tick(now)

    def closed(self, now: float) -> list[Reading]:
        return self._framer.closed()

    def _read_unchecked(self, frame: Frame) -> list[Reading]:
        code = frame.text.rstrip(LINE_ENDS + STX + ETX)
        if code.strip(b" ") and frame.text.endswith(STX):
            return [_corrupt(frame, "A message was cut short by the next.")]
        return self._read_code(code, frame)

    def _read_checked(self, frame: Frame) -> list[Reading]:
        # A line ending may follow the last message's check byte, and is not part of this one.
        body, _, check = frame.text.lstrip(LINE_ENDS).partition(ETX)
        if not check:
            is_blank = not frame.text.removesuffix(STX).strip()
            return [] if is_blank else [_corrupt(frame, "A message came with no check byte.")]
        if reduce(xor, body + ETX) != check[0]:
            return [_corrupt(frame, "A message came with a wrong check byte.")]
        return self._read_code(body.rstrip(LINE_ENDS), frame)

    def _read_code(self, code: bytes, frame: Frame) -> list[Reading]:
        if not code.strip(b" ") or self._codes.ignores(code):
            return []
        reading = self._codes.read(code, frame.raw)
        if self._field:
            return [heard] if (heard := self._field.hear(reading, frame.at)) else []
        return [self._check_for_repeat(reading, frame.at) if reading.kind == "card" else reading]

    def _check_for_repeat(self, reading: Reading, now: float) -> Reading:
        """Two equal cards in a row are legal, so a quick second read is a doubt, never dropped."""
        since_s = now - self._last_code_at if reading.code == self._last_code else math.inf
        self._last_code, self._last_code_at = reading.code, now
        if since_s >= self._repeat_s:
            return reading
        detail = f"The same code came again after {since_s * 1000:.0f} ms."
        return replace(reading, kind="repeat", detail=detail)


def _corrupt(frame: Frame, detail: str) -> Reading:
    return Reading("corrupt", raw=frame.raw, detail=detail)
