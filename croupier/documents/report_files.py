"""A report as CSV or as PDF, by the name of its file."""

import io
from pathlib import Path
from typing import Final, get_args

from croupier.documents.files import save
from croupier.documents.report import Report
from croupier.documents.sheets import write_csv
from croupier.errors import CroupierError
from croupier.locales.formats import format_count
from croupier.locales.phrases import Phrase
from croupier.wire.queries.replies import Incident

MOST_PDF_LINES: Final = 1_000
_PLAY: Final = ("label", "started_at", "ended_at", "first_coup", "last_coup", "coups", "void")
_MONEY: Final = ("staked", "paid", "house", "expected")
_INCIDENTS: Final = tuple(kind for kind in get_args(Incident) if kind != "void")
_COLUMNS: Final = (
    *("table", "casino", "currency", "by", *_PLAY),
    *(f"{name}_cents" for name in _MONEY),
    *(*_INCIDENTS, "left_out"),
)


def most_lines(path: Path, language: str) -> int | None:
    """How many are worth fetching for such a file. Raises CroupierError if it is neither kind."""
    if path.suffix.lower() not in (".csv", ".pdf"):
        raise CroupierError(Phrase("A report's file must end in .csv or .pdf.")(language))
    return MOST_PDF_LINES if path.suffix.lower() == ".pdf" else None


def write_report(report: Report, made_by: str, path: Path) -> None:
    language = report.terms.language
    most = most_lines(path, language)
    if most is None:
        save(path, _as_csv(report).encode())
    elif report.is_cut or len(report.lines) > most:
        refusal = Phrase("A PDF holds {count} lines at most: shorten the period, or save as CSV.")
        raise CroupierError(refusal(language, count=format_count(most, language)))
    else:
        from croupier.documents.report_pdf import write_pdf

        write_pdf(report, made_by, path)


def _as_csv(report: Report) -> str:
    rows: list[list[object]] = [
        [
            *(info.id, *books, report.terms.by),
            *(getattr(row, name) for name in (*_PLAY, *_MONEY)),
            *(row.incidents.get(kind, 0) for kind in _INCIDENTS),
            None,
        ]
        for info, books, row, _ in report.lines
    ]
    rows += ([table, *[None] * (len(_COLUMNS) - 2), why] for table, why in report.missing.items())
    sheet = io.StringIO(newline="")
    write_csv(sheet, _COLUMNS, rows)
    return sheet.getvalue()
