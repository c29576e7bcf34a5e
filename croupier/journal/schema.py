"""The journal's stored format.

Invariants:
- Entries are only ever appended, at positions 1, 2, 3… with no gap.
- An entry's hash covers all its columns and the hash before it.
- A public event is an entry of its own, with a `seq`, holding the very bytes that were sent.
- The snapshot and the accounts are only short cuts. Folding in every entry gives the same state.
- A new journal is made in format 1 and upgraded, so there is one way to each format.
"""

import hashlib
import sqlite3
from pathlib import Path
from typing import Final, NamedTuple

from croupier.errors import CroupierError

APPLICATION_ID: Final = 0x33307134
FORMAT: Final = 2
GENESIS: Final = bytes(32)
PUBLIC: Final = "public"
COLUMNS: Final = "position, at_ms, actor, kind, coup, ref, seq, body, hash"

_FORMAT_1: Final = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE entries (
    position INTEGER PRIMARY KEY,
    at_ms INTEGER NOT NULL,
    actor TEXT NOT NULL,
    kind TEXT NOT NULL,
    coup INTEGER,
    ref TEXT,
    seq INTEGER,
    body BLOB NOT NULL,
    hash BLOB NOT NULL
);
CREATE INDEX entries_by_coup ON entries (coup, kind) WHERE coup IS NOT NULL;
CREATE UNIQUE INDEX entries_by_ref ON entries (ref) WHERE ref IS NOT NULL;
CREATE UNIQUE INDEX entries_by_seq ON entries (seq) WHERE seq IS NOT NULL;
CREATE TRIGGER entries_are_never_changed BEFORE UPDATE ON entries
    BEGIN SELECT RAISE(ABORT, 'the journal only grows'); END;
CREATE TRIGGER entries_are_never_removed BEFORE DELETE ON entries
    BEGIN SELECT RAISE(ABORT, 'the journal only grows'); END;
CREATE TABLE snapshots (position INTEGER PRIMARY KEY, state BLOB NOT NULL, hash BLOB NOT NULL);
"""
_UPGRADES: Final = {
    # The table's own accounts have neither a casino nor a currency.
    2: (
        "CREATE TABLE accounts (casino TEXT, currency TEXT, player TEXT, account BLOB NOT NULL,"
        " PRIMARY KEY (casino, currency, player)) WITHOUT ROWID",
        "CREATE TABLE payments (player TEXT, number INTEGER, id TEXT NOT NULL, round TEXT NOT NULL,"
        " ordered_ms INTEGER NOT NULL, payment BLOB NOT NULL, status TEXT NOT NULL,"
        " message TEXT NOT NULL, PRIMARY KEY (player, number)) WITHOUT ROWID",
        "CREATE UNIQUE INDEX payments_by_id ON payments (id)",
        "CREATE INDEX payments_held ON payments (round) WHERE status = 'held'",
    ),
}


class Row(NamedTuple):
    position: int
    at_ms: int
    actor: str
    kind: str
    coup: int | None
    ref: str | None
    """The id under which a slip, a transfer or a shoe is looked up again."""
    seq: int | None
    body: bytes
    hash: bytes


class JournalError(CroupierError):
    """The journal cannot be used as it is."""


def damaged(path: Path, fault: object) -> JournalError:
    return JournalError(
        f"The journal {path} is damaged ({fault}) and was left as it is: "
        "keep a copy, then use `croupier restore` with the latest backup."
    )


def chain(
    previous: bytes,
    position: int,
    at_ms: int,
    actor: str,
    kind: str,
    coup: int | None,
    ref: str | None,
    seq: int | None,
    body: bytes,
) -> bytes:
    """An entry's hash. No text column can hold a line break, so the fields cannot run together."""
    fields = f"{position}\n{at_ms}\n{actor}\n{kind}\n{coup}\n{ref}\n{seq}\n"
    return hashlib.sha256(previous + fields.encode() + body).digest()


def create(database: sqlite3.Connection) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    database.executescript(f"BEGIN; {_FORMAT_1} COMMIT;")


def upgrade(database: sqlite3.Connection) -> None:
    """The caller holds the transaction."""
    (found,) = database.execute("PRAGMA user_version").fetchone()
    for version in range(found + 1, FORMAT + 1):
        for statement in _UPGRADES[version]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version}")


def connect(path: Path, *, write: bool = False) -> sqlite3.Connection:
    """Open a journal of a format that this release knows. One that is refused is not touched."""
    if not path.is_file():
        raise JournalError(f"The journal {path} is missing: use `croupier restore` with a backup.")
    uri = f"{path.resolve().as_uri()}?mode={'rw' if write else 'ro'}"
    try:
        database = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    except sqlite3.Error as error:
        raise JournalError(f"The journal {path} cannot be opened ({error}).") from None
    try:
        _check_format(database, path)
    except JournalError:
        database.close()
        raise
    return database


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    try:
        application = database.execute("PRAGMA application_id").fetchone()[0]
        version = database.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.OperationalError as error:
        raise JournalError(
            f"The journal {path} cannot be opened ({error}): "
            "check the folder's owner and the room on its disk."
        ) from None
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from None
    if application != APPLICATION_ID or version < 1:
        raise damaged(path, "it is not a Croupier journal")
    if version > FORMAT:
        raise JournalError(
            f"The journal {path} has format {version}, from a newer release than this one, "
            "and was left as it is: upgrade Croupier."
        )
