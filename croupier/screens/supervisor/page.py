"""What the pages about one table have in common."""

from datetime import datetime

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.typed import read_moment


class Page(QWidget):
    """It asks for its records only while it is on show."""

    def __init__(self, link: SupervisorLink) -> None:
        super().__init__()
        self.link = link
        link.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.link.list_books()
        self.refresh()


class Period:
    """Two boxes, for the start and the end of what is wanted."""

    def __init__(self, link: SupervisorLink) -> None:
        self._link = link
        self.since = w.entry("YYYY-MM-DD", 40)
        self.until = w.entry("and/or HH:MM", 40)
        for box in (self.since, self.until):
            box.setToolTip("A gaming day, a time, or both: 2026-03-01 21:30")
        self.parts = (w.captioned("From", self.since), w.captioned("To", self.until))

    def read(self) -> tuple[str | None, str | None]:
        """Raises CroupierError."""
        now = datetime.now(self._link.formats.zone)
        return read_moment(self.since.text(), now), read_moment(self.until.text(), now)
