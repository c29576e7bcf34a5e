"""Taking what can be read of a journal that a backup is about to replace."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgspec

from croupier.journal import schema
from croupier.journal.high_water import Mark
from croupier.journal.history import decode_event
from croupier.journal.pages import rows_in_pages
from croupier.journal.reader import JournalReader
from croupier.journal.schema import PUBLIC, JournalError, Row
from croupier.table import events as ev


class Salvage:
    def __init__(self, path: Path, mark: Mark | None) -> None:
        self._path, self._mark, self._is_whole = path, mark, _is_whole(path, mark)
        self._rest: Iterator[Row] = iter(())
        self._left_over: list[Row] = []
        self.taken = 0
        """How many entries went on from the backup."""
        self.epoch = 0
        """The highest that was read."""
        self._last_position = 0

    def first_hash(self) -> bytes | None:
        """It tells one table's history from another's."""
        row = next(self._rows(), None)
        return row.hash if row and _follows(0, schema.GENESIS, row) else None

    def commits_after(self, backup: JournalReader, epoch: int) -> Iterator[list[Row]]:
        """The whole commits that go on from the backup's last entry, which is in `epoch`."""
        position, _, digest = backup.head()
        self._rest = rows = self._news(backup, position, epoch)
        commit: list[Row] = []
        for row in rows:
            if row.position <= position and (commit or self.taken):
                continue
            if not _follows(position, digest, row):
                self._left_over = [*commit, row]
                return
            # A commit's entries all have one time, so one ends wherever that changes.
            if commit and commit[-1].at_ms != row.at_ms:
                self.taken += len(commit)
                yield commit
                commit = []
            commit.append(row)
            position, digest = row.position, row.hash
        is_at_mark = self._mark is not None and self._mark.hash == digest
        if commit and (is_at_mark or (self._is_whole and position == self._last_position)):
            self.taken += len(commit)
            yield commit
        else:
            self._left_over = commit

    def beyond(self) -> Iterator[ev.Event]:
        """After `commits_after`: the events that can be read, but not joined to the chain."""
        last = 0
        for rows in self._left_over, self._rest:
            for row in rows:
                if row.position > last and (event := _event_of(row)):
                    last = row.position
                    yield event

    def _news(self, backup: JournalReader, end: int, epoch: int) -> Iterator[Row]:
        """The sound rows that the backup lacks, but for those of a history that it superseded."""
        has_parted = False
        for row in self._sound_rows():
            if row.kind == "restored" and isinstance(event := _event_of(row), ev.Restored):
                self.epoch = max(self.epoch, event.epoch)
            if row.position <= end:
                has_parted = row.hash != backup.hash_at(row.position)
            if self.epoch > epoch if has_parted else row.position > end:
                yield row

    def _sound_rows(self) -> Iterator[Row]:
        """Each chained to the one before it. The first after a gap has only the next to show."""
        position, digests = 0, [schema.GENESIS]
        doubted: Row | None = None
        for row in self._rows():
            self._last_position = max(self._last_position, row.position)
            if doubted and _follows(doubted.position, doubted.hash, row):
                yield doubted
            doubted = row if row.position != position + 1 else None
            if any(_follows(position, digest, row) for digest in digests):
                yield row
                digests = [row.hash]
            else:
                digests = [row.hash, _hash_of(digests[0], row)]  # Its hash may be what is spoilt.
            position = row.position

    def _rows(self) -> Iterator[Row]:
        after = 0
        if self._is_whole:
            with contextlib.suppress(sqlite3.Error), JournalReader.open(self._path) as reader:
                for row in reader.rows():
                    after = row.position
                    yield row
                return
            self._is_whole = False
        yield from (row for row in rows_in_pages(self._path) if row.position > after)


def _is_whole(path: Path, mark: Mark | None) -> bool:
    """SQLite reads a damaged log only as far as the damage, and says nothing. The mark shows it."""
    try:
        with JournalReader.open(path) as reader:
            verdict = reader.database.execute("PRAGMA quick_check(1)").fetchone()
            return verdict == ("ok",) and (mark is None or mark.position <= reader.head().position)
    except (JournalError, sqlite3.Error, ValueError):
        return False


def _follows(position: int, digest: bytes, row: Row) -> bool:
    return row.position == position + 1 and _hash_of(digest, row) == row.hash


def _hash_of(previous: bytes, row: Row) -> bytes:
    try:
        return schema.chain(previous, *row[:-1])
    except TypeError:
        return schema.GENESIS


def _event_of(row: Row) -> ev.Event | None:
    try:
        return None if row.kind == PUBLIC else decode_event(row.kind, row.body)
    except (KeyError, TypeError, ValueError, msgspec.DecodeError):
        return None
