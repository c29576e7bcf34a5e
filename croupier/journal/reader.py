"""Reading the journal. Any number of processes may, while the table writes."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Final, NamedTuple, Self

import msgspec

from croupier.journal import schema
from croupier.journal.schema import COLUMNS, Row
from croupier.table.events import EVENT_TYPES, Entry, Event, Opened, kind_of

_PAGE: Final = 2_000
_DECODERS: Final = {kind: msgspec.json.Decoder(type_) for kind, type_ in EVENT_TYPES.items()}
_ENTRY: Final = "SELECT position, at_ms, actor, kind, body FROM entries"


class Head(NamedTuple):
    position: int
    seq: int
    hash: bytes


def decode_event(kind: str, body: bytes) -> Event:
    """Raises KeyError or msgspec.DecodeError for what no table wrote."""
    return _DECODERS[kind].decode(body)


def _entries(rows: sqlite3.Cursor) -> list[Entry]:
    return [
        Entry(position, at_ms, actor, decode_event(kind, body))
        for position, at_ms, actor, kind, body in rows
    ]


class JournalReader:
    """No method keeps a read open, so a slow reader never stops the write-ahead log shrinking."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self.database = database
        self.path = path

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(schema.connect(path), path)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()

    def head(self) -> Head:
        row = self.database.execute(
            "SELECT position, (SELECT max(seq) FROM entries WHERE seq IS NOT NULL), hash"
            " FROM entries ORDER BY position DESC LIMIT 1"
        ).fetchone()
        return Head(row[0], row[1] or 0, row[2]) if row else Head(0, 0, schema.GENESIS)

    def hash_at(self, position: int) -> bytes | None:
        """Lets what is derived from the journal notice that a backup has taken its place."""
        if position == 0:
            return schema.GENESIS
        query = "SELECT hash FROM entries WHERE position = ?"
        row = self.database.execute(query, (position,)).fetchone()
        return row[0] if row else None

    def rows(self, after: int = 0) -> Iterator[Row]:
        """Every stored row, in constant memory."""
        query = f"SELECT {COLUMNS} FROM entries WHERE position > ? ORDER BY position LIMIT {_PAGE}"
        while page := self.database.execute(query, (after,)).fetchall():
            yield from map(Row._make, page)
            after = page[-1][0]

    def entries(self, after: int, limit: int, *only: type[Event]) -> list[Entry]:
        """The next events after a position, public ones aside, and of these types if given."""
        kinds = f"AND kind IN ({_kinds(only)})" if only else ""
        query = f"{_ENTRY} WHERE position > ? AND seq IS NULL {kinds} ORDER BY position LIMIT ?"
        return _entries(self.database.execute(query, (after, limit)))

    def entry_at(self, position: int) -> Entry | None:
        query = f"{_ENTRY} WHERE position = ? AND seq IS NULL"
        return next(iter(_entries(self.database.execute(query, (position,)))), None)

    def public(self, after_seq: int, limit: int) -> list[tuple[int, bytes]]:
        """The next public events, each with its `seq`."""
        query = "SELECT seq, body FROM entries WHERE seq > ? ORDER BY seq LIMIT ?"
        return self.database.execute(query, (after_seq, limit)).fetchall()

    def of_coup(self, coup: int, *only: type[Event]) -> list[Entry]:
        """The entries filed under a coup, in order, and of these types if given."""
        kinds = f"AND kind IN ({_kinds(only)})" if only else ""
        query = f"{_ENTRY} INDEXED BY entries_by_coup WHERE coup = ? {kinds} ORDER BY position"
        return _entries(self.database.execute(query, (coup,)))

    def recall(self, ref: str) -> Event | None:
        query = "SELECT kind, body FROM entries WHERE ref = ?"
        row = self.database.execute(query, (ref,)).fetchone()
        return decode_event(*row) if row else None

    def coup_beside(self, coup: int, *, later: bool) -> int | None:
        """The number of the next or the previous coup. Numbers jump after a restore."""
        sign, order = (">", "ASC") if later else ("<", "DESC")
        row = self.database.execute(
            f"SELECT coup FROM entries WHERE coup {sign} ? AND kind = '{kind_of(Opened)}'"
            f" ORDER BY coup {order} LIMIT 1",
            (coup,),
        ).fetchone()
        return row[0] if row else None


def _kinds(types: tuple[type[Event], ...]) -> str:
    return ", ".join(f"'{kind_of(event_type)}'" for event_type in types)
