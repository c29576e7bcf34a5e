"""Finding a coup at any table, with its record beside the list."""

from functools import partial
from typing import Final, TypeAlias

from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QStackedWidget

from croupier.documents.unknown_names import unknown_everywhere
from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.accounts import Who, fields_of
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing
from croupier.screens.supervisor.merged import AtTable, MergedPager
from croupier.screens.supervisor.page import Period, StudioPage
from croupier.screens.supervisor.record import CoupRecord
from croupier.screens.supervisor.tables import Tables
from croupier.screens.supervisor.typed import read_number
from croupier.wire.queries import Search
from croupier.wire.queries.replies import CoupSummary

Found: TypeAlias = AtTable[CoupSummary]

RESULTS_WIDTH: Final = 290


class ReviewPage(StudioPage):
    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        links = tables.links
        first = tables.signed_in[0]
        self.table = w.Choice({None: tr("All")}, dict(enumerate(k.title for k in links)))
        self.coup, self.shoe, self.period = w.entry("", 16), w.entry("", 16), Period(first)
        self.croupier, self.player = w.entry(), w.entry()
        self.whose = PlayerChoice(first, self.player, tr("Player's casino"))
        croupiers = {name for link in links for name in link.staff("croupier")}
        self.croupier.setCompleter(QCompleter(sorted(croupiers), self))
        self.incident = w.Choice(
            {None: tr("All coups"), "any": tr("Any incident")}, words.INCIDENTS
        )
        self.problem = w.Problem()
        self.results = Listing(self._columns(), tr("No coup matches."), wrap=True)
        self._records: dict[SupervisorLink, CoupRecord] = {}
        self._stack = QStackedWidget()
        self.record = self._turn_to(first)
        """The one on show. Each table has its own."""
        self._pager = MergedPager[CoupSummary](
            self.results, lambda page: page.coups, lambda coup: coup.opened_at
        )
        self._searched = False
        self._player: Who | None = None
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        for choice in (self.table, self.incident, self.whose.at.choice):
            choice.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            choice.setMinimumContentsLength(9)
            choice.view().setMinimumWidth(220)
        clear, search = (
            w.button(tr("Clear"), self.clear),
            w.button(tr("Search"), self.search, "main"),
        )
        conditions = w.across(
            *([(w.captioned(tr("Table"), self.table), 3)] if len(self.tables.links) > 1 else []),
            (w.captioned(tr("Coup"), self.coup), 2),
            (w.captioned(tr("Player"), self.player), 4),
            (self.whose.at, 3),
            (w.captioned(tr("Croupier"), self.croupier), 4),
            (w.captioned(tr("Shoe"), self.shoe), 2),
            *((part, 4) for part in self.period.parts),
            (w.captioned(tr("Incident"), self.incident), 4),
            w.down(None, w.across(clear, search, gap=6)),
            gap=6,
        )
        found = w.panel(self._pager.gaps, (self.results, 1), gap=4)
        found.setFixedWidth(RESULTS_WIDTH)
        page = w.down(conditions, self.problem, (w.across(found, (self._stack, 1)), 1), gap=8)
        page.setContentsMargins(16, 8, 16, 0)
        self.setLayout(page)
        self.setFocusProxy(self.coup)

    def _connect(self) -> None:
        for box in self._boxes():
            box.returnPressed.connect(self.search)
        for choice in (self.table, self.incident, self.whose.at.choice):
            choice.activated.connect(self.search)
        for link in self.tables.links:
            self.whose.at.follow(link)
        self.results.picked.connect(self._show_picked)
        self.results.filled.connect(self._keep_a_coup_picked)
        self.results.filled.connect(self._tell_of_unknown_names)

    def _columns(self) -> list[Column[Found]]:
        def story(found: Found) -> str:
            link, coup = found
            table = f" · {link.title}" if len(self.tables.links) > 1 else ""
            opened = link.formats.minute(coup.opened_at) + table
            lines = (words.result(coup), words.incidents(coup.incidents), opened)
            return "\n".join(filter(None, lines))

        return [
            Column(tr("Coup"), lambda found: str(found.record.coup)),
            Filler(tr("Result"), story, lambda f: theme.WARNING if f.record.incidents else None),
        ]

    def _boxes(self) -> tuple[QLineEdit, ...]:
        period = (self.period.since, self.period.until)
        return (self.coup, self.shoe, self.croupier, self.player, *period)

    def refresh(self) -> None:
        if self._searched:
            self._pager.refresh()
            self.record.reload()
        else:
            self.search()

    def clear(self) -> None:
        self._drop_conditions()
        self.search()

    def open_coup(self, link: SupervisorLink, coup: int, player: Who | None = None) -> None:
        """`player` is for the coup's record, which then has their part in it."""
        self._drop_conditions()
        self.table.setCurrentIndex(1 + self.tables.links.index(link))
        self.coup.setText(str(coup))
        self.search()
        self._player = player

    def _drop_conditions(self) -> None:
        for box in self._boxes():
            box.clear()
        for choice in (self.table, self.incident):
            choice.setCurrentIndex(0)
        self.whose.choose(None)

    def search(self) -> None:
        if (searches := self.problem.check(self._searches)) is None:
            return
        self._searched, self._player = True, self.whose.read()
        self.record.show_coup(None)
        self._pager.load(searches)

    def _searches(self) -> dict[SupervisorLink, Search]:
        chosen = self.table.currentData()
        search = partial(
            Search,
            coup=_number(self.coup, tr("coup")),
            shoe=_number(self.shoe, tr("shoe")),
            croupier=self.croupier.text().strip() or None,
            incident=self.incident.currentData(),
            **fields_of(self.whose.read()),
        )
        searches = {}
        for link in self.tables.links if chosen is None else [self.tables.links[chosen]]:
            # A table that has never answered has no time zone yet.
            since, until = self.period.read(link if link.welcome else self.record.link)
            searches[link] = search(since=since, until=until)
        return searches

    def _turn_to(self, link: SupervisorLink) -> CoupRecord:
        if link not in self._records:
            self._records[link] = CoupRecord(link, name_table=len(self.tables.links) > 1)
            self._stack.addWidget(self._records[link])
        self._stack.setCurrentWidget(self._records[link])
        return self._records[link]

    def _is_on_show(self, found: Found) -> bool:
        return (found.link, found.record.coup) == (self.record.link, self.record.coup)

    def _show_picked(self, found: Found) -> None:
        if self._is_on_show(found):
            return
        player = self._player if self.record.coup is None else self.record.whose.read()
        if found.link is not self.record.link:
            self.record.show_coup(None)
            self.record = self._turn_to(found.link)
        self.record.whose.choose(player)
        self.record.show_coup(found.record.coup)

    def _keep_a_coup_picked(self) -> None:
        if self.results.current is None:
            self.results.pick(lambda found: self.record.coup is None or self._is_on_show(found))

    def _tell_of_unknown_names(self) -> None:
        if not self.results.records and not self._pager.is_waiting:
            unknown = unknown_everywhere([page.unknown for page in self._pager.pages], language())
            if unknown:
                self.results.show_records([], unknown)


def _number(box: QLineEdit, what: str) -> int | None:
    return read_number(box.text(), what) if box.text().strip() else None
