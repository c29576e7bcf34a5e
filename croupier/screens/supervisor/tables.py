"""The tables on one screen, and who is signed in to them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from croupier.link.target import Target
from croupier.screens.idle import IDLE_MS, IdleLock, is_busy
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.words import headed
from croupier.wire.queries import Query


class Answers(NamedTuple):
    """What the tables said to one query, in the screen's order of them."""

    replies: dict[SupervisorLink, Any]
    failures: dict[SupervisorLink, str]
    """Why each of the others gave no reply."""

    @property
    def left_out(self) -> str:
        """For the supervisor, who must not take a part for the whole. Empty if all replied."""
        titles: dict[str, list[str]] = {}
        for link, why in self.failures.items():
            titles.setdefault(why, []).append(link.title)
        whys = " ".join(headed(", ".join(each), why) for why, each in titles.items())
        return tr("Left out. {whys}", whys=whys) if whys else ""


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
    """A table to lock: five minutes have passed, and it has neither a coup nor a hold."""

    def __init__(self, targets: Sequence[Target], parent: QObject, idle_ms: int = IDLE_MS) -> None:
        super().__init__(parent)
        self.links = [SupervisorLink(target, self) for target in targets]
        self.idle = _Absence(self, idle_ms)
        self.idle.expired.connect(self._note_absence)
        self._typed: dict[SupervisorLink, tuple[str, str]] = {}
        self._accepted: tuple[str, str] | None = None
        self._offered: set[SupervisorLink] = set()
        for link in self.links:
            link.pin_given.connect(partial(self._note_pin, link))
            link.signed_in.connect(partial(self._note_sign_in, link))
            link.signed_out.connect(partial(self._note_sign_out, link))
            link.welcomed.connect(self._offer_pin)
            for signal in (link.state_changed, link.outline_changed, link.cut_off, link.welcomed):
                signal.connect(self._tell)

    @property
    def is_unlocked(self) -> bool:
        return bool(self.signed_in)

    @property
    def signed_in(self) -> list[SupervisorLink]:
        return [link for link in self.links if link.member is not None]

    def ask_all(
        self,
        owner: QObject,
        query_for: Callable[[SupervisorLink], Query],
        then: Callable[[Answers], object],
    ) -> None:
        """Ask every table that is signed in to, and call `then` once all have answered."""
        queries = {link: query_for(link) for link in self.signed_in}
        replies: dict[SupervisorLink, Any] = {}
        failures = {link: tr("Not signed in.") for link in self.links if link not in queries}

        def finish() -> None:
            if len(replies) + len(failures) == len(self.links):
                in_order = (
                    {k: said[k] for k in self.links if k in said} for said in (replies, failures)
                )
                then(Answers(*in_order))

        def note(said: dict[SupervisorLink, Any], link: SupervisorLink, answer: object) -> None:
            said[link] = answer
            finish()

        finish()
        for link, query in queries.items():
            link.ask(owner, query, partial(note, replies, link), partial(note, failures, link))

    def start(self, sign_in: tuple[str, str] | None = None) -> None:
        """With a name and a PIN, they are offered once to each table."""
        if sign_in is not None:
            self._accepted = sign_in
            self.idle.start()
        for link in self.links:
            link.start()

    def close(self) -> None:
        self.idle.stop()
        for link in self.links:
            link.close()

    def lock(self) -> None:
        self._accepted = None
        for link in self.links:
            link.sign_out()

    def _note_pin(self, link: SupervisorLink, name: str, pin: str) -> None:
        self._typed[link] = (name, pin)
        self._offered.add(link)

    def _note_sign_in(self, link: SupervisorLink, _: object) -> None:
        typed = self._typed.pop(link, None)
        if self._accepted is None:
            self._accepted, self._offered = typed, {link}
            self.idle.start()
        self._offer_pin()
        self._tell()

    def _note_sign_out(self, link: SupervisorLink, _: object) -> None:
        self._typed.pop(link, None)
        if not self.is_unlocked:
            self._accepted = None
            self.idle.stop()
        self._tell()

    def _offer_pin(self) -> None:
        if self._accepted is None:
            return
        name, pin = self._accepted
        for link in self.links:
            if link not in self._offered and not link.trouble and name in link.staff("supervisor"):
                link.sign_in(name, pin)

    def _note_absence(self) -> None:
        self.idle.is_long, self._accepted = True, None
        self._lock_quiet()

    def _lock_quiet(self) -> None:
        for link in self.links:
            if self.idle.is_long and link.member and not (link.live and is_busy(link.state)):
                self.left_idle.emit(link)

    def _tell(self) -> None:
        if self.idle.is_long:
            QTimer.singleShot(0, self, self._lock_quiet)  # Not from inside a link's own signal.
        self.changed.emit()
