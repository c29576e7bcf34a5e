"""Backups. One is a copy of the journal, with the folder's small files in a table of their own."""

import contextlib
import sqlite3
import tempfile
from pathlib import Path
from typing import NamedTuple

from croupier.admin.backup_files import Files, gather, is_inside, unpack
from croupier.admin.drafts import draft_of, put_in_place
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.audit import audit
from croupier.journal.migration import Progress
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import check_before_use
from croupier.journal.released import cut_to_released
from croupier.journal.schema import JournalError


class Backup(NamedTuple):
    coups: int
    notes: list[str]
    """Of what is left out."""


def back_up(folder: Folder, destination: Path, progress: Progress) -> Backup:
    """Safe while the table deals. The file has its name only once it has been verified."""
    if destination.exists():
        raise CroupierError(f"{destination} exists already, and was left as it is.")
    with draft_of(destination) as draft, JournalReader.open(folder.journal) as journal:
        # These first: a publisher's cursor must not be ahead of the journal that it comes with.
        files, notes = gather(folder)
        with contextlib.closing(sqlite3.connect(draft, isolation_level=None)) as copy:
            journal.database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
            copy.executemany("INSERT INTO files VALUES (?, ?)", files.items())
        cut_to_released(folder, draft, progress)
        coups, files = read_backup(draft, progress)
        with tempfile.TemporaryDirectory() as trial:
            notes += unpack(files, Folder(Path(trial)))
        put_in_place(draft, destination)
    return Backup(coups, notes)


def read_backup(backup: Path, progress: Progress) -> tuple[int, Files]:
    """Its number of coups, and its files. Raises JournalError unless it can be restored."""
    with JournalReader.open(backup) as reader:
        findings = audit(reader, progress=progress)
        check_before_use(reader)
        try:
            files = dict(reader.database.execute("SELECT name, content FROM files"))
        except sqlite3.Error:
            raise JournalError("It was not made by `croupier backup`.") from None
    for name in files:
        if not is_inside(name):
            raise JournalError(f"It names a file outside a table's folder: {name!r}.")
    return findings.coups, files
