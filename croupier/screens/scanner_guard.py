"""Keeps a scanner in keyboard mode from working a screen.

A key is held back until it is clear that no other follows it closely. If one does, both are
dropped, with all that comes until the keys fall quiet.
"""

import time
from typing import Final

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit
from shiboken6 import isValid

from croupier.screens.keypad import Presses

BURST_MS: Final = 50
"""A scanner's keys are closer together than this, and a person's are not."""
QUIET_MS: Final = 200
"""A scanner may pause within a code, or before its ending."""
_LAST_LOOK_MS: Final = 2
_MODIFIERS: Final = frozenset(
    {Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta}
)


class ScannerGuard(QObject):
    """Install it as the event filter of each window or widget that takes keys."""

    caught = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._presses = Presses()
        self._held: list[tuple[QObject, QKeyEvent]] = []
        self._last_ms: float | None = None
        self._in_burst = self._passing = False
        precise = Qt.TimerType.PreciseTimer
        self._wait = QTimer(self, singleShot=True, interval=BURST_MS, timerType=precise)
        # After a stall, a timer can fire before Qt has fetched the keys that came meanwhile.
        self._last_look = QTimer(self, singleShot=True, interval=_LAST_LOOK_MS)
        self._wait.timeout.connect(self._last_look.start)
        self._last_look.timeout.connect(self._pass_on)

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or self._passing:
            return False
        if event.type() == QEvent.Type.KeyPress:
            return self._stops_press(watched, event)
        if event.type() == QEvent.Type.KeyRelease:
            self._presses.note_release(event)
            if self._held:
                self._held.append((watched, event.clone()))
                return True
        return False

    def _stops_press(self, watched: QObject, event: QKeyEvent) -> bool:
        now_ms = event.timestamp() or time.monotonic() * 1000
        within = QUIET_MS if self._in_burst else BURST_MS
        self._in_burst = self._last_ms is not None and 0 <= now_ms - self._last_ms < within
        if self._in_burst:
            # Even what passes for a key's repeat: a true one does not begin so soon.
            self._last_ms = now_ms
            dropped = self._take_held()
            stops = not (_is_text(event) or event.key() in _MODIFIERS)
            if dropped or stops:
                self.caught.emit()
            return stops
        self._pass_on()
        # A person may press Shift and a key at nearly the same moment.
        if event.key() in _MODIFIERS or not self._presses.is_fresh(event):
            return False
        self._last_ms = now_ms
        if _is_text(event):
            return False
        self._held.append((watched, event.clone()))
        self._wait.start()
        return True

    def _take_held(self) -> list[tuple[QObject, QKeyEvent]]:
        self._wait.stop()
        self._last_look.stop()
        held, self._held = self._held, []
        return held

    def _pass_on(self) -> None:
        self._passing = True
        try:
            for watched, event in self._take_held():
                if isValid(watched):
                    QCoreApplication.sendEvent(watched, event)
        finally:
            self._passing = False


def _is_text(event: QKeyEvent) -> bool:
    """A character in a text box does nothing by itself, and a quick typist's must not be lost."""
    in_box = isinstance(QApplication.focusWidget(), QLineEdit)
    return in_box and bool(event.text()) and event.text().isprintable()
