"""Writing the journal. Only the table does, and nothing that it appends counts until `commit`."""

import contextlib
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Final, Self

import msgspec

from croupier.journal import outbox, schema
from croupier.journal.history import END, decode_event
from croupier.journal.migration import Progress, bring_up_to_date
from croupier.journal.reader import Head, JournalReader
from croupier.journal.recovery import check_before_use, load_state
from croupier.journal.schema import COLUMNS, PUBLIC, Row
from croupier.journal.snapshots import Snapshot, store_accounts, use_stored_accounts, write_snapshot
from croupier.table.events import CoupEvent, Entry, Event
from croupier.table.state import State

CHECKPOINT_PAGES: Final = 400
"""Small, because the table waits for each checkpoint."""
ACCOUNTS_A_STEP: Final = 200

_INSERT: Final = f"INSERT INTO entries ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_encode: Final = msgspec.json.Encoder().encode


def _unheard(done: int, total: int) -> None: ...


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
        self.around_commit: Callable[[], AbstractContextManager[None]] = contextlib.nullcontext
        """It may raise as it is entered, and the commit then fails."""
        self.last_commit: list[Row] = []
        self._uncommitted: list[Row] = []
        self._rows: list[Row] = []
        self._unwritten: dict[str, tuple[str, bytes]] = {}
        self._unused: set[str] = set()
        self._bytes_since_snapshot = 0
        self._snapshot_due_at = self.snapshot_bytes

    @classmethod
    def create(cls, path: Path) -> Self:
        database = sqlite3.connect(path, isolation_level=None)
        schema.create(database)
        return cls(database, path)._up_to_date()

    @classmethod
    def open(cls, path: Path, progress: Progress = _unheard, *, rebuild: bool = False) -> Self:
        """Raises JournalError, having written nothing, if the journal is not fit to go on with."""
        with JournalReader.open(path) as reader:
            check_before_use(reader)
        return cls(schema.connect(path, write=True), path)._up_to_date(progress, rebuild=rebuild)

    def _up_to_date(self, progress: Progress = _unheard, *, rebuild: bool = False) -> Self:
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            bring_up_to_date(JournalReader(self.database, self.path), progress, rebuild=rebuild)
            on_failure.pop_all()
        return self

    def load(self, until: int = END) -> State:
        """Drop whatever was not committed, and return the state that the journal holds.

        With `until`, it shows nothing later, and must be loaded again before it is appended to.
        """
        self.until = until
        self._uncommitted.clear()
        self._rows.clear()
        self._unwritten.clear()
        self._unused.clear()
        if self.database.in_transaction:
            self.database.execute("ROLLBACK")
        self.position, self.seq, self.hash = self.head()
        if until < self.position:
            self.position, self.seq = until, self.seq_at(until)
            self.hash = self.hash_at(until) or schema.GENESIS
        state, self._bytes_since_snapshot = load_state(self)
        # Even with no snapshot to start from, accounts that leave memory must be found again.
        use_stored_accounts(state, self.database)
        return state

    def append(self, at_ms: int, actor: str, event: Event) -> None:
        kind = str(event.__struct_config__.tag)
        coup = event.coup if isinstance(event, CoupEvent) else None
        body = _encode(event)
        if (ref := event.ref) is not None:
            self._unwritten[ref] = kind, body
        self._add(at_ms, actor, kind, coup, ref, None, body)
        if type(event) in outbox.CHANGED_BY:
            self._begin()
            outbox.keep_up(self.database, Entry(self.position, at_ms, actor, event))

    def append_public(self, at_ms: int, body: bytes) -> None:
        """`body` must carry the next `seq`."""
        self.seq += 1
        self._add(at_ms, "", PUBLIC, None, None, self.seq, body)

    def append_row(self, row: schema.Row, event: Event | None) -> None:
        """Another copy's entry, which has been checked to follow. A public one has no event."""
        self.position, self.seq, self.hash = row.position, row.seq or self.seq, row.hash
        self._rows.append(row)
        self._bytes_since_snapshot += len(row.body)
        if event is not None and type(event) in outbox.CHANGED_BY:
            self._begin()
            outbox.keep_up(self.database, Entry(row.position, row.at_ms, row.actor, event))

    def is_snapshot_due(self, state: State) -> bool:
        """Preferably when the state is small: between coups, with idle accounts stored."""
        patience = 8 if state.coup_in_play or state.money.accounts.idle else 1
        return self._bytes_since_snapshot >= patience * self._snapshot_due_at

    def take_snapshot(self, state: State) -> None:
        self._write()
        size = write_snapshot(self.database, Snapshot(self.position, state), self.hash)
        self._bytes_since_snapshot = 0
        self._snapshot_due_at = max(self.snapshot_bytes, 4 * size)

    def store_idle_accounts(self, state: State) -> None:
        if accounts := state.money.take_idle_accounts(ACCOUNTS_A_STEP):
            self._begin()
            store_accounts(self.database, accounts)

    def commit(self) -> None:
        """Raises sqlite3.Error, after which `load` must be called."""
        with self.around_commit():
            if self._rows:
                self._write()
            if self.database.in_transaction:
                self.database.execute("COMMIT")
        self.last_commit, self._uncommitted = self._uncommitted, []

    def recall(self, ref: str) -> Event | None:
        if unwritten := self._unwritten.get(ref):
            return decode_event(*unwritten)
        return None if ref in self._unused else super().recall(ref)

    def expect(self, refs: list[str]) -> None:
        """They are about to be recalled. Nearly all are new, which one look-up can tell."""
        query = "SELECT ref FROM entries WHERE ref IN (SELECT value FROM json_each(?))"
        used = self.database.execute(query, (_encode(refs).decode(),))
        self._unused = set(refs).difference(ref for (ref,) in used)

    def _select(self, *query: Any, **options: Any) -> list[Any]:
        if self._rows:
            self._write()
        return super()._select(*query, **options)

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
        self._rows.append(Row(*columns, self.hash))
        self._bytes_since_snapshot += len(body)

    def _begin(self) -> None:
        if not self.database.in_transaction:
            self.database.execute("BEGIN")

    def _write(self) -> None:
        self._begin()
        self.database.executemany(_INSERT, self._rows)
        self._uncommitted += self._rows
        self._rows.clear()
        self._unwritten.clear()
        self._unused.clear()
