"""When to tell the croupier to wait, so that the words never merely flash."""

from typing import Final, Literal, TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal

from croupier.wire.views import StaffView

Stage: TypeAlias = Literal["none", "untold", "told"]

UNTOLD_MS: Final = 200
"""A wait that ends sooner is over before a hand can move."""
LEAST_TOLD_MS: Final = 500


class Wait(QObject):
    changed = Signal()
    """Time alone may have changed the stage."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stage: Stage = "none"
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.changed)

    def _follow(self, *, matters: bool, waiting: bool) -> Stage:
        if not matters:
            self._stage = "none"
        elif not waiting:
            if self._stage == "untold" or not self._timer.isActive():
                self._stage = "none"
        elif self._stage == "none":
            self._stage = "untold"
            self._timer.start(UNTOLD_MS)
        elif self._stage == "untold" and not self._timer.isActive():
            self._stage = "told"
            self._timer.start(LEAST_TOLD_MS)
        return self._stage


class CasinoWait(Wait):
    """For the last bets, before the first card."""

    def follow(self, view: StaffView) -> Stage:
        before_cards = view.phase == "dealing" and not view.felt
        return self._follow(matters=before_cards, waiting=bool(view.awaited))


class WitnessWait(Wait):
    """For the witness to see the last cards."""

    def follow(self, view: StaffView) -> Stage:
        behind = view.witness is not None and view.witness.agreement == "behind"
        return self._follow(matters=view.phase == "dealt" and not view.holds, waiting=behind)
