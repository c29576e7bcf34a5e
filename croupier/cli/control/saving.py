"""Saving a coup's record or a report, with no window."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeVar

from croupier.cli.control.across import Tables
from croupier.cli.control.catalogue import SavePdf, SaveReport
from croupier.cli.control.parsing import UsageError
from croupier.cli.control.session import Session
from croupier.documents import coup_record, report
from croupier.documents.accounts import Books, Who
from croupier.documents.report_files import most_lines, write_report
from croupier.errors import RefusedError
from croupier.wire.queries import Query

T = TypeVar("T")


def save_pdf(session: Session, request: SavePdf) -> dict[str, object]:
    """Raises RefusedError if the table will not give the record."""
    from croupier.documents.coup_pdf import write_pdf

    if not request.player and (request.casino or request.currency):
        raise RefusedError("bad_account", "A casino and a currency go with a player's name.")
    currency = request.currency and request.currency.upper()
    player = Who(request.player, request.casino, currency) if request.player else None
    gathering = coup_record.gather(
        session.info, session.name, request.coup, player, request.language
    )
    path = Path(request.file).expanduser()
    record = _gathered(session, gathering)
    write_pdf(record, path)
    return {"file": str(path)} | ({"unknown": record.unknown} if record.unknown else {})


def save_report(tables: Tables, request: SaveReport) -> dict[str, object]:
    if request.all_books and (request.casino or request.currency):
        raise UsageError("--all-books goes with neither --casino nor --currency.")
    books = None if request.all_books else Books(request.casino, request.currency)
    terms = report.Terms(request.by, request.since, request.until, books, request.language)
    path = Path(request.file).expanduser()
    most = most_lines(path, request.language)
    answers = tables.ask_each(lambda at, info: _gathered(at, report.gather(info, terms, most)))
    lines = (line for _, some in answers.values() for line in some)
    titles = [info.title for info, _ in answers.values()]
    whole = report.Report.of(terms, titles, lines, tables.missing)
    write_report(whole, tables.first.name, path)
    totals = [
        books._asdict() | report.sum_up(some)._asdict() for books, some in whole.sections.items()
    ]
    return {"file": str(path), "totals": totals}


def _gathered(session: Session, gathering: Generator[Query, Any, T]) -> T:
    try:
        question = next(gathering)
        while True:
            question = gathering.send(session.ask(question))
    except StopIteration as finished:
        whole: T = finished.value
        return whole
