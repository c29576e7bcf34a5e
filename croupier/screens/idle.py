"""A screen locks after five idle minutes, but not during a coup or a hold."""

from typing import Final

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QWindow

from croupier.wire.views import StaffView

IDLE_MS: Final = 5 * 60 * 1000
_TOUCHES: Final = frozenset(
    {QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin, QEvent.Type.Wheel}
)


def is_busy(view: StaffView | None) -> bool:
    return view is not None and (
        view.phase in ("betting", "dealing", "dealt", "proving") or bool(view.holds)
    )


class IdleLock(QObject):
    """Call `start` on signing in, `stop` on signing out, and `set_busy` with each new state."""

    expired = Signal()

    def __init__(self, parent: QObject | None = None, idle_ms: int = IDLE_MS) -> None:
        super().__init__(parent)
        self._running = self._busy = False
        self._timer = QTimer(self, singleShot=True, interval=idle_ms)
        self._timer.timeout.connect(self.expired)
        application = QGuiApplication.instance()
        if isinstance(application, QGuiApplication):
            application.focusWindowChanged.connect(self._watch)

    def start(self) -> None:
        for window in QGuiApplication.topLevelWindows():
            self._watch(window)
        self._running = True
        self.touch()

    def stop(self) -> None:
        self._running = False
        self.touch()

    def set_busy(self, busy: bool) -> None:
        if busy != self._busy:
            self._busy = busy
            self.touch()

    def touch(self) -> None:
        """Count the five minutes from now."""
        if self._running and not self._busy:
            self._timer.start()
        else:
            self._timer.stop()

    def _watch(self, window: QWindow | None) -> None:
        # All input passes through a window. A filter on the application would run for every event.
        if window is not None:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _TOUCHES:
            self.touch()
        return False
