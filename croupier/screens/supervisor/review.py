"""Finding a coup, with its record beside the list."""

from PySide6.QtWidgets import QCompleter, QLineEdit

from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.accounts import Who, fields_of
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing, Pager, muted
from croupier.screens.supervisor.page import Page, Period
from croupier.screens.supervisor.record import CoupRecord
from croupier.screens.supervisor.typed import read_number
from croupier.wire.queries import Search
from croupier.wire.queries.replies import CoupSummary


class ReviewPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.coup, self.shoe, self.period = w.entry("", 16), w.entry("", 16), Period(link)
        self.croupier, self.player = w.entry(), w.entry()
        self.whose = PlayerChoice(link, self.player, "Player's casino")
        self.croupier.setCompleter(QCompleter(link.staff("croupier"), self))
        self.incident = w.Choice({None: "All coups", "any": "Any incident"}, words.INCIDENTS)
        self.problem = w.Problem()
        self.results = Listing(self._columns(), "No coup matches.")
        self.record = CoupRecord(link)
        self._pager = Pager(link, self.results, lambda page: page.coups)
        self._searched: Search | None = None
        self._lay_out()
        for box in self._boxes():
            box.returnPressed.connect(self.search)
        self.incident.activated.connect(self.search)
        self.whose.at.choice.activated.connect(self.search)
        self.results.picked.connect(self._show_picked)
        self.results.filled.connect(self._keep_a_coup_picked)

    def _lay_out(self) -> None:
        buttons = w.across(w.button("Clear", self.clear), w.button("Search", self.search, "main"))
        finder = w.panel(
            w.across(
                (w.captioned("Coup", self.coup), 2),
                (w.captioned("Player", self.player), 3),
                (self.whose.at, 3),
                (w.captioned("Croupier", self.croupier), 3),
            ),
            w.across((w.captioned("Shoe", self.shoe), 2), *((p, 3) for p in self.period.parts)),
            w.across((self.incident, 1), buttons),
            self.problem,
            (self.results, 1),
        )
        self.incident.setAccessibleName("Incident")
        finder.setMinimumWidth(480)
        self.setLayout(w.across((finder, 2), (self.record, 3), gap=16, margin=16))
        self.setFocusProxy(self.coup)

    def _columns(self) -> list[Column[CoupSummary]]:
        return [
            Column("Coup", lambda coup: str(coup.coup)),
            Column("Opened", lambda coup: self.link.formats.minute(coup.opened_at), muted),
            Column("Result", words.result),
            Filler("Incidents", lambda c: words.incidents(c.incidents), lambda _: theme.WARNING),
        ]

    def _boxes(self) -> tuple[QLineEdit, ...]:
        period = (self.period.since, self.period.until)
        return (self.coup, self.shoe, self.croupier, self.player, *period)

    def refresh(self) -> None:
        if self._searched is None:
            self.search()
        else:
            self._pager.refresh()
            self.record.reload()

    def clear(self, coup: int | None = None, player: Who | None = None) -> None:
        """Drop every condition, or all but a coup's number. `player` is for that coup's record."""
        for box in self._boxes():
            box.clear()
        self.incident.setCurrentIndex(0)
        self.whose.choose(None)
        self.coup.setText(str(coup or ""))
        self.search()
        self.record.whose.choose(player)

    def search(self) -> None:
        if (search := self.problem.check(self._conditions)) is None:
            return
        self._searched = search
        self.record.whose.choose(self.whose.read())
        self.record.show_coup(None)
        self._pager.load(search)

    def _conditions(self) -> Search:
        since, until = self.period.read()
        return Search(
            coup=_number(self.coup, "coup"),
            shoe=_number(self.shoe, "shoe"),
            since=since,
            until=until,
            croupier=self.croupier.text().strip() or None,
            incident=self.incident.currentData(),
            **fields_of(self.whose.read()),
        )

    def _show_picked(self, coup: CoupSummary) -> None:
        if coup.coup != self.record.coup:
            self.record.show_coup(coup.coup)

    def _keep_a_coup_picked(self) -> None:
        if self.results.current is None:
            self.results.pick(lambda coup: self.record.coup in (None, coup.coup))


def _number(box: QLineEdit, what: str) -> int | None:
    return read_number(box.text(), what) if box.text().strip() else None
