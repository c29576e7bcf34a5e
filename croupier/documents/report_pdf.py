"""A report on as many A4 pages as it takes: each set of books under its total."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Final

from reportlab.lib.pagesizes import A4, landscape
from reportlab.platypus import CondPageBreak, Flowable

from croupier.documents import words
from croupier.documents.lettering import GREY, paragraph, style
from croupier.documents.paper import MARGIN, Column, Row, heading, table, write_pages
from croupier.documents.report import Line, Report, sum_up
from croupier.locales.formats import format_count
from croupier.locales.phrases import Phrase

_PAGE: Final = landscape(A4)
_WIDTH: Final = _PAGE[0] - 2 * MARGIN
_SIZE: Final = 8
_TITLES: Final = {
    "day": Phrase("Report by gaming day"),
    "turn": Phrase("Report by croupier's turn"),
    "shoe": Phrase("Report by shoe"),
}


def write_pdf(report: Report, made_by: str, path: Path) -> None:
    language = report.terms.language
    title = _TITLES[report.terms.by](language)
    story: list[Flowable] = [
        paragraph(f"Trente et Quarante · {', '.join(report.tables)}", style(9.5, ink=GREY), _WIDTH),
        paragraph(title, style(19, bold=True), _WIDTH),
        paragraph(_period(report), style(10), _WIDTH),
        *(paragraph(gap, style(10, bold=True), _WIDTH) for gap in report.gaps()),
    ]
    if not report.lines:
        story.append(heading(Phrase("No coup was dealt in that period.")(language), _WIDTH))
    for lines in report.sections.values():
        story += _section(report, lines)
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    saved = Phrase("Saved by {name} on {moment}.")(language, name=made_by, moment=now)
    zones = Phrase("Days and times are each table's own.")(language)
    write_pages(path, title, _PAGE, story, f"{saved} {zones}")


def _period(report: Report) -> str:
    terms = report.terms
    since, until = ((moment or "").replace("T", " ") for moment in (terms.since, terms.until))
    if since:
        period = Phrase("From {since} to {until}") if until else Phrase("From {since}")
    else:
        period = Phrase("Up to {until}") if until else Phrase("All the play on record")
    return period(terms.language, since=since, until=until)


def _section(report: Report, lines: list[Line]) -> list[Flowable]:
    language = report.terms.language
    formats = lines[0].formats(language)

    def figures(some: list[Line]) -> list[str]:
        sums = sum_up(some)
        return [
            format_count(sums.coups, language),
            *map(formats.money, (sums.staked, sums.paid)),
            *map(formats.gain, (sums.house, sums.expected)),
            "",
            words.incident_counts(sums.incidents, language),
        ]

    rows = [Row([Phrase("In all")(language), "", "", "", *figures(lines)], bold=True)]
    for line in lines:
        start = line.formats(language).moment(line.row.started_at)[:-3]
        numbers = f"{line.row.first_coup}–{line.row.last_coup}"
        rows.append(Row([report.name_of(line), line.info.title, start, numbers, *figures([line])]))
    money = Phrase("Staked"), Phrase("Paid"), Phrase("House"), Phrase("Expected")
    columns = [
        Column(words.GROUPINGS[report.terms.by](language), 76),
        Column(Phrase("Table")(language), 70),
        Column(Phrase("Began")(language), 76, faint=True),
        Column(Phrase("Numbers")(language), 70, faint=True),
        Column(Phrase("Coups")(language), 44, figure=True),
        *(Column(title(language), 74, figure=True) for title in money),
        Column("", 8),
        Column(Phrase("Coups with incidents")(language), _WIDTH - 640),
    ]
    title = heading(report.books_of(lines[0]), _WIDTH)
    return [CondPageBreak(90), title, table(columns, rows, _SIZE)]
