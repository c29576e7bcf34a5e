"""One list, the newest first, out of the same paged query at several tables."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Final, Generic, NamedTuple, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QTimer

from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import ROW_HEIGHT, Listing
from croupier.wire.queries import MAX_PAGE, Paged

T = TypeVar("T")

PAGE: Final = 50
PATIENCE_MS: Final = 150
"""How long the tables that have answered wait for those that have not."""


class AtTable(NamedTuple, Generic[T]):
    link: SupervisorLink
    record: T


@dataclass
class _Share(Generic[T]):
    """One table's part of the list."""

    query: Paged
    rows: list[AtTable[T]] = field(default_factory=list)
    page: Any = None
    """The latest, which has the cursor."""
    pending: Paged | None = None
    failure: str = ""


class MergedPager(Generic[T]):
    """A table is asked for more only when all that it gave is on show. One that cannot answer
    holds up no other, and `gaps` names it."""

    def __init__(
        self,
        listing: Listing[AtTable[T]],
        records_of: Callable[[Any], Sequence[T]],
        time_of: Callable[[T], str],
    ) -> None:
        self._listing, self._records_of, self._time_of = listing, records_of, time_of
        self._shares: dict[SupervisorLink, _Share[T]] = {}
        self._wanted = PAGE
        self.gaps = w.label("", 13, theme.WARNING, wrap=True)
        self.gaps.hide()
        self._patience = QTimer(listing, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._show)
        listing.verticalScrollBar().valueChanged.connect(lambda: self._lengthen())

    @property
    def pages(self) -> list[Any]:
        """The latest from each table that has answered."""
        return [share.page for share in self._shares.values() if share.page is not None]

    @property
    def is_waiting(self) -> bool:
        return any(share.pending for share in self._shares.values())

    def load(self, queries: Mapping[SupervisorLink, Paged]) -> None:
        self._shares = {link: _Share(query) for link, query in queries.items()}
        self._wanted = PAGE
        self._listing.show_records([], tr("Looking…"))
        self.refresh()

    def refresh(self, only: SupervisorLink | None = None) -> None:
        """Ask again, and leave the listing alone if the answer is the same."""
        for link, share in self._shares.items():
            if only not in (None, link):
                continue
            if link.member is None:
                self._shares[link] = _Share(share.query, failure=tr("You are not signed in."))
            else:
                limit = min(max(self._first_share, len(share.rows)), MAX_PAGE)
                self._ask(link, replace(share.query, limit=limit))
        self._show_soon()

    @property
    def _first_share(self) -> int:
        """Of many tables, each is likely to have only a few rows in the first page."""
        return min(PAGE, 3 * PAGE // len(self._shares) + 1)

    def _lengthen(self) -> None:
        bar = self._listing.verticalScrollBar()
        near_end = bar.maximum() > 0 and bar.value() >= bar.maximum() - 5 * ROW_HEIGHT
        if near_end and len(self._listing.records) >= self._wanted:
            self._wanted += PAGE
            self._patience.start(0)

    def _ask(self, link: SupervisorLink, query: Paged) -> None:
        self._shares[link].pending = query
        take, fail = partial(self._take, link, query), partial(self._fail, link, query)
        link.ask(self._listing, query, take, fail)

    def _awaiting(self, link: SupervisorLink, query: Paged) -> _Share[T] | None:
        share = self._shares.get(link)
        return share if share and share.pending is query else None

    def _take(self, link: SupervisorLink, query: Paged, page: Any) -> None:
        if share := self._awaiting(link, query):
            rows = [AtTable(link, record) for record in self._records_of(page)]
            share.rows = rows if query.cursor is None else share.rows + rows
            share.page, share.pending, share.failure = page, None, ""
            self._show_soon()

    def _fail(self, link: SupervisorLink, query: Paged, message: str) -> None:
        if share := self._awaiting(link, query):
            share.pending, share.failure = None, message
            self._show_soon()

    def _show_soon(self) -> None:
        if not self.is_waiting:
            self._show()
        elif not self._patience.isActive():
            self._patience.start(PATIENCE_MS)

    def _show(self) -> None:
        self._patience.stop()
        lists = (share.rows for share in self._shares.values())
        merged = heapq.merge(*lists, key=lambda row: self._time_of(row.record), reverse=True)
        rows = list(islice(merged, self._wanted))
        self._ask_for_more(rows)
        self._name_gaps()
        self._fill(rows)

    def _ask_for_more(self, rows: list[AtTable[T]]) -> None:
        """Of each table whose next record might belong among `rows`."""
        above_the_last = {id(row) for row in rows[: self._wanted - 1]}
        for link, share in self._shares.items():
            has_more = share.page and share.page.next and not (share.pending or share.failure)
            if has_more and (not share.rows or id(share.rows[-1]) in above_the_last):
                self._ask(link, replace(share.query, limit=PAGE, cursor=share.page.next))

    def _name_gaps(self) -> None:
        tables: dict[str, list[str]] = {}
        for link, share in self._shares.items():
            silent = share.pending and share.page is None
            if why := share.failure or (tr("No answer yet.") if silent else ""):
                tables.setdefault(why, []).append(link.title)
        lines = [
            tr("Not heard from {tables}: {why}", tables=", ".join(titles), why=why)
            for why, titles in tables.items()
        ]
        self.gaps.setText("\n".join(lines))
        self.gaps.setVisible(bool(lines))

    def _fill(self, rows: list[AtTable[T]]) -> None:
        listing, shown = self._listing, len(self._listing.records)
        if not rows:
            notice = tr("Looking…") if self.is_waiting else None if self.pages else ""
            listing.show_records([], notice)
        elif shown and rows[:shown] == listing.records:
            listing.add_records(rows[shown:])
        else:
            place = listing.verticalScrollBar().value()
            listing.show_records(rows)
            listing.verticalScrollBar().setValue(place)
        listing.filled.emit()
