"""Every table's alarms and players' queries, in one list."""

from typing import Final, TypeAlias

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import books_name
from croupier.screens.supervisor.alarm_detail import AlarmDetail
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, muted
from croupier.screens.supervisor.merged import AtTable, MergedPager
from croupier.screens.supervisor.page import StudioPage
from croupier.screens.supervisor.tables import Tables
from croupier.wire.queries import Alarms
from croupier.wire.queries.replies import Alarm

Raised: TypeAlias = AtTable[Alarm]

REFRESH_MS: Final = 5_000
"""A quiet alarm changes no count, so nothing but asking finds it."""


class AlarmsPage(StudioPage):
    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self._open: dict[SupervisorLink, int | None] = {}
        self.which = w.Choice(
            {
                "unacknowledged": tr("To acknowledge"),
                "open": tr("Open only"),
                "all": tr("Everything"),
            }
        )
        self.which.setAccessibleName(tr("Alarms"))
        self.listing = Listing(self._columns(), tr("Nothing needs your attention."), wrap=True)
        self._pager = MergedPager[Alarm](self.listing, lambda page: page.alarms, lambda a: a.at)
        self.detail = AlarmDetail()
        header = w.across(w.heading(tr("Alarms and queries")), None, self.which)
        found = w.panel(header, self._pager.gaps, self.listing)
        self.setLayout(w.across((found, 6), (self.detail, 5), gap=16, margin=16))
        self.which.activated.connect(self._load)
        self.listing.picked.connect(self.detail.show_alarm)
        self.listing.filled.connect(self._keep_one_picked)
        for link in tables.links:
            link.state_changed.connect(self._follow)
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self.refresh_if_shown)
        self._timer.start()
        self._load()

    def _columns(self) -> list[Column[Raised]]:
        several = len(self.tables.links) > 1
        return [
            Column(tr("Raised"), lambda each: each.link.formats.minute(each.record.at), muted),
            IfAny(tr("Table"), lambda each: each.link.title if several else ""),
            Filler(tr("What"), lambda each: each.record.title, _colour_of_title),
            IfAny(tr("Casino"), lambda each: books_name(each.record)),
            Column(
                tr("State"), _state, lambda e: theme.WARNING if e.record.is_open else theme.MUTED
            ),
        ]

    def refresh(self) -> None:
        self._pager.refresh()

    def _load(self) -> None:
        which = self.which.currentData()
        query = Alarms(open_only=which == "open", unacknowledged_only=which == "unacknowledged")
        self._pager.load(dict.fromkeys(self.tables.links, query))

    def _follow(self) -> None:
        """Connected as a bound method, which Qt disconnects when the page is thrown away."""
        for link in self.tables.links:
            count = link.state.health.alarms if link.state else None
            known, self._open[link] = self._open.get(link), count
            if count != known and self.isVisible():
                self._pager.refresh(link)

    def _keep_one_picked(self) -> None:
        listing = self.listing
        if listing.current is None and not listing.pick(self.detail.is_on_show):
            listing.pick(lambda _: True)
        self.detail.show_alarm(listing.current)


def _state(raised: Raised) -> str:
    alarm = raised.record
    if alarm.ended_at and alarm.kind == "dispute":
        return tr("Answered")
    if alarm.acknowledged_by:
        return tr("Acknowledged")
    if alarm.ended_at:
        return tr("Ended")
    return tr("Open") if alarm.is_open else tr("For information")


def _colour_of_title(raised: Raised) -> QColor | None:
    return None if raised.record.is_open else theme.MUTED
