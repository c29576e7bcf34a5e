"""Writing the journal. Only the table does, and nothing that it appends counts until `commit`."""

import sqlite3
from pathlib import Path
from typing import Final, Self

import msgspec

from croupier.journal import schema
from croupier.journal.reader import Head, JournalReader, decode_event
from croupier.journal.recovery import check_before_use, load_state
from croupier.journal.schema import COLUMNS, PUBLIC
from croupier.table.events import CoupEvent, Entry, Event
from croupier.table.history import ref_of
from croupier.table.state import State

CHECKPOINT_PAGES: Final = 400
"""Small, because the table waits for each checkpoint."""

_INSERT: Final = f"INSERT INTO entries ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_encode: Final = msgspec.json.Encoder().encode


class Journal(JournalReader):
    """Its look-ups see what has been appended, committed or not."""

    snapshot_bytes = 512 * 1024
    """A snapshot is due after this much has been appended, or four times its own size if more."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        super().__init__(database, path)
        database.execute("PRAGMA synchronous = FULL")
        database.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
        database.execute("PRAGMA journal_size_limit = 16777216")
        database.execute("PRAGMA cache_size = -8192")
        self.position, self.seq, self.hash = Head(0, 0, schema.GENESIS)
        self._rows: list[tuple[object, ...]] = []
        self._unwritten: dict[str, tuple[str, bytes]] = {}
        self._bytes_since_snapshot = 0
        self._snapshot_due_at = self.snapshot_bytes

    @classmethod
    def create(cls, path: Path) -> Self:
        database = sqlite3.connect(path, isolation_level=None)
        schema.create(database)
        return cls(database, path)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Raises JournalError, having written nothing, if the journal is not fit to go on with."""
        with JournalReader.open(path) as reader:
            check_before_use(reader)
        return cls(schema.connect(path, write=True), path)

    def load(self) -> State:
        """Drop whatever was not committed, and return the state that the journal holds."""
        self._rows.clear()
        self._unwritten.clear()
        if self.database.in_transaction:
            self.database.execute("ROLLBACK")
        self.position, self.seq, self.hash = self.head()
        state, self._bytes_since_snapshot = load_state(self)
        return state

    def append(self, at_ms: int, actor: str, event: Event) -> None:
        kind = str(event.__struct_config__.tag)
        coup = event.coup if isinstance(event, CoupEvent) else None
        body = _encode(event)
        if (ref := ref_of(event)) is not None:
            self._unwritten[ref] = kind, body
        self._add(at_ms, actor, kind, coup, ref, None, body)

    def append_public(self, at_ms: int, body: bytes) -> None:
        """`body` must carry the next `seq`."""
        self.seq += 1
        self._add(at_ms, "", PUBLIC, None, None, self.seq, body)

    def snapshot_if_due(self, state: State) -> None:
        """Preferably between coups, when the state is small and nobody waits for a card."""
        patience = 8 if state.coup_in_play else 1
        if self._bytes_since_snapshot < patience * self._snapshot_due_at:
            return
        body = _encode(state)
        self._write()
        self.database.execute("DELETE FROM snapshots")
        row = (self.position, body, schema.snapshot_hash(self.hash, body))
        self.database.execute("INSERT INTO snapshots VALUES (?, ?, ?)", row)
        self._bytes_since_snapshot = 0
        self._snapshot_due_at = max(self.snapshot_bytes, 4 * len(body))

    def commit(self) -> None:
        """Raises sqlite3.Error, after which `load` must be called."""
        if self._rows:
            self._write()
        if self.database.in_transaction:
            self.database.execute("COMMIT")

    def recall(self, ref: str) -> Event | None:
        if unwritten := self._unwritten.get(ref):
            return decode_event(*unwritten)
        self._begin()  # A look-up inside a transaction takes no locks, and so is much quicker.
        return super().recall(ref)

    def of_coup(self, coup: int, *only: type[Event]) -> list[Entry]:
        self._write()
        return super().of_coup(coup, *only)

    def coup_beside(self, coup: int, *, later: bool) -> int | None:
        self._write()
        return super().coup_beside(coup, later=later)

    def _add(
        self,
        at_ms: int,
        actor: str,
        kind: str,
        coup: int | None,
        ref: str | None,
        seq: int | None,
        body: bytes,
    ) -> None:
        self.position += 1
        columns = (self.position, at_ms, actor, kind, coup, ref, seq, body)
        self.hash = schema.chain(self.hash, *columns)
        self._rows.append((*columns, self.hash))
        self._bytes_since_snapshot += len(body)

    def _begin(self) -> None:
        if not self.database.in_transaction:
            self.database.execute("BEGIN")

    def _write(self) -> None:
        self._begin()
        self.database.executemany(_INSERT, self._rows)
        self._rows.clear()
        self._unwritten.clear()
