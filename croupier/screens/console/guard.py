"""Keeps a key that is hit twice, or a button that is tapped twice, from taking two steps."""

import time
from collections.abc import Callable
from typing import Final, TypeAlias

from PySide6.QtCore import QRect

PAUSE_S: Final = 0.5

Touch: TypeAlias = str | QRect
"""A key's name, or where a button was: another may have taken its place by the second tap."""


class Guard:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._last: Touch | None = None
        self._until = 0.0
        self._awaiting = False

    def allows(self, touch: Touch) -> bool:
        if self._awaiting:
            return False
        if self.clock() >= self._until:
            return True
        if isinstance(touch, QRect) and isinstance(self._last, QRect):
            return not touch.intersects(self._last)
        return self._last is not None and touch != self._last

    def note(self, touch: Touch | None) -> None:
        """Be deaf to this touch for a moment; with None, to all."""
        self._last, self._until = touch, self.clock() + PAUSE_S

    def await_reply(self) -> None:
        self._awaiting = True

    def replied(self) -> None:
        """The pause runs from when the step shows, however slow the table was."""
        self._awaiting = False
        self.note(self._last)
