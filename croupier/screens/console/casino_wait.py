"""When to tell the croupier to wait for the casinos, so that the words never merely flash."""

from typing import Final, Literal, TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal

from croupier.wire.views import StaffView

Stage: TypeAlias = Literal["none", "untold", "told"]

UNTOLD_MS: Final = 200
"""A wait that ends sooner is over before a hand can reach the shoe."""
LEAST_TOLD_MS: Final = 500


class CasinoWait(QObject):
    changed = Signal()
    """Time alone may have changed the stage."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stage: Stage = "none"
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.changed)

    def follow(self, view: StaffView) -> Stage:
        if view.phase != "dealing" or view.felt:
            self._stage = "none"
        elif not view.awaited:
            if self._stage == "untold" or not self._timer.isActive():
                self._stage = "none"
        elif self._stage == "none":
            self._stage = "untold"
            self._timer.start(UNTOLD_MS)
        elif self._stage == "untold" and not self._timer.isActive():
            self._stage = "told"
            self._timer.start(LEAST_TOLD_MS)
        return self._stage
