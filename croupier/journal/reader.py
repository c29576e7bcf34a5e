"""Reading the journal. Any number of processes may, while the table writes."""

from pathlib import Path
from typing import NamedTuple, Self

from croupier.journal import schema
from croupier.journal.history import History


class Head(NamedTuple):
    position: int
    seq: int
    hash: bytes


class JournalReader(History):
    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(schema.connect(path), path)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def head(self) -> Head:
        row = self.database.execute(
            "SELECT position, (SELECT max(seq) FROM entries WHERE seq IS NOT NULL), hash"
            " FROM entries ORDER BY position DESC LIMIT 1"
        ).fetchone()
        return Head(row[0], row[1] or 0, row[2]) if row else Head(0, 0, schema.GENESIS)
