"""Every table at a glance."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing, muted
from croupier.screens.supervisor.tile import Tile
from croupier.wire.views import PastCoup, StaffView


class LivePage(QScrollArea):
    def __init__(self, links: Sequence[SupervisorLink]) -> None:
        super().__init__()
        self.tiles = [Tile(link, compact=len(links) > 2) for link in links]
        grid = QGridLayout()
        grid.setContentsMargins(16, 16, 16, 16)
        grid.setSpacing(16)
        for number, tile in enumerate(self.tiles):
            grid.addWidget(tile, *divmod(number, 2))
            grid.setColumnStretch(number % 2, 1)
        if len(links) > 2:
            grid.setRowStretch(grid.rowCount(), 1)
        if len(links) == 1:
            grid.addWidget(self._recent(links[0]), 0, 1)
        page = QWidget()
        page.setLayout(grid)
        self.setWidget(page)
        self.setWidgetResizable(True)

    def _recent(self, link: SupervisorLink) -> QWidget:
        columns: list[Column[PastCoup]] = [
            Column("Coup", lambda coup: str(coup.coup), muted),
            Filler("Result", words.result, lambda c: theme.WARNING if c.revision > 1 else None),
        ]
        self.recent = Listing(columns, "No coup has been dealt yet.")
        self.recent.clicked.connect(partial(self._open_current, link))
        self.recent.opened.connect(partial(self._open_current, link))
        link.state_changed.connect(self._list_recent)
        side = w.panel(w.label("Last coups", 17, bold=True), self.recent)
        side.setFixedWidth(320)
        return side

    def _open_current(self, link: SupervisorLink, _: object) -> None:
        if coup := self.recent.current:
            link.coup_wanted.emit(coup.coup, None)

    def _list_recent(self, view: StaffView) -> None:
        if (coups := list(reversed(view.recent))) != self.recent.records:
            self.recent.show_records(coups)
