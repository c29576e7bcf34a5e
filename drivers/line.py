"""`line`: barcode scanners, and any reader that sends one code as text for each card."""

import math
from dataclasses import replace
from typing import Final

from drivers.codes import CodeBook
from drivers.framing import TextFramer
from drivers.reading import CodecOptions, Reading

STX: Final = b"\x02"
ETX: Final = b"\x03"


class LineCodec:
    baud = 9600

    def __init__(self, options: CodecOptions) -> None:
        self._codes = CodeBook(options)
        self._framer = TextFramer(b"\r\n\t" + STX + ETX, self._read_frame)
        self._repeat_s = options.repeat_ms / 1000
        self._last_code = ""
        self._last_code_at = -math.inf

    def opened(self, now: float) -> bytes:
        return b""

    def feed(self, data: bytes, now: float) -> list[Reading]:
        return self._framer.feed(data, now)

    def tick(self, now: float) -> list[Reading]:
        return self._framer.tick(now)

    def closed(self, now: float) -> list[Reading]:
        return self._framer.give_up()

    def _read_frame(self, frame: bytes, now: float) -> list[Reading]:
        code = frame[:-1]
        if not code.strip(b" "):
            return []
        if frame.endswith(STX):
            return [Reading("corrupt", raw=frame, detail="A message was cut short by the next.")]
        reading = self._codes.read(code, frame)
        if reading.kind == "card":
            reading = self._check_for_repeat(reading, now)
        return [reading]

    def _check_for_repeat(self, reading: Reading, now: float) -> Reading:
        """Two equal cards in a row are legal, so a quick second read is a doubt, never dropped."""
        since_s = now - self._last_code_at if reading.code == self._last_code else math.inf
        self._last_code, self._last_code_at = reading.code, now
        if since_s >= self._repeat_s:
            return reading
        detail = f"The same code came again after {since_s * 1000:.0f} ms."
        return replace(reading, kind="repeat", detail=detail)
