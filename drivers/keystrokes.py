"""What a scanner in keyboard mode types, as the bytes that it would send on a serial line.

A key's code says where the key is, not what is on it, and the scanner chooses keys by the layout
that it is set to. Unless told which, each code is spelt in every layout, and is passed on only if
just one spelling makes sense. The key that is Q in the US is A in France, so some never do.
"""

import re
from typing import Final

from drivers.framing import MAX_FRAME_BYTES
from drivers.port_options import Layout
from drivers.reading import Reading

_NOTHING: Final = "\ufffd"
# Linux's key codes, row by row, from linux/input-event-codes.h.
_MAIN_KEYS: Final = (41, *range(2, 14), *range(16, 28), *range(30, 41), 43, 86, *range(44, 54))
_PLAIN_AND_SHIFTED: Final[dict[Layout, tuple[str, str]]] = {
    "us": (
        "`1234567890-=qwertyuiop[]asdfghjkl;'\\<zxcvbnm,./",
        '~!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"|>ZXCVBNM<>?',
    ),
    "fr": (
        "²&é\"'(-è_çà)=azertyuiop^$qsdfghjklmù*<wxcvbn,;:!",
        "~1234567890°+AZERTYUIOP¨£QSDFGHJKLM%µ>WXCVBN?./§",
    ),
    "de": (
        "^1234567890ß´qwertzuiopü+asdfghjklöä#<yxcvbnm,.-",
        "°!\"§$%&/()=?`QWERTZUIOPÜ*ASDFGHJKLÖÄ'>YXCVBNM;:_",
    ),
}
_WITH_ALT_GR: Final[dict[Layout, dict[int, str]]] = {
    "us": {},
    "fr": dict(zip(range(3, 14), "~#{[|`\\^@]}", strict=True)),
    "de": {8: "{", 9: "[", 10: "]", 11: "}", 12: "\\", 16: "@", 27: "~", 86: "|"},
}
_KEYPAD_DIGITS: Final = dict(
    zip((82, 79, 80, 81, 75, 76, 77, 71, 72, 73), "0123456789", strict=True)
)
_IN_EVERY_LAYOUT: Final = _KEYPAD_DIGITS | dict(
    zip((28, 96, 15, 57, 55, 74, 78, 83, 98), "\r\r\t *-+./", strict=True)
)
_SHIFTS: Final = frozenset({42, 54})
_CONTROLS: Final = frozenset({29, 97})
_ALT: Final = 56
_ALT_GR: Final = 100
_MODIFIERS: Final = _SHIFTS | _CONTROLS | {_ALT, _ALT_GR}
_LOCKS: Final = frozenset({58, 69})
"""Caps Lock and Num Lock, which some scanners press to undo the host's. Case does not matter."""
_ENDS: Final = frozenset("\r\n\t\x03")
_LETTERS_AND_DIGITS: Final = re.compile(r"\x02?(\][A-Za-z])?[0-9A-Za-z ]*")

LAYOUTS: Final = tuple(_PLAIN_AND_SHIFTED)
LAYOUT_NOTICES: Final[dict[tuple[Layout, ...], str]] = {
    ("us",): "The scanner types as a US keyboard.",
    ("fr",): "The scanner types as a French keyboard.",
    ("de",): "The scanner types as a German keyboard.",
    ("us", "de"): "The scanner types as a US keyboard, or as a German one, which swaps Y and Z.",
}


class KeyDecoder:
    """Gives a code whole, or a reading where there is no code to give."""

    def __init__(self, layout: Layout | None = None) -> None:
        self._spellings = dict.fromkeys([layout] if layout else LAYOUTS, "")
        self._held: set[int] = set()
        self._alt_digits = ""
        self._damaged = False
        self._noticed: set[str] = set()

    @property
    def in_mid_code(self) -> bool:
        return self._damaged or any(self._spellings.values())

    def press(self, key: int) -> list[bytes | Reading]:
        if key in _MODIFIERS:
            self._held.add(key)
        elif _ALT in self._held and key in _KEYPAD_DIGITS:
            self._alt_digits = (self._alt_digits + _KEYPAD_DIGITS[key])[:5]
        elif key not in _LOCKS:
            return self._add({each: self._character(key, each) for each in self._spellings})
        return []

    def release(self, key: int) -> list[bytes | Reading]:
        self._held.discard(key)
        if key != _ALT or not self._alt_digits:
            return []
        # Alt with a number on the keypad is that character, in any layout.
        number, self._alt_digits = int(self._alt_digits), ""
        return self._add(dict.fromkeys(self._spellings, chr(number) if number < 128 else _NOTHING))

    def keys_lost(self) -> list[bytes | Reading]:
        """Nothing counts up to the next ending, since the rest of a code may be another code."""
        self._held.clear()
        self._alt_digits, self._damaged = "", True
        return [Reading("corrupt", detail="Some of the scanner's keys were lost.")]

    def finish(self, ending: str = "") -> list[bytes | Reading]:
        """The code has ended, or the keys have stopped."""
        spellings, self._spellings = self._spellings, dict.fromkeys(self._spellings, "")
        if self._damaged:
            self._damaged = False
            return []
        likely = (
            {each: text for each, text in spellings.items() if _LETTERS_AND_DIGITS.fullmatch(text)}
            or {each: text for each, text in spellings.items() if text.isascii()}
            or spellings
        )
        if len(set(likely.values())) > 1:
            return [_ambiguous(likely)]
        typed = (next(iter(likely.values())) + ending).encode()
        notice = self._notice(tuple(likely)) if len(likely) < len(spellings) else []
        return [*notice, typed] if typed else []

    def _character(self, key: int, layout: Layout) -> str:
        if key in _IN_EVERY_LAYOUT:
            return _IN_EVERY_LAYOUT[key]
        if _ALT_GR in self._held or (_ALT in self._held and self._held & _CONTROLS):
            return _WITH_ALT_GR[layout].get(key, _NOTHING)
        if key not in _MAIN_KEYS or _ALT in self._held:
            return _NOTHING
        character = _PLAIN_AND_SHIFTED[layout][bool(self._held & _SHIFTS)][_MAIN_KEYS.index(key)]
        if self._held & _CONTROLS:
            return chr(ord(character) & 0x1F) if "@" <= character <= "z" else _NOTHING
        return character

    def _add(self, characters: dict[Layout, str]) -> list[bytes | Reading]:
        if endings := _ENDS.intersection(characters.values()):
            return self.finish(min(endings))
        for layout, character in characters.items():
            self._spellings[layout] += character
        if max(map(len, self._spellings.values())) <= MAX_FRAME_BYTES:
            return []
        self.finish()
        self._damaged = True
        return [Reading("corrupt", detail="The scanner is typing with no end of message.")]

    def _notice(self, layouts: tuple[Layout, ...]) -> list[Reading]:
        notice = LAYOUT_NOTICES.get(layouts)
        if notice is None or notice in self._noticed:
            return []
        self._noticed.add(notice)
        return [Reading("notice", detail=notice)]


def _ambiguous(spellings: dict[Layout, str]) -> Reading:
    choices = ", ".join(f"{text[:24]!r} in {layout}" for layout, text in spellings.items())
    return Reading(
        "unread", detail=f"These keys spell {choices}: set `keyboard` to the scanner's layout."
    )
