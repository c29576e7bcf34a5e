"""A table of records, in plain text, that fetches more of them as it is scrolled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, Generic, TypeAlias, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from croupier.screens import theme
from croupier.screens.painting import CENTRE, LEFT, RIGHT, draw_text, painter_on
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.widgets import plain_tip
from croupier.wire.queries import MAX_PAGE, Paged

T = TypeVar("T")
Index: TypeAlias = QModelIndex | QPersistentModelIndex

ROW_HEIGHT: Final = 30
WIDEST: Final = 230
_GUTTER: Final = 18
_TOP: Final = QModelIndex()
_TEXT: Final = Qt.ItemDataRole.DisplayRole.value
_TIP: Final = Qt.ItemDataRole.ToolTipRole.value
_ALIGNMENT: Final = Qt.ItemDataRole.TextAlignmentRole.value
_COLOUR: Final = Qt.ItemDataRole.ForegroundRole.value


@dataclass(frozen=True)
class Column(Generic[T]):
    """As wide as its widest text, up to `WIDEST`."""

    title: str
    text: Callable[[T], str]
    colour: Callable[[T], QColor | None] | None = None
    figure: bool = False
    """Set against the right edge."""


class Filler(Column[T]):
    """The column that takes the room that is left."""


class IfAny(Column[T]):
    """A column that is hidden while it is empty."""


def muted(_: object) -> QColor:
    return theme.MUTED


class _Model(QAbstractTableModel, Generic[T]):
    def __init__(self, columns: Sequence[Column[T]], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns = columns
        self.records: list[T] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.records)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> object:
        if orientation == Qt.Orientation.Vertical or role not in (_TEXT, _ALIGNMENT):
            return None
        column = self.columns[section]
        return column.title if role == _TEXT else RIGHT if column.figure else LEFT

    def data(self, index: Index, role: int = _TEXT) -> object:
        if role not in (_TEXT, _ALIGNMENT, _COLOUR, _TIP):
            return None
        column, record = self.columns[index.column()], self.records[index.row()]
        if role == _TEXT:
            return column.text(record)
        if role == _ALIGNMENT:
            return RIGHT if column.figure else LEFT
        if role == _COLOUR:
            return column.colour(record) if column.colour else None
        return plain_tip(column.text(record))


class Listing(QTableView, Generic[T]):
    picked = Signal(object)
    """The record that is now selected."""
    opened = Signal(object)
    """A record that was double-clicked, or had Enter pressed on it."""
    filled = Signal()

    def __init__(self, columns: Sequence[Column[T]], empty: str = "", *, wrap: bool = False):
        super().__init__()
        self.empty = self.notice = empty
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(wrap)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(40)
        header.setDefaultSectionSize(40)
        for number, column in enumerate(columns):
            if isinstance(column, Filler):
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.setFont(theme.font(14))
        self._fit_columns(())
        # While it stretches a column, Qt signals before the new width can be read.
        header.sectionResized.connect(self._refit_rows, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().currentRowChanged.connect(self._tell_picked)
        self.activated.connect(lambda index: self.opened.emit(self.records[index.row()]))

    @property
    def records(self) -> list[T]:
        return self._model.records

    @property
    def current(self) -> T | None:
        row = self.currentIndex().row()
        return self.records[row] if row >= 0 else None

    @property
    def selected(self) -> list[T]:
        rows = sorted(index.row() for index in self.selectionModel().selectedRows())
        return [self.records[row] for row in rows]

    def show_records(self, records: Sequence[T], notice: str | None = None) -> None:
        """`notice` stands in place of the usual words if there are none."""
        self._model.beginResetModel()
        self._model.records = list(records)
        self._model.endResetModel()
        self.notice = self.empty if notice is None else notice
        self._fit_columns(records)
        self._fit_rows()
        self.viewport().update()

    def add_records(self, records: Sequence[T]) -> None:
        if records:
            first = len(self.records)
            self._model.beginInsertRows(_TOP, first, first + len(records) - 1)
            self.records.extend(records)
            self._model.endInsertRows()
            self._fit_columns(records)
            self._fit_rows(first)

    def pick(self, wanted: Callable[[T], bool]) -> bool:
        row = next((row for row, record in enumerate(self.records) if wanted(record)), None)
        if row is not None:
            self.selectRow(row)
        return row is not None

    def pick_all(self, wanted: Callable[[T], bool]) -> None:
        rows, last = QItemSelection(), len(self._model.columns) - 1
        for row, record in enumerate(self.records):
            if wanted(record):
                rows.select(self._model.index(row, 0), self._model.index(row, last))
        self.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def unpick(self) -> None:
        self.selectionModel().clear()

    def _tell_picked(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(self.records[index.row()])

    def _fit_columns(self, records: Sequence[T]) -> None:
        """They only widen, so that they hold still from one search to the next."""
        measure = self.fontMetrics().horizontalAdvance
        for number, column in enumerate(self._model.columns):
            if isinstance(column, IfAny):
                self.setColumnHidden(number, not any(map(column.text, self.records)))
            if not isinstance(column, Filler):
                texts = {column.title, *map(column.text, records)}
                width = min(max(map(measure, texts)) + _GUTTER, WIDEST)
                self.setColumnWidth(number, max(width, self.columnWidth(number)))

    def _refit_rows(self, section: int) -> None:
        if isinstance(self._model.columns[section], Filler):
            self._fit_rows()

    def _fit_rows(self, first: int = 0) -> None:
        if not self.wordWrap():
            return
        wrapping = [
            (column.text, self.columnWidth(number) - 8)
            for number, column in enumerate(self._model.columns)
            if isinstance(column, Filler) or self.columnWidth(number) == WIDEST
        ]
        box, flags = self.fontMetrics().boundingRect, Qt.TextFlag.TextWordWrap.value
        for row, record in enumerate(self.records[first:], first):
            heights = (box(0, 0, wide, 0, flags, text(record)).height() for text, wide in wrapping)
            self.setRowHeight(row, max(heights) + 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.records:
            box = self.viewport().rect().toRectF().adjusted(16, 0, -16, 0)
            with painter_on(self.viewport()) as painter:
                draw_text(painter, box, self.notice, 15, theme.MUTED, CENTRE, wrap=True)


class Pager(Generic[T]):
    """Fills a listing from a paged query. Only the latest query's answers count."""

    def __init__(
        self, link: SupervisorLink, listing: Listing[T], records_of: Callable[[Any], Sequence[T]]
    ) -> None:
        self._link, self._listing, self._records_of = link, listing, records_of
        self._query: Paged | None = None
        self._pending: Paged | None = None
        self.cursor: str | None = None
        listing.verticalScrollBar().valueChanged.connect(lambda: self._fetch_more())

    def load(self, query: Paged) -> None:
        self._query, self.cursor = query, None
        self._listing.show_records([], tr("Looking…"))
        self._ask(query)

    def refresh(self) -> None:
        """Ask again, and leave the listing alone if the answer is the same."""
        if self._query is not None:
            limit = min(max(self._query.limit, len(self._listing.records)), MAX_PAGE)
            self._ask(replace(self._query, limit=limit))

    def clear(self, notice: str) -> None:
        self._query = self._pending = self.cursor = None
        self._listing.show_records([], notice)

    def _fetch_more(self) -> None:
        bar = self._listing.verticalScrollBar()
        near_end = bar.maximum() > 0 and bar.value() >= bar.maximum() - 5 * ROW_HEIGHT
        if near_end and self._query and self.cursor and self._pending is None:
            self._ask(replace(self._query, cursor=self.cursor))

    def _ask(self, query: Paged) -> None:
        self._pending = query
        self._link.ask(
            self._listing,
            query,
            lambda page: self._take(query, page) if self._pending is query else None,
            lambda message: self._fail(message) if self._pending is query else None,
        )

    def _take(self, query: Paged, page: Any) -> None:
        self._pending = None
        listing, records = self._listing, list(self._records_of(page))
        if query.cursor is not None:
            listing.add_records(records)
        elif records != listing.records or not records:
            place = listing.verticalScrollBar().value()
            self.cursor = None
            listing.show_records(records)
            listing.verticalScrollBar().setValue(place)
        self.cursor = page.next
        listing.filled.emit()
        # A short page gives nothing to scroll, and so no other way to ask for the rest.
        if self.cursor and self._pending is None and len(listing.records) < query.limit:
            self._ask(replace(query, cursor=self.cursor))

    def _fail(self, message: str) -> None:
        self._pending = None
        if self._listing.records:
            self._link.told.emit(message, False)
        else:
            self._listing.show_records([], message)
