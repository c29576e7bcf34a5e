"""The tables on one screen, and who is signed in to them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from croupier.client.target import Target
from croupier.screens.idle import IDLE_MS, IdleLock, is_busy
from croupier.screens.supervisor.desk import Desk


class _Absence(IdleLock):
    """Only a touch counts the minutes afresh. If each coup did, a screen would never lock while
    its tables played."""

    is_long = False

    def touch(self) -> None:
        self.is_long = False
        super().touch()


class Tables(QObject):
    """Each table has its own staff. A PIN that one accepts is offered, once, to each of the others
    that lists a supervisor of that name."""

    changed = Signal()
    left_idle = Signal(object)
    """A `Desk` to lock: five minutes have passed, and it has neither a coup nor a hold."""

    def __init__(self, targets: Sequence[Target], parent: QObject, idle_ms: int = IDLE_MS) -> None:
        super().__init__(parent)
        self.desks = [Desk(target, self) for target in targets]
        self.idle = _Absence(self, idle_ms)
        self.idle.expired.connect(self._note_absence)
        self._typed: dict[Desk, tuple[str, str]] = {}
        self._accepted: tuple[str, str] | None = None
        self._offered: set[Desk] = set()
        for desk in self.desks:
            desk.pin_given.connect(partial(self._note_pin, desk))
            desk.signed_in.connect(partial(self._note_sign_in, desk))
            desk.signed_out.connect(partial(self._note_sign_out, desk))
            desk.welcomed.connect(self._offer_pin)
            for signal in (desk.state_changed, desk.cut_off, desk.welcomed):
                signal.connect(self._tell)

    @property
    def is_unlocked(self) -> bool:
        return any(desk.member is not None for desk in self.desks)

    def start(self) -> None:
        for desk in self.desks:
            desk.start()

    def close(self) -> None:
        self.idle.stop()
        for desk in self.desks:
            desk.close()

    def lock(self) -> None:
        self._accepted = None
        for desk in self.desks:
            desk.sign_out()

    def _note_pin(self, desk: Desk, name: str, pin: str) -> None:
        self._typed[desk] = (name, pin)
        self._offered.add(desk)

    def _note_sign_in(self, desk: Desk, _: object) -> None:
        typed = self._typed.pop(desk, None)
        if self._accepted is None:
            self._accepted, self._offered = typed, {desk}
            self.idle.start()
        self._offer_pin()
        self._tell()

    def _note_sign_out(self, desk: Desk, _: object) -> None:
        self._typed.pop(desk, None)
        if not self.is_unlocked:
            self._accepted = None
            self.idle.stop()
        self._tell()

    def _offer_pin(self) -> None:
        if self._accepted is None:
            return
        name, pin = self._accepted
        for desk in self.desks:
            if desk not in self._offered and not desk.trouble and name in desk.staff("supervisor"):
                desk.sign_in(name, pin)

    def _note_absence(self) -> None:
        self.idle.is_long, self._accepted = True, None
        self._lock_quiet()

    def _lock_quiet(self) -> None:
        for desk in self.desks:
            if self.idle.is_long and desk.member and not (desk.live and is_busy(desk.state)):
                self.left_idle.emit(desk)

    def _tell(self) -> None:
        if self.idle.is_long:
            QTimer.singleShot(0, self, self._lock_quiet)  # Not from inside a link's own signal.
        self.changed.emit()
