"""Whether the files that have the journal's names are still those that the table has open.

SQLite goes on committing to a file that has been deleted, and reports no error.
"""

import contextlib
import os
import sqlite3
from pathlib import Path
from typing import TypeAlias

from croupier.journal.reader import Head, JournalReader
from croupier.journal.recovery import check_before_use
from croupier.journal.schema import JournalError

_Outline: TypeAlias = tuple[int, int, int]


def _outline(main: os.stat_result, log: os.stat_result) -> _Outline:
    """Between commits, nothing of the table's changes it."""
    return main.st_mtime_ns, main.st_size, log.st_size


class JournalFiles:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._reader = JournalReader.open(path)
        """It can still read them when they have lost their names."""
        self._head = self._reader.head()
        self._log = Path(f"{path}-wal")
        files = path, self._log, Path(f"{path}-shm")
        self._opened = {file: file.stat() for file in files if file.exists()}
        self._as_left = self._look()

    def close(self) -> None:
        self._reader.close()

    def committed(self, head: Head) -> None:
        self._head = head
        with contextlib.suppress(OSError):  # The next check finds it missing.
            self._as_left = _outline(self._path.stat(), self._log.stat())

    def missing(self) -> str | None:
        """The first file that is not there, or is another. It may yet be put back."""
        found = self._look()
        return found if isinstance(found, str) else None

    def check(self) -> str | None:
        """As `missing`. It also raises JournalError if they have been written over."""
        if isinstance(found := self._look(), str):
            return found
        # Another program's checkpoint changes them too, and is harmless.
        if found != self._as_left and not self._still_has_its_head():
            raise JournalError(
                f"The journal {self._path} was overwritten while the table ran: "
                "use `croupier restore` with the latest backup."
            )
        self._as_left = found
        return None

    def rescue(self) -> Path:
        """Copy the journal as the table has it. It takes long, and any thread may call it."""
        copy = self._path.with_name(f"rescued-{self._reader.head().position}.db")
        draft = copy.with_suffix(".draft")
        try:
            draft.touch(mode=0o600)
            with contextlib.closing(sqlite3.connect(draft)) as database:
                self._reader.database.backup(database)
            return draft.replace(copy)
        finally:
            draft.unlink(missing_ok=True)

    def _look(self) -> _Outline | str:
        found = {}
        for file, opened in self._opened.items():
            try:
                found[file] = file.stat()
            except OSError:
                return f"{file.name} has been deleted or moved"
            if not os.path.samestat(found[file], opened):
                return f"{file.name} has been replaced"
        return _outline(found[self._path], found.get(self._log, found[self._path]))

    def _still_has_its_head(self) -> bool:
        try:
            # SQLite would delete the log of an empty file.
            if not self._path.stat().st_size:
                return False
            with JournalReader.open(self._path) as afresh:
                check_before_use(afresh)
                return afresh.hash_at(self._head.position) == self._head.hash
        except (JournalError, sqlite3.Error, OSError):
            return False
