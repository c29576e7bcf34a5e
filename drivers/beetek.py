"""`beetek`: the Bee-Tek USPC shoe, which sends `[Mode]<Body>` as text, with no checksum."""

import re
from typing import Final

from drivers.codes import TEXT_CODES
from drivers.framing import Frame, TextFramer
from drivers.reading import CodecOptions, Reading

_MESSAGE: Final = re.compile(rb"(?:\[[\w ]{1,40}\] ?)?<([ -;=?-~]{1,80})>\Z")
_FAILED_READ: Final = re.compile(r"Game|Alarm: ?E3\b.*|Alarm:.*Card Not Read.*")
_WARNING: Final = re.compile(r"W0x[0-9A-Fa-f]+")


class BeetekCodec:
    baud = 9600

    def __init__(self, options: CodecOptions) -> None:
        self._framer = TextFramer(b">", _read_frame, options)

    def opened(self, now: float) -> bytes:
        return b""

    def feed(self, data: bytes, now: float) -> list[Reading]:
        return self._framer.feed(data, now)

    def tick(self, now: float) -> list[Reading]:
        return self._framer.tick(now)

    def closed(self, now: float) -> list[Reading]:
        return self._framer.closed()


def _read_frame(frame: Frame) -> list[Reading]:
    message = _MESSAGE.search(frame.text)
    if not message:
        return [_damaged(frame.raw)]
    start = message.start()
    reading = _read_body(message[1].decode("ascii"), frame.raw[start:])
    # What stands before a good message may be the remains of another card.
    return [_damaged(frame.raw[:start]), reading] if frame.text[:start].strip() else [reading]


def _read_body(body: str, raw: bytes) -> Reading:
    if body.startswith("Card:"):
        code = body.removeprefix("Card:").strip()
        if card := TEXT_CODES.get(code.upper()):
            return Reading("card", card, raw)
        return Reading("unread", raw=raw, detail=f"The shoe named {code!r}, which is not a card.")
    if _FAILED_READ.fullmatch(body):
        return Reading("unread", raw=raw, detail="The shoe could not read a card.")
    if body.startswith("Alarm:"):
        alarm = body.removeprefix("Alarm:").strip()
        return Reading("notice", raw=raw, detail=f"The shoe raised the alarm {alarm}.")
    if _WARNING.fullmatch(body):
        return Reading("notice", raw=raw, detail=f"The shoe gave the warning {body}.")
    # With no checksum, a message that we do not know may be a card with one bit wrong.
    return _damaged(raw)


def _damaged(raw: bytes) -> Reading:
    return Reading("corrupt", raw=raw, detail="The shoe sent a damaged or unknown message.")
