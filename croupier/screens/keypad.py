"""The sixteen keys of a numeric keypad, by one name each, whether NumLock is on or off."""

from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

ENTER: Final = "Enter"
BACK: Final = "."
SPACE: Final = "Space"
BOUNCE_MS: Final = 2
"""No finger lifts and presses again so fast."""

_WITHOUT_NUMLOCK: Final[dict[int, str]] = {
    Qt.Key.Key_Insert: "0",
    Qt.Key.Key_End: "1",
    Qt.Key.Key_Down: "2",
    Qt.Key.Key_PageDown: "3",
    Qt.Key.Key_Left: "4",
    Qt.Key.Key_Clear: "5",
    Qt.Key.Key_Right: "6",
    Qt.Key.Key_Home: "7",
    Qt.Key.Key_Up: "8",
    Qt.Key.Key_PageUp: "9",
}
_ALIASES: Final[dict[int, str]] = {
    Qt.Key.Key_Enter: ENTER,
    Qt.Key.Key_Return: ENTER,
    Qt.Key.Key_Space: SPACE,
    Qt.Key.Key_Comma: BACK,
    Qt.Key.Key_Delete: BACK,
    Qt.Key.Key_Backspace: BACK,
    Qt.Key.Key_Escape: BACK,
}
_CHORDS: Final = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


def key_name(event: QKeyEvent) -> str | None:
    """`ENTER`, `BACK`, `SPACE`, or the character on the key, with letters as capitals."""
    key = event.key()
    if event.modifiers() & _CHORDS:
        return None
    if event.modifiers() & Qt.KeyboardModifier.KeypadModifier and key in _WITHOUT_NUMLOCK:
        return _WITHOUT_NUMLOCK[key]
    if key in _ALIASES:
        return _ALIASES[key]
    return chr(key) if Qt.Key.Key_Space < key <= Qt.Key.Key_AsciiTilde else None


class Presses:
    """Tells a fresh press from the repeat of a key held down.

    X11 repeats a key as a release and a press with one timestamp. Qt marks the pair only if both
    have arrived when it looks at the first, and on a busy machine it misses some.
    """

    def __init__(self) -> None:
        self._released: dict[int, int] = {}

    def note_release(self, event: QKeyEvent) -> None:
        self._released[event.key()] = event.timestamp()

    def is_fresh(self, event: QKeyEvent) -> bool:
        released_ms = self._released.get(event.key())
        at_once = released_ms and 0 <= event.timestamp() - released_ms < BOUNCE_MS
        return not (event.isAutoRepeat() or at_once)
