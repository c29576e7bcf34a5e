"""`croupier export`: the records, for a regulator, a spreadsheet or another program."""

import io
import sqlite3
import sys
from contextlib import nullcontext
from enum import StrEnum
from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.progress import progress_bar


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"


class Subject(StrEnum):
    coups = "coups"
    bets = "bets"
    ledger = "ledger"
    events = "events"
    payments = "payments"


def run(
    directory: TableFolder,
    format_: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="JSON lines, or CSV.")
    ] = Format.jsonl,
    what: Annotated[
        Subject, typer.Option(case_sensitive=False, help="What each row is.")
    ] = Subject.coups,
    since: Annotated[
        str | None,
        typer.Option("--from", metavar="WHEN", help="The first gaming day, or a time."),
    ] = None,
    until: Annotated[
        str | None,
        typer.Option("--to", metavar="WHEN", help="The last gaming day, or a time to stop before."),
    ] = None,
) -> None:
    """Print the table's records as they now stand. The table may be running."""
    import msgspec

    from croupier.archive.days import GamingDays
    from croupier.archive.export import SHEETS, Export
    from croupier.documents.sheets import write_csv, write_jsonl
    from croupier.folder import Folder
    from croupier.journal.reader import JournalReader
    from croupier.journal.released import released_position
    from croupier.journal.schema import damaged
    from croupier.settings import load_settings

    folder = Folder.existing(directory)
    table = load_settings(folder.settings).table
    try:
        period = GamingDays(table.time_zone, table.day_starts).period(since, until)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    # Rows that scroll past on the same terminal would tear the bar, and show progress anyway.
    bar = (
        nullcontext(lambda done, total: None) if sys.stdout.isatty() else progress_bar("Exporting")
    )
    sheet, write = SHEETS[what], write_csv if format_ is Format.csv else write_jsonl
    try:
        with JournalReader.open(folder.journal) as reader, bar as on_progress:
            export = Export(
                reader.at(released_position(folder, reader)), period, table.id, on_progress
            )
            write(sys.stdout, sheet.columns, sheet.rows(export))
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise damaged(folder.journal, error) from None
    sys.stdout.flush()
