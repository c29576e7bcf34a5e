"""A table of short-lived rows, most of which come and go within a batch and are never written."""

import sqlite3
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

_R = TypeVar("_R", bound=Struct)


class KeptRows(Generic[_R]):
    """The fields of `kind` are the table's columns after the first, which is `id`."""

    def __init__(self, database: sqlite3.Connection, table: str, kind: type[_R]) -> None:
        self._database, self._table, self._kind = database, table, kind
        self._rows: dict[str, _R] = {}
        self._taken: set[str] = set()
        """From the file, where they are out of date."""

    def add(self, id_: str, row: _R) -> None:
        self._rows[id_] = row

    def edit(self, id_: str) -> _R | None:
        if (row := self._rows.get(id_)) is None and id_ not in self._taken:
            query = f"SELECT * FROM {self._table} WHERE id = ?"
            if found := self._database.execute(query, (id_,)).fetchone():
                self._taken.add(id_)
                row = self._rows[id_] = self._kind(*found[1:])
        return row

    def pop(self, id_: str) -> _R | None:
        self.edit(id_)
        return self._rows.pop(id_, None)

    def flush(self) -> None:
        marks = ", ?" * len(self._kind.__struct_fields__)
        self._database.executemany(f"DELETE FROM {self._table} WHERE id = ?", zip(self._taken))
        self._database.executemany(
            f"INSERT INTO {self._table} VALUES (?{marks})",
            [(id_, *astuple(row)) for id_, row in self._rows.items()],
        )
        self._rows.clear()
        self._taken.clear()
