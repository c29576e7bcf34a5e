"""Coming back after a stop, in a time that does not grow with history."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Final

import msgspec

from croupier.journal import schema
from croupier.journal.history import History, decode_event
from croupier.journal.reader import JournalReader
from croupier.journal.schema import PUBLIC, Row
from croupier.journal.snapshots import (
    Snapshot,
    UnsoundSnapshotError,
    read_snapshot,
    snapshot_position,
)
from croupier.table.apply import apply
from croupier.table.state import State

ENTRIES_CHECKED: Final = 10_000
"""How far back the chain is followed at start-up. `verify` follows all of it."""
PAGES_CHECKED: Final = 4_096


class BrokenChainError(Exception):
    """Its text names the first entry that is not as it was written."""


def chained_rows(reader: History, after: int = 0) -> Iterator[Row]:
    """The rows after a position, each checked against the one before."""
    previous = reader.hash_at(after)
    if previous is None:
        raise BrokenChainError(f"entry {after} was removed")
    yield from chained(reader.rows(after), after, previous)


def chained(rows: Iterable[Row], after: int, previous: bytes) -> Iterator[Row]:
    """The same, of rows from anywhere. `previous` is the hash of the entry at `after`."""
    for position, row in enumerate(rows, start=after + 1):
        if row.position != position:
            raise BrokenChainError(f"entry {position} was removed")
        if not isinstance(row.body, bytes) or schema.chain(previous, *row[:-1]) != row.hash:
            raise BrokenChainError(f"entry {position} ({row.kind}) was altered or moved")
        previous = row.hash
        yield row


def check_before_use(reader: JournalReader) -> None:
    database = reader.database
    try:
        if database.execute("PRAGMA page_count").fetchone()[0] <= PAGES_CHECKED:
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise schema.damaged(reader.path, verdict.splitlines()[-1])
        head = reader.head()
        if snapshot_position(reader) > head.position:
            raise BrokenChainError(f"the entries after {head.position} were removed")
        for _ in chained_rows(reader, max(0, head.position - ENTRIES_CHECKED)):
            pass
    except (sqlite3.DatabaseError, BrokenChainError, TypeError) as error:
        raise schema.damaged(reader.path, error) from None


def usable_snapshot(reader: JournalReader) -> Snapshot | None:
    try:
        return read_snapshot(reader)
    except UnsoundSnapshotError:
        return None
    except sqlite3.DatabaseError as error:
        raise schema.damaged(reader.path, error) from None


def load_state(reader: JournalReader) -> tuple[State, int]:
    """The state, and how many bytes of entries came after its snapshot. It writes nothing."""
    snapshot = usable_snapshot(reader) or Snapshot(0, State())
    return snapshot.state, fold(reader, snapshot.state, snapshot.position)


def fold(history: History, state: State, after: int) -> int:
    """Fold in the entries after a position, and give their size."""
    size = 0
    try:
        for row in chained_rows(history, after):
            size += len(row.body)
            if row.kind != PUBLIC:
                apply(state, decode_event(row.kind, row.body), row.at_ms)
    except (sqlite3.DatabaseError, BrokenChainError, msgspec.DecodeError, KeyError) as error:
        raise schema.damaged(history.path, error) from None
    return size
