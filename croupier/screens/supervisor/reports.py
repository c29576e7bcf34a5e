"""Play at one table or at all, summed up by gaming day, croupier's turn or shoe."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Final, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from croupier.documents import words
from croupier.documents.report import Line, Report, Sums, Terms, sum_up
from croupier.documents.report_files import most_lines, write_report
from croupier.errors import CroupierError
from croupier.locales.formats import format_count, format_day
from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.books_choice import BooksChoice
from croupier.screens.supervisor.chart import Chart, Series
from croupier.screens.supervisor.dialogs import choose_file
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, muted
from croupier.screens.supervisor.page import Period, StudioPage
from croupier.screens.supervisor.report_gathering import gather_report
from croupier.screens.supervisor.tables import Tables

T = TypeVar("T")

CHARTED: Final = 30
FIRST_LINES: Final = 100
"""Shared among the tables."""


class ReportsPage(StudioPage):
    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self.report = Report(Terms(language=language()), (), [], {})
        self._asked: dict[SupervisorLink, Terms] = {}
        self._most = FIRST_LINES
        # Every table says at once that its records have changed.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._ask)
        titles = {number: link.title for number, link in enumerate(tables.links)}
        self.table = w.Choice({-1: tr("All tables")}, titles)
        self.by, self.period, self.problem = w.Choice(words.GROUPINGS), Period(), w.Problem()
        self.books = BooksChoice(tables.links[0], tr("Books"))
        self.all_books = QCheckBox(tr("All books"))
        self.left_out = w.label(colour=theme.WARNING, wrap=True)
        empty = tr("No coup was dealt in that period.")
        self.listing = Listing(self._columns(), empty, wrap=True)
        self._total_columns: list[Column[list[Line]]] = self._figures(list)
        books: Column[list[Line]] = Filler(tr("Books"), lambda some: self.report.books_of(some[0]))
        self.by_books = Listing([books, *self._total_columns])
        self.totals = [w.Fact(column.title, 19, brief=True) for column in self._total_columns]
        self._extent = w.caption(
            tr("These totals are of the lines listed, which are only the latest.")
        )
        self.house = Chart(tr("The house's result"), self._round_money, 100)
        self.volume = Chart(tr("Money"), self._round_money, 100)
        self.incidents = Chart(tr("Incidents"), str)
        self._lay_out()
        for link in tables.links:
            self.books.follow(link)
            link.books_listed.connect(self._offer_all_books)
        for choice in (self.table, self.by, self.books.choice):
            choice.activated.connect(self.load)
        for box in (self.period.since, self.period.until):
            box.returnPressed.connect(self.load)
        self.all_books.toggled.connect(self.books.setDisabled)
        self.all_books.toggled.connect(self.load)
        self.load()

    def _lay_out(self) -> None:
        self.more = w.button(tr("Show earlier ones"), self._show_more)
        self.save_csv = w.button("CSV…", partial(self._choose_file, "csv"))
        self.save_pdf = w.button("PDF…", partial(self._choose_file, "pdf"))
        show = w.button(tr("Show"), self.load, "main")
        self.all_books.setMinimumHeight(36)
        asking = w.across(
            *([w.captioned(tr("Table"), self.table)] if len(self.tables.links) > 1 else []),
            self.books,
            w.down(None, self.all_books),
            w.captioned(tr("By"), self.by),
            *self.period.parts,
            w.down(None, show),
            None,
            w.down(None, w.across(self.save_csv, self.save_pdf, gap=6)),
        )
        charts = w.across((self.house, 4), (self.volume, 4), (self.incidents, 3), gap=28)
        self._summary = QStackedWidget()
        self._summary.addWidget(
            w.panel(w.across(*((fact, 1) for fact in self.totals)), (charts, 1), gap=12)
        )
        self._summary.addWidget(w.panel(self.by_books))
        top = w.panel(asking, self.problem, self.left_out, self._extent)
        lines = w.panel((self.listing, 1), self.more, gap=4)
        self.setLayout(w.down(top, (self._summary, 1), (lines, 1), gap=10, margin=12))
        for part in (self.more, self.left_out, self._extent, self.all_books):
            part.hide()

    def _columns(self) -> list[Column[Line]]:
        def table(line: Line) -> str:
            return line.info.title if len(self.tables.links) > 1 else ""

        def books(line: Line) -> str:
            return self.report.books_of(line) if self._summary.currentIndex() else ""

        def incidents(line: Line) -> str:
            return words.incident_counts(line.row.incidents, language())

        return [
            Column(tr("Of"), lambda line: self.report.name_of(line)),
            IfAny(tr("Table"), table),
            IfAny(tr("Books"), books),
            Column(
                tr("Began"),
                lambda line: line.formats(language()).minute(line.row.started_at),
                muted,
            ),
            Column(
                tr("Numbers"), lambda line: f"{line.row.first_coup}–{line.row.last_coup}", muted
            ),
            *self._figures(lambda line: [line]),
            Column("", lambda _: ""),
            Filler(tr("Coups with incidents"), incidents),
        ]

    def _figures(self, lines_of: Callable[[T], list[Line]]) -> list[Column[T]]:
        def of(show: Callable[[words.Formats, Sums], str]) -> Callable[[T], str]:
            return lambda its: show(lines_of(its)[0].formats(language()), sum_up(lines_of(its)))

        return [
            Column(tr("Coups"), of(lambda _, s: format_count(s.coups, language())), figure=True),
            Column(tr("Staked"), of(lambda f, s: f.money(s.staked)), figure=True),
            Column(tr("Paid"), of(lambda f, s: f.money(s.paid)), figure=True),
            Column(
                tr("House"),
                of(lambda f, s: f.gain(s.house)),
                lambda its: w.gain_colour(sum_up(lines_of(its)).house),
                figure=True,
            ),
            Column(tr("Expected"), of(lambda f, s: f.gain(s.expected)), muted, figure=True),
        ]

    def _round_money(self, cents: int) -> str:
        return self.report.lines[0].formats(language()).round_money(cents)

    def _offer_all_books(self) -> None:
        self.all_books.setVisible(any(link.books for link in self.tables.links))

    def refresh(self) -> None:
        if self._asked.keys() != set(self._chosen()).intersection(self.tables.signed_in):
            self.load()
        self._soon.start()

    def load(self) -> None:
        if (asked := self.problem.check(self._read)) is not None:
            self._asked, self._most = asked, max(FIRST_LINES // max(len(asked), 1), 10)
            self._soon.start()

    def _chosen(self) -> list[SupervisorLink]:
        number = self.table.currentData()
        return self.tables.links if number < 0 else [self.tables.links[number]]

    def _terms(self, since: str | None, until: str | None) -> Terms:
        books = None if self.all_books.isChecked() else self.books.books
        return Terms(self.by.currentData(), since, until, books, language())

    def _read(self) -> dict[SupervisorLink, Terms]:
        """A time of day is each table's own."""
        links = (link for link in self._chosen() if link.member)
        return {link: self._terms(*self.period.read(link)) for link in links}

    def _show_more(self) -> None:
        self._most *= 2
        self._ask()

    def _ask(self) -> None:
        question = self._asked, self._most

        def heard(report: Report) -> None:
            if question == (self._asked, self._most):
                self._show(report)

        gather_report(self, self._chosen(), self._asked, self._most, heard)

    def _show(self, report: Report) -> None:
        changed, self.report = report.lines != self.report.lines or not report.lines, report
        sections = list(report.sections.values())
        self.left_out.setText(" ".join(report.gaps()))
        self.left_out.setVisible(bool(report.missing))
        self.more.setVisible(report.is_cut)
        self._extent.setVisible(report.is_cut)
        self._summary.setCurrentIndex(len(sections) > 1)
        if changed:
            place = self.listing.verticalScrollBar().value()
            self.listing.show_records(report.lines, None if report.tables else "")
            self.listing.verticalScrollBar().setValue(place)
            self.by_books.show_records(sections)
            self._sum_up(sections[0] if len(sections) == 1 else [])
        self.listing.filled.emit()

    def _sum_up(self, lines: list[Line]) -> None:
        for fact, column in zip(self.totals, self._total_columns, strict=True):
            colour = column.colour and column.colour(lines)
            fact.show_fact(column.text(lines) if lines else "–", colour=colour or theme.IVORY)
        by_day = self.report.terms.by == "day"
        # The tables' days share a bar. A turn or a shoe is one table's.
        bars = [
            list(some)
            for _, some in groupby(lines, lambda line: line.row.label if by_day else id(line))
        ]
        bars = bars[:CHARTED][::-1]
        labels = [some[0].row.label for some in bars]
        if by_day:
            labels = [format_day(date.fromisoformat(day), language()) for day in labels]
        sums = [sum_up(some) for some in bars]
        self.house.plot(
            labels,
            Series(tr("Actual"), theme.GOLD, [each.house for each in sums]),
            Series(tr("Expected"), theme.IVORY, [each.expected for each in sums]),
        )
        self.volume.plot(
            labels,
            Series(tr("Staked"), theme.GOOD, [each.staked for each in sums]),
            Series(tr("Paid"), theme.FAINT, [each.paid for each in sums]),
        )
        self.incidents.plot(
            labels,
            Series(tr("All kinds"), theme.WARNING, [sum(each.incidents.values()) for each in sums]),
            Series(tr("Void"), theme.DANGER, [each.void for each in sums]),
        )

    def _choose_file(self, suffix: str) -> None:
        name = tr("report-{day}", day=datetime.now().astimezone().date()) + f".{suffix}"
        choose_file(self, self.tables.links, tr("Save the report"), name, self.save)

    def save(self, path: Path) -> None:
        """The whole period that is typed in, however little of it is listed."""
        self.load()
        if not self.problem.isHidden() or not self._asked:
            return
        link = next(iter(self._asked))
        assert link.member is not None
        name = link.member.name

        def write(report: Report) -> None:
            if not report.tables:
                link.told.emit(" ".join(report.gaps()), False)
                return
            try:
                write_report(report, name, path)
            except CroupierError as error:
                link.told.emit(str(error), False)
            else:
                saved = tr("The report is saved as {path}.", path=path)
                link.told.emit(" ".join([saved, *report.gaps()]), not report.missing)

        try:
            most = most_lines(path, language())
        except CroupierError as error:
            link.told.emit(str(error), False)
        else:
            gather_report(self, self._chosen(), self._asked, most, write)
