"""Play summed up by gaming day, croupier's turn or shoe."""

from datetime import date
from typing import Final

from croupier.screens import theme
from croupier.screens.formats import format_count, format_day
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.books_choice import BooksChoice
from croupier.screens.supervisor.chart import Chart, Series
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing, Pager, muted
from croupier.screens.supervisor.page import Page, Period
from croupier.wire.queries import Reports
from croupier.wire.queries.replies import ReportRow

CHARTED: Final = 30
_GROUPINGS: Final[dict[object, str]] = {
    "day": "Gaming day",
    "turn": "Croupier's turn",
    "shoe": "Shoe",
}


class ReportsPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.by, self.period, self.problem = w.Choice(_GROUPINGS), Period(link), w.Problem()
        self.books, self._formats = BooksChoice(link, "Books"), link.formats
        self.listing = Listing(self._columns(), "No coup was dealt in that period.", wrap=True)
        self._pager = Pager(link, self.listing, lambda page: page.rows)
        titles = ("Coups", "Staked", "Paid", "House", "Expected")
        self.totals = {title: w.Fact(title, 19) for title in titles}
        self.house = Chart("The house's result", self._round_money, 100)
        self.volume = Chart("Money", self._round_money, 100)
        self.incidents = Chart("Incidents", str)
        self._lay_out()
        self.by.activated.connect(self.load)
        self.books.choice.activated.connect(self.load)
        for box in (self.period.since, self.period.until):
            box.returnPressed.connect(self.load)
        self.listing.filled.connect(self._sum_up)
        self.load()

    def _lay_out(self) -> None:
        show = w.down(None, w.button("Show", self.load, "main"))
        asking = w.across(self.books, w.captioned("By", self.by), *self.period.parts, show)
        sums = w.across(*((fact, 1) for fact in self.totals.values()))
        top = w.panel(w.across((w.down(asking, None), 1), (sums, 1), gap=36), self.problem)
        charts = w.panel(w.across((self.house, 4), (self.volume, 4), (self.incidents, 3), gap=28))
        self.setLayout(w.down(top, (charts, 2), (w.panel(self.listing), 3), gap=16, margin=16))

    def _columns(self) -> list[Column[ReportRow]]:
        def incidents(row: ReportRow) -> str:
            counts = ((name, row.incidents.get(kind)) for kind, name in words.INCIDENTS.items())
            return ", ".join(f"{name} {n}".replace(" ", "\u00a0") for name, n in counts if n)

        return [
            Column("Of", self._name),
            Column("From", lambda row: self._formats.minute(row.started_at), muted),
            Column("Numbers", lambda row: f"{row.first_coup}–{row.last_coup}", muted),
            Column("Coups", lambda row: format_count(row.coups), figure=True),
            Column("Staked", lambda row: self._formats.money(row.staked), figure=True),
            Column("Paid", lambda row: self._formats.money(row.paid), figure=True),
            Column(
                "House",
                lambda r: self._formats.gain(r.house),
                lambda r: w.gain_colour(r.house),
                True,
            ),
            Column("Expected", lambda row: self._formats.gain(row.expected), muted, figure=True),
            Column("", lambda _: ""),
            Filler("Coups with incidents", incidents),
        ]

    def _round_money(self, cents: int) -> str:
        return self._formats.round_money(cents)

    def _name(self, row: ReportRow) -> str:
        return f"Shoe {row.label}" if self._grouping == "shoe" else row.label

    def refresh(self) -> None:
        self._pager.refresh()

    def load(self) -> None:
        if not (period := self.problem.check(self.period.read)):
            return
        since, until = period
        self._grouping = self.by.currentData()
        books = self.books.books
        self._formats = self.link.formats.of(books)
        query = Reports(by=self._grouping, since=since, until=until, limit=100, **books._asdict())
        self._pager.load(query)
        self._sum_up()

    def _sum_up(self) -> None:
        rows, formats = self.listing.records, self._formats
        extent = ("the latest " if self._pager.cursor else "") + words.count(
            len(rows), self._grouping
        )
        self.totals["Coups"].show_fact(format_count(sum(row.coups for row in rows)), f"in {extent}")
        self.totals["Staked"].show_fact(formats.money(sum(row.staked for row in rows)))
        self.totals["Paid"].show_fact(formats.money(sum(row.paid for row in rows)))
        house = sum(row.house for row in rows)
        self.totals["House"].show_fact(formats.gain(house), colour=w.gain_colour(house))
        self.totals["Expected"].show_fact(formats.gain(sum(row.expected for row in rows)))
        self._plot(rows[:CHARTED][::-1])

    def _plot(self, rows: list[ReportRow]) -> None:
        labels = [row.label for row in rows]
        if self._grouping == "day":
            labels = [format_day(date.fromisoformat(day)) for day in labels]
        self.house.plot(
            labels,
            Series("Actual", theme.GOLD, [row.house for row in rows]),
            Series("Expected", theme.IVORY, [row.expected for row in rows]),
        )
        self.volume.plot(
            labels,
            Series("Staked", theme.GOOD, [row.staked for row in rows]),
            Series("Paid", theme.FAINT, [row.paid for row in rows]),
        )
        self.incidents.plot(
            labels,
            Series("All kinds", theme.WARNING, [sum(row.incidents.values()) for row in rows]),
            Series("Void", theme.DANGER, [row.void for row in rows]),
        )
