"""Every table at a glance."""

from collections.abc import Sequence
from functools import partial
from typing import Final

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing, muted
from croupier.screens.supervisor.tile import Tile
from croupier.wire.views import PastCoup, StaffView

TILE_EVERY_MS: Final = 20


class LivePage(QScrollArea):
    """Its tiles are made one at a time while a PIN is typed, so many do not delay the window."""

    sign_in_wanted = Signal(SupervisorLink)

    def __init__(self, links: Sequence[SupervisorLink]) -> None:
        super().__init__()
        self._links = links
        self._tiles: list[Tile] = []
        self._grid = grid = QGridLayout()
        grid.setContentsMargins(16, 16, 16, 16)
        grid.setSpacing(16)
        if len(links) > 2:
            grid.setRowStretch((len(links) + 1) // 2, 1)
        if len(links) == 1:
            grid.addWidget(self._recent(links[0]), 0, 1)
        page = QWidget()
        page.setLayout(grid)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self._making = QTimer(self, interval=TILE_EVERY_MS)
        self._making.timeout.connect(self._make_tile)
        self._making.start()

    @property
    def tiles(self) -> list[Tile]:
        self._make_the_rest()
        return self._tiles

    def showEvent(self, event: QShowEvent) -> None:
        self._make_the_rest()
        super().showEvent(event)

    def _make_the_rest(self) -> None:
        while self._making.isActive():
            self._make_tile()

    def _make_tile(self) -> None:
        number = len(self._tiles)
        tile = Tile(self._links[number], compact=len(self._links) > 2)
        tile.sign_in_wanted.connect(partial(self.sign_in_wanted.emit, tile.link))
        self._grid.addWidget(tile, *divmod(number, 2))
        self._grid.setColumnStretch(number % 2, 1)
        self._tiles.append(tile)
        if len(self._tiles) == len(self._links):
            self._making.stop()

    def bring_into_sight(self, link: SupervisorLink) -> None:
        """Once the page has been laid out, since it may only now have been turned to."""
        (tile,) = (each for each in self.tiles if each.link is link)
        QTimer.singleShot(0, self, lambda: self.verticalScrollBar().setValue(tile.y() - 16))

    def _recent(self, link: SupervisorLink) -> QWidget:
        columns: list[Column[PastCoup]] = [
            Column(tr("Coup"), lambda coup: str(coup.coup), muted),
            Filler(tr("Result"), words.result, lambda c: theme.WARNING if c.revision > 1 else None),
        ]
        self.recent = Listing(columns, tr("No coup has been dealt yet."))
        self.recent.clicked.connect(partial(self._open_current, link))
        self.recent.opened.connect(partial(self._open_current, link))
        link.state_changed.connect(self._list_recent)
        if link.state is not None:
            self._list_recent(link.state)
        side = w.panel(w.label(tr("Last coups"), 17, bold=True), self.recent)
        side.setFixedWidth(320)
        return side

    def _open_current(self, link: SupervisorLink, _: object) -> None:
        if coup := self.recent.current:
            link.coup_wanted.emit(coup.coup, None)

    def _list_recent(self, view: StaffView) -> None:
        if (coups := list(reversed(view.recent))) != self.recent.records:
            self.recent.show_records(coups)
