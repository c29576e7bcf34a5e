"""One report over any number of tables. No sum crosses from one casino or currency to another."""

from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from croupier.documents.accounts import OWN_BOOKS, Books, books_name, books_of
from croupier.documents.words import Formats
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.wire import queries as q
from croupier.wire.queries.replies import BooksList, Grouping, Incident, ReportPage, ReportRow
from croupier.wire.views import TableInfo


class Terms(NamedTuple):
    by: Grouping = "day"
    since: str | None = None
    until: str | None = None
    books: Books | None = Books()
    """None for the tables' own and every casino's."""
    language: str = ENGLISH


class Line(NamedTuple):
    info: TableInfo
    books: Books
    """Its currency is always given."""
    row: ReportRow
    is_cut: bool = False
    """Its table has older rows, which were not fetched."""

    def formats(self, language: str) -> Formats:
        return Formats(self.info, language).of(self.books)


class Sums(NamedTuple):
    coups: int
    void: int
    staked: int
    paid: int
    house: int
    expected: int
    incidents: dict[Incident, int]


def sum_up(lines: Sequence[Line]) -> Sums:
    incidents: Counter[Incident] = Counter()
    for line in lines:
        incidents.update(line.row.incidents)
    figures = {name: sum(getattr(line.row, name) for line in lines) for name in Sums._fields[:-1]}
    return Sums(**figures, incidents=dict(incidents))


Gathering: TypeAlias = Generator[q.Query, Any, list[Line]]
"""It yields each query, and is sent the reply."""


def gather(info: TableInfo, terms: Terms, most: int | None = None) -> Gathering:
    """One table's lines: all of them, or the latest `most` of each set of books."""
    wanted = [terms.books or Books()]
    if terms.books is None:
        listed: BooksList = yield q.Books()
        wanted += map(books_of, listed.books)
    query = q.Reports(by=terms.by, since=terms.since, until=terms.until, language=terms.language)
    lines: list[Line] = []
    for books in wanted:
        query = replace(query, limit=min(most or q.MAX_PAGE, q.MAX_PAGE), **books._asdict())
        page: ReportPage = yield query
        rows = list(page.rows)
        while page.next is not None and (most is None or len(rows) < most):
            page = yield replace(query, cursor=page.next)
            rows += page.rows
        named = Books(page.casino, page.currency or info.currency)
        lines += (Line(info, named, row, bool(page.next) and row is rows[-1]) for row in rows)
    return lines


@dataclass(frozen=True)
class Report:
    terms: Terms
    tables: Sequence[str]
    lines: list[Line]
    """The newest first."""
    missing: Mapping[str, str]
    """Why each table that did not answer is left out."""

    @classmethod
    def of(
        cls, terms: Terms, tables: Sequence[str], lines: Iterable[Line], missing: Mapping[str, str]
    ) -> "Report":
        """It goes back only as far as every table's lines do, so that no period is half told."""

        def age(line: Line) -> str:
            return line.row.label if terms.by == "day" else line.row.started_at

        by_table = sorted(lines, key=lambda line: line.info.title)
        oldest = max((age(line) for line in by_table if line.is_cut), default="")
        kept = [line for line in by_table if age(line) >= oldest]
        return cls(terms, tables, sorted(kept, key=age, reverse=True), missing)

    @property
    def is_cut(self) -> bool:
        return any(line.is_cut for line in self.lines)

    @property
    def sections(self) -> dict[Books, list[Line]]:
        sections: dict[Books, list[Line]] = {}
        for line in sorted(self.lines, key=lambda line: [part or "" for part in line.books]):
            sections.setdefault(line.books, []).append(line)
        return sections

    def name_of(self, line: Line) -> str:
        if self.terms.by == "shoe":
            return Phrase("Shoe {shoe}")(self.terms.language, shoe=line.row.label)
        return line.row.label

    def books_of(self, line: Line) -> str:
        return books_name(line.books) or f"{OWN_BOOKS(self.terms.language)} ({line.books.currency})"

    def gaps(self) -> list[str]:
        left_out = Phrase("{table} is left out: {cause}")
        return [
            left_out(self.terms.language, table=table, cause=cause)
            for table, cause in self.missing.items()
        ]
