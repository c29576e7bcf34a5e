"""The archive's own file.

Invariants:
- All of it derives from the journal, so it can be thrown away at any time.
- It is true as of one position in the journal, which `progress` holds with that entry's hash.
- It holds what finding things needs. Details stay in the journal, and a `position` points there.
"""

import sqlite3
from pathlib import Path
from typing import Final, TypeVar

import msgspec

APPLICATION_ID: Final = 0x33307141
VERSION: Final = 11
"""Raise it whenever a table, or what goes into one, changes. The file is then rebuilt."""

_T = TypeVar("_T")

_SCHEMA: Final = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE progress (name TEXT PRIMARY KEY, state BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE hours (position INTEGER PRIMARY KEY, hour INTEGER NOT NULL, coup INTEGER NOT NULL);
CREATE TABLE coups (
    coup INTEGER PRIMARY KEY, shoe INTEGER NOT NULL, croupier TEXT,
    opened_ms INTEGER NOT NULL, ended_ms INTEGER, position INTEGER NOT NULL, cleared INTEGER,
    day INTEGER NOT NULL, turn INTEGER NOT NULL, revision INTEGER NOT NULL, cards TEXT NOT NULL,
    black_total INTEGER NOT NULL, red_total INTEGER NOT NULL, winner TEXT, colour TEXT,
    players INTEGER NOT NULL, staked INTEGER NOT NULL, paid INTEGER NOT NULL,
    bought_out INTEGER NOT NULL, expected INTEGER NOT NULL, drift INTEGER NOT NULL,
    incidents INTEGER NOT NULL, relieved TEXT NOT NULL
);
CREATE INDEX coups_by_shoe ON coups (shoe);
CREATE INDEX coups_with_incidents ON coups (coup, incidents) WHERE incidents != 0;
CREATE TABLE dealt (croupier TEXT, coup INTEGER, PRIMARY KEY (croupier, coup)) WITHOUT ROWID;
CREATE TABLE names (
    role TEXT, books TEXT, folded TEXT, name TEXT, backwards TEXT NOT NULL,
    PRIMARY KEY (role, books, folded, name)
) WITHOUT ROWID;
CREATE INDEX names_backwards ON names (role, books, backwards);
CREATE TABLE totals (
    grouping TEXT, key INTEGER, croupier TEXT, started_ms INTEGER, ended_ms INTEGER,
    first_coup INTEGER, last_coup INTEGER, drift INTEGER, counts BLOB,
    PRIMARY KEY (grouping, key)
) WITHOUT ROWID;
CREATE TABLE runs (coup INTEGER PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE plays (
    player TEXT, coup INTEGER, slip INTEGER, net INTEGER NOT NULL, first_net INTEGER,
    balance INTEGER, PRIMARY KEY (player, coup)
) WITHOUT ROWID;
CREATE TABLE lines (
    player TEXT, line INTEGER, at_ms INTEGER NOT NULL, reason TEXT NOT NULL,
    cents INTEGER NOT NULL, balance INTEGER, coup INTEGER, id TEXT,
    PRIMARY KEY (player, line)
) WITHOUT ROWID;
CREATE TABLE movements (
    player TEXT, position INTEGER, at_ms INTEGER NOT NULL, kind TEXT NOT NULL,
    coup INTEGER, id TEXT, balance INTEGER, at_stake INTEGER NOT NULL,
    cents INTEGER NOT NULL, surrendered INTEGER NOT NULL, PRIMARY KEY (player, position)
) WITHOUT ROWID;
CREATE TABLE holdings (
    player TEXT PRIMARY KEY, balance INTEGER NOT NULL, at_stake INTEGER NOT NULL,
    in_prison INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE blocks (player TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE books (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE shares (
    coup INTEGER, books TEXT, players INTEGER NOT NULL, staked INTEGER NOT NULL,
    paid INTEGER NOT NULL, bought_out INTEGER NOT NULL, expected INTEGER NOT NULL,
    drift INTEGER NOT NULL, PRIMARY KEY (coup, books)
) WITHOUT ROWID;
CREATE INDEX shares_by_books ON shares (books, coup);
CREATE TABLE share_totals (
    books TEXT, grouping TEXT, key INTEGER, staked INTEGER NOT NULL, paid INTEGER NOT NULL,
    expected INTEGER NOT NULL, drift INTEGER NOT NULL, PRIMARY KEY (books, grouping, key)
) WITHOUT ROWID;
CREATE TABLE rounds (id TEXT PRIMARY KEY, coup INTEGER NOT NULL, player TEXT NOT NULL)
    WITHOUT ROWID;
CREATE TABLE open_rounds (
    id TEXT NOT NULL UNIQUE, number INTEGER PRIMARY KEY, opened_ms INTEGER NOT NULL,
    player TEXT NOT NULL, coup INTEGER NOT NULL, is_known INTEGER NOT NULL,
    is_ending INTEGER NOT NULL
);
CREATE TABLE unpaid (
    id TEXT PRIMARY KEY, number INTEGER NOT NULL, ordered_ms INTEGER NOT NULL,
    player TEXT NOT NULL, coup INTEGER NOT NULL, round TEXT NOT NULL, finished INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE payments (
    position INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, ordered_ms INTEGER NOT NULL,
    coup INTEGER NOT NULL, player TEXT NOT NULL, is_unsure INTEGER NOT NULL
);
CREATE INDEX payments_by_coup ON payments (coup);
CREATE TABLE payment_totals (
    minute INTEGER, books TEXT, kind TEXT, correction INTEGER, ordered INTEGER,
    count INTEGER NOT NULL, cents INTEGER NOT NULL,
    PRIMARY KEY (minute, books, kind, correction, ordered)
) WITHOUT ROWID;
CREATE TABLE cases (
    position INTEGER PRIMARY KEY, kind TEXT NOT NULL, books TEXT NOT NULL, id TEXT NOT NULL,
    cents INTEGER NOT NULL
);
CREATE INDEX cases_by_alarm ON cases (kind, books);
CREATE TABLE clips (coup INTEGER PRIMARY KEY, due_ms INTEGER NOT NULL, kept INTEGER);
CREATE INDEX clips_due ON clips (coup) WHERE kept IS NULL;
CREATE TABLE counts (position INTEGER PRIMARY KEY, count BLOB NOT NULL);
CREATE TABLE revealed (shoe INTEGER PRIMARY KEY, position INTEGER NOT NULL);
CREATE TABLE log (position INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, topic TEXT NOT NULL);
CREATE INDEX log_by_topic ON log (topic);
CREATE TABLE alarms (
    key TEXT PRIMARY KEY, position INTEGER NOT NULL, kind TEXT NOT NULL, cause BLOB NOT NULL,
    acknowledged INTEGER, quiet INTEGER NOT NULL, subject TEXT, ended_ms INTEGER
) WITHOUT ROWID;
CREATE INDEX alarms_in_order ON alarms (position, key);
CREATE INDEX alarms_unacknowledged ON alarms (position, key) WHERE acknowledged IS NULL;
CREATE INDEX alarms_open ON alarms (position, key)
    WHERE acknowledged IS NULL AND ended_ms IS NULL AND NOT quiet;
CREATE INDEX alarms_lasting ON alarms (subject) WHERE subject NOT NULL AND ended_ms IS NULL;
CREATE TABLE acknowledgements (key TEXT, position INTEGER, PRIMARY KEY (key, position))
    WITHOUT ROWID;
"""

_DAMAGE: Final = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class OtherVersionError(sqlite3.DatabaseError): ...


def connect(path: Path, *, write: bool = False) -> sqlite3.Connection:
    if write and not path.exists():
        path.touch(mode=0o600)  # It names players, as the journal does.
    uri = f"{path.resolve().as_uri()}?mode={'rw' if write else 'ro'}"
    return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)


def prepare(database: sqlite3.Connection) -> None:
    """Make it ready for writing, with its tables if it is new."""
    if database.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0] == 0:
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
    if not is_current(database):
        raise OtherVersionError("it is of another version")
    # A power cut may lose the last batches, which are then read again, but breaks nothing.
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA journal_size_limit = 16777216")


def is_current(database: sqlite3.Connection) -> bool:
    """Whether this is an archive of the version that this release writes."""
    names = ("application_id", "user_version")
    found = tuple(database.execute(f"PRAGMA {name}").fetchone()[0] for name in names)
    return found == (APPLICATION_ID, VERSION)


def is_damage(error: Exception) -> bool:
    """As against a full disk, say, which building the file again would not mend."""
    if isinstance(error, (msgspec.DecodeError, sqlite3.IntegrityError, OtherVersionError)):
        return True
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def remove(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def load(database: sqlite3.Connection, name: str, kind: type[_T]) -> _T:
    """What is carried from one batch to the next."""
    row = database.execute("SELECT state FROM progress WHERE name = ?", (name,)).fetchone()
    return msgspec.json.decode(row[0], type=kind) if row else kind()


def save(database: sqlite3.Connection, name: str, state: object) -> None:
    database.execute("REPLACE INTO progress VALUES (?, ?)", (name, msgspec.json.encode(state)))
