"""`angel-eye`: the Angel Eye shoe, which numbers each frame and sends it three times.

One good copy is enough. So damage is only a notice when the numbers show that nothing was lost.
"""

import re
from dataclasses import replace
from functools import reduce
from operator import xor
from typing import Final

from drivers.codes import RANKS
from drivers.reading import CodecOptions, Reading

COPIES: Final = 3
SILENCE_S: Final = 0.5
MAX_NOISE_BYTES: Final = 256
CARD_FRAME_BYTES: Final = 8
HIDDEN: Final = 0x80
CARDS: Final = {
    HIDDEN | suit_number << 4 | rank_number: rank + suit
    for suit_number, suit in enumerate("DCSH", 1)
    for rank_number, rank in enumerate(RANKS, 1)
}

_MAX_FRAME_BYTES: Final = 38
_FRAME: Final = re.compile(rb"\x05([0-9][A-Za-z][^\x03\x05]{0,32}\x03)([0-9A-F]{2})")
_ERRORS: Final = {
    1: "an unreadable card",
    2: "an overdraw",
    3: "a button error",
    4: "a reversed card",
    5: "a reversed card",
    6: "a card with a bad code",
    7: "a time-out",
}
_FAILED_READS: Final = frozenset({1, 4, 5, 6})
_NOTICES: Final = {
    "S": "The shoe started.",
    "P": "The shoe is on standby.",
    "I": "The shoe revealed a baccarat card that was already drawn.",
    "i": "The shoe revoked a baccarat card that was already drawn.",
    "R": "The shoe reused a baccarat card that was already drawn.",
    "G": "The shoe gave a baccarat result.",
    "L": "The shoe's key lock was turned.",
    "M": "The shoe's preset was changed.",
}
_WHY_HIDDEN: Final = "The shoe hides cards, as for baccarat: set it to name each card as drawn."


class AngelEyeCodec:
    baud = 4800

    def __init__(self, options: CodecOptions) -> None:
        self._pending = b""
        self._last_byte_at = 0.0
        self._last_frame = _recall(options.memory)
        self._copies_due = 0

    def opened(self, now: float) -> bytes:
        return b""

    def feed(self, data: bytes, now: float) -> list[Reading]:
        self._last_byte_at = now
        stream, start = self._pending + data, 0
        readings = []
        for frame in _FRAME.finditer(stream):
            if int(frame[2], 16) == reduce(xor, frame[1]):
                # The frame's last byte is not counted, as it would not be if it came alone.
                readings += self._spill(stream[start : frame.end() - 1])
                noise = self._pending[: 1 - len(frame[0])]
                readings += self._read_frame(frame[0], noise)
                start = frame.end()
        return readings + self._spill(stream[start:])

    def tick(self, now: float) -> list[Reading]:
        return self.closed(now) if now - self._last_byte_at >= SILENCE_S else []

    def closed(self, now: float) -> list[Reading]:
        noise, self._pending = self._pending, b""
        readings = self._judge_noise(noise)
        self._copies_due = 0
        return readings

    def _spill(self, data: bytes) -> list[Reading]:
        """Keep the end of `data`, which may be the start of a frame, and report the rest."""
        spilt = max(0, len(data) - _MAX_FRAME_BYTES) // MAX_NOISE_BYTES * MAX_NOISE_BYTES
        self._pending = data[spilt:]
        return [_lost(data[at : at + MAX_NOISE_BYTES]) for at in range(0, spilt, MAX_NOISE_BYTES)]

    def _read_frame(self, frame: bytes, noise: bytes) -> list[Reading]:
        if frame == self._last_frame:
            self._copies_due = max(0, self._copies_due - 1)
            return _harmless(noise)
        readings = self._check_sequence(frame, noise)
        self._last_frame, self._copies_due = frame, COPIES - 1
        message, *more = _read_message(chr(frame[2]), frame[3:-3], frame)
        # Remembered, so that a copy that comes after a restart is not taken for a second card.
        return [*readings, replace(message, memory=frame.hex()), *more]

    def _check_sequence(self, frame: bytes, noise: bytes) -> list[Reading]:
        number = int(frame[1:2])
        if number == 0 or not self._last_frame:
            return self._judge_noise(noise)
        expected = int(self._last_frame[1:2]) % 9 + 1
        if number == expected:
            return _harmless(noise)
        detail = f"A message from the shoe was lost: number {number} came in place of {expected}."
        return [Reading("corrupt", raw=noise + frame, detail=detail)]

    def _judge_noise(self, noise: bytes) -> list[Reading]:
        """With no later number to go by: could these bytes be the remains of a new message?"""
        could_be_copies = len(noise) <= self._copies_due * len(self._last_frame)
        like_a_frame = len(noise) >= CARD_FRAME_BYTES or b"\x05" in noise or b"\x03" in noise
        return [_lost(noise)] if like_a_frame and not could_be_copies else _harmless(noise)


def _recall(memory: str) -> bytes:
    try:
        frame = bytes.fromhex(memory)
    except ValueError:  # Another protocol's memory: the reader was changed.
        return b""
    return frame if _FRAME.fullmatch(frame) else b""


def _lost(noise: bytes) -> Reading:
    return Reading("corrupt", raw=noise, detail="The shoe sent a message with no good copy.")


def _harmless(noise: bytes) -> list[Reading]:
    return [Reading("notice", raw=noise, detail="Noise on the line was skipped.")] if noise else []


def _read_message(kind: str, payload: bytes, raw: bytes) -> list[Reading]:
    if kind in "Dd":
        return _read_draw(payload, raw)
    if kind in "Ee":
        return [_read_error(payload, raw, cleared=kind == "e")]
    if kind == "C":
        return [Reading("cut", raw=raw)]
    detail = _NOTICES.get(kind, f"The shoe sent a message of the unknown type {kind}.")
    return [Reading("notice", raw=raw, detail=detail)]


def _read_draw(payload: bytes, raw: bytes) -> list[Reading]:
    card_byte = payload[1] if len(payload) == 2 else 0
    if card_byte in CARDS:
        return [Reading("card", CARDS[card_byte], raw)]
    if card_byte == HIDDEN:
        return [
            Reading("unread", raw=raw, detail=_WHY_HIDDEN),
            Reading("notice", detail=_WHY_HIDDEN),
        ]
    return [Reading("unread", raw=raw, detail="The shoe named something that is not a card.")]


def _read_error(payload: bytes, raw: bytes, *, cleared: bool) -> Reading:
    number = payload[0] & 0x3F if payload else 0
    error = _ERRORS.get(number, f"error {number}")
    if cleared:
        return Reading("notice", raw=raw, detail=f"The shoe cleared its report of {error}.")
    detail = f"The shoe reports {error}."
    return Reading("unread" if number in _FAILED_READS else "notice", raw=raw, detail=detail)
