"""How far each publisher has got. A cursor that is lost or stale only makes it repeat itself."""

import contextlib
import sqlite3
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Final, Self

import msgspec
import structlog
from msgspec import Struct

from croupier.journal.reader import JournalReader
from croupier.journal.schema import GENESIS
from croupier.table.events import Restored
from croupier.table.state import Delivered

_OPENING: Final = threading.Lock()
"""Publishers start together, and only one may make the file or set a damaged one aside."""

log = structlog.get_logger()


class Landmark(Struct, frozen=True, array_like=True):
    """The first entry of an epoch. Two histories can only part at one of these."""

    position: int
    hash: bytes
    epoch: int


class Cursor(Struct, frozen=True):
    """All is delivered up to the entry at `position`, but for its last `left` messages."""

    position: int = 0
    hash: bytes = GENESIS
    seq: int = 0
    """Of the last message delivered."""
    left: int = 0
    landmarks: tuple[Landmark, ...] = ()

    @property
    def epoch(self) -> int:
        return self.landmarks[-1].epoch if self.landmarks else 1

    def for_the_record(self) -> Delivered:
        epochs = tuple((mark.position, mark.epoch) for mark in self.landmarks)
        return Delivered(self.position, self.seq, self.left, epochs)

    @classmethod
    def of(cls, recorded: Delivered, journal: JournalReader) -> Self:
        def hash_at(position: int) -> bytes:
            return journal.hash_at(position) or GENESIS

        landmarks = tuple(Landmark(start, hash_at(start), each) for start, each in recorded.epochs)
        position = recorded.position
        return cls(position, hash_at(position), recorded.seq, recorded.left, landmarks)


def shared_history(cursor: Cursor, journal: JournalReader) -> int:
    """The last position up to which a restored journal is surely the one that the cursor read."""
    theirs = {(mark.position, mark.hash) for mark in cursor.landmarks}
    starts = [1, *(entry.position for entry in journal.entries(0, Restored))]
    ours = {(position, journal.hash_at(position)) for position in starts}
    parting = min((position for position, _ in theirs ^ ours), default=1)
    # If no landmark explains the difference, the file was swapped by hand: trust none of it.
    return parting - 1 if parting <= cursor.position else 0


class Cursors:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def open(cls, path: Path) -> Self:
        """Raises sqlite3.OperationalError while the disk is full or the file is locked."""
        with _OPENING:
            try:
                return cls(_connect(path))
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError as error:
                log.error("cursors are damaged, so publishers start again", fault=str(error))
                path.replace(f"{path}.damaged")
                return cls(_connect(path))

    def load(self, keys: tuple[str, ...]) -> Cursor:
        """The cursor under the first of these keys that has one."""
        for key in keys:
            query = "SELECT cursor FROM cursors WHERE key = ?"
            if row := self._database.execute(query, (key,)).fetchone():
                try:
                    return msgspec.json.decode(row[0], type=Cursor)
                except msgspec.DecodeError:
                    log.error("a cursor is damaged, so its publisher starts again")
        return Cursor()

    def save(self, keys: tuple[str, ...], cursor: Cursor) -> None:
        stored = msgspec.json.encode(cursor)
        with self._database:
            self._database.executemany(
                "INSERT OR REPLACE INTO cursors VALUES (?, ?)", [(key, stored) for key in keys]
            )

    def close(self) -> None:
        self._database.close()


def carry_on_from(path: Path, delivered: Mapping[str, Delivered], journal: JournalReader) -> None:
    """Bring a spare's cursors up to where the journal says that the old table's had got."""
    if not delivered:
        return
    try:
        with contextlib.closing(Cursors.open(path)) as cursors:
            for key, recorded in delivered.items():
                own = cursors.load((key,))
                if own.seq < recorded.seq or journal.hash_at(own.position) != own.hash:
                    cursors.save((key,), Cursor.of(recorded, journal))
    except sqlite3.Error as error:
        log.warning("publishers go on from the backup, and repeat themselves", fault=str(error))


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    try:
        database.execute("PRAGMA journal_mode = WAL")
        # No sync on each save, which would make the table's own commits wait for the disk.
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA wal_autocheckpoint = 100")
        database.execute("CREATE TABLE IF NOT EXISTS cursors (key TEXT PRIMARY KEY, cursor BLOB)")
        database.execute("SELECT * FROM cursors").fetchall()
    except sqlite3.Error:
        database.close()
        raise
    return database
