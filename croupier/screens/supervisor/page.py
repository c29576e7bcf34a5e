"""What the pages have in common."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.tables import Tables
from croupier.screens.supervisor.typed import read_moment


class AnyPage(QWidget):
    """It asks for its records only while it is on show."""

    def __init__(self, links: Sequence[SupervisorLink]) -> None:
        super().__init__()
        self._sources = links
        for link in links:
            link.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        for link in self._sources:
            link.list_books()
        self.refresh()


class Page(AnyPage):
    """About the table that is picked in the bar."""

    def __init__(self, link: SupervisorLink) -> None:
        super().__init__([link])
        self.link = link


class StudioPage(AnyPage):
    """About every table. It is thrown away when any of them is signed out of."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables.links)
        self.tables = tables


class Period:
    """Two boxes, for the start and the end of what is wanted."""

    def __init__(self, link: SupervisorLink | None = None) -> None:
        self._link = link
        self.since = w.entry(tr("YYYY-MM-DD"), 40)
        self.until = w.entry(tr("and/or HH:MM"), 40)
        for box in (self.since, self.until):
            box.setToolTip(tr("A gaming day, a time, or both: 2026-03-01 21:30"))
        self.parts = (w.captioned(tr("From"), self.since), w.captioned(tr("To"), self.until))

    def read(self, link: SupervisorLink | None = None) -> tuple[str | None, str | None]:
        """In the time zone of `link`, or else of its own table. Raises CroupierError."""
        link = link or self._link
        assert link is not None
        now = datetime.now(link.formats.zone)
        return read_moment(self.since.text(), now), read_moment(self.until.text(), now)
