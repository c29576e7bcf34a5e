"""The band over every page, locked or not: each table's troubles, shown and sounded."""

from collections.abc import Sequence
from functools import partial
from typing import Final

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from croupier.locales.formats import format_duration
from croupier.screens import theme
from croupier.screens.chime import Chime
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.attention import LEVELS, Concern, concerns_at, failing_services
from croupier.screens.supervisor.language import tr, trn
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.words import headed

LINES: Final = 3
LINES_LOCKED: Final = 8
REMIND_MS: Final = 30_000
"""Someone who waits for a supervisor is sounded again this often."""
_WAITING: Final = ("call", "signal", "approval")


class Banner(QWidget):
    wanted = Signal(object, object)
    """The link and the `Concern` at its head."""
    rang = Signal()

    def __init__(self, links: Sequence[SupervisorLink]) -> None:
        super().__init__()
        self._found: dict[SupervisorLink, list[Concern]] = {link: [] for link in links}
        self._sounded: dict[SupervisorLink, set[str]] = {link: set() for link in links}
        self._alarms = dict.fromkeys(links, 0)
        self._lines: list[tuple[SupervisorLink, Concern]] = []
        self._locked, self._in_sight = True, False
        self._paying: SupervisorLink | None = None
        self.show_me = w.button("", lambda: self.wanted.emit(*self._lines[0]))
        self.strip = w.Strip(self.show_me)
        self.setLayout(w.down(self.strip))
        self.setContentsMargins(16, 10, 16, 0)
        self.hide()
        self.chime = Chime(self)
        # Troubles that come together ring once.
        self._ringing = QTimer(self, singleShot=True, interval=0)
        self._ringing.timeout.connect(self._ring)
        self.reminder = QTimer(self, interval=REMIND_MS)
        self.reminder.timeout.connect(self._remind)
        self._ticking = QTimer(self, interval=1000)
        self._ticking.timeout.connect(self._draw)
        self._ticking.start()
        for link in links:
            link.moved.connect(partial(self._follow, link))

    def place(self, *, locked: bool, in_sight: bool, paying: SupervisorLink | None) -> None:
        """`in_sight` if the page shows it all. `paying` is the table whose payments it shows."""
        if (locked, in_sight, paying) != (self._locked, self._in_sight, self._paying):
            self._locked, self._in_sight, self._paying = locked, in_sight, paying
            self._list()

    def reword(self) -> None:
        for link in self._found:
            self._follow(link)

    def _follow(self, link: SupervisorLink) -> None:
        found = [each for each in concerns_at(link) if each.level != "noted"]
        if link.live and link.state:
            found += failing_services(link.state)
        elif link.alarms and not link.trouble:
            text = trn("{count} alarm is open.", "{count} alarms are open.", link.alarms)
            found.append(Concern("alarms", text, "silent"))
        sounded = {each.kind for each in found if each.level in ("urgent", "sounded")}
        if sounded - self._sounded[link] or link.alarms > self._alarms[link]:
            self._ringing.start()
        had, self._found[link] = self._found[link], found
        self._sounded[link], self._alarms[link] = sounded, link.alarms
        if had or found:
            self._list()

    def _list(self) -> None:
        """Within a level, the one that has lasted longest comes first."""
        self._lines = sorted(
            (
                (link, each)
                for link, found in self._found.items()
                for each in found
                if link is not self._paying or "payments" not in each.remedies
            ),
            key=lambda line: (LEVELS.index(line[1].level), -(_lasted_ms(*line) or 0)),
        )
        self.show_me.setText(tr("Show me"))
        self.show_me.setVisible(not self._locked)
        self._draw()
        self.setVisible(bool(self._lines) and not self._in_sight)

    def _draw(self) -> None:
        if not self._lines:
            return
        texts = [_line(link, concern) for link, concern in self._lines]
        self.setToolTip(w.plain_tip("\n".join(texts)))
        room = LINES_LOCKED if self._locked else LINES
        if len(texts) > room:
            rest = self._lines[room - 1 :]
            tables = ", ".join(dict.fromkeys(link.title for link, _ in rest))
            texts[room - 1 :] = [tr("And {more} more, at {tables}.", more=len(rest), tables=tables)]
        is_urgent = self._lines[0][1].level == "urgent"
        self.strip.say("\n".join(texts), theme.ALARM if is_urgent else theme.WARNING)

    def _ring(self) -> None:
        self.chime.ring()
        QApplication.alert(self.window())
        self.reminder.start()
        self.rang.emit()

    def _remind(self) -> None:
        if any(concern.kind.startswith(_WAITING) for _, concern in self._lines):
            self._ring()


def _lasted_ms(link: SupervisorLink, concern: Concern) -> int | None:
    return None if concern.lasted_ms is None else concern.lasted_ms + link.age_ms


def _line(link: SupervisorLink, concern: Concern) -> str:
    text, lasted_ms = headed(link.title, concern.text), _lasted_ms(link, concern)
    return text if lasted_ms is None else f"{text}  ({format_duration(lasted_ms)})"
