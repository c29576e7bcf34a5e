"""Seven-bit text from a port that passes eight: a pty, a network box, or a careless adapter."""

from typing import Final

_LOW_SEVEN: Final = bytes(range(128)) * 2


class Parity:
    """A port that applies the framing clears bit 7, and one that does not leaves the parity there.

    Which it is shows in the first sound message with that bit set, and holds until `reset`.
    """

    def __init__(self, framing: str) -> None:
        self._has_seven_bits = framing[0] == "7"
        self._remainder = {"E": 0, "O": 1}.get(framing[1]) if self._has_seven_bits else None
        self._is_visible = False

    def reset(self) -> None:
        self._is_visible = False

    def strip(self, data: bytes) -> bytes:
        return data.translate(_LOW_SEVEN) if self._has_seven_bits else data

    def accepts(self, message: bytes) -> bool:
        if self._remainder is None or (message.isascii() and not self._is_visible):
            return True
        is_sound = all(byte.bit_count() % 2 == self._remainder for byte in message)
        self._is_visible |= is_sound and not message.isascii()
        return is_sound
