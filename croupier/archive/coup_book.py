"""The coups that one batch changes, written together with all that follows from them."""

import sqlite3
from copy import copy
from typing import Final

from msgspec.structs import astuple

from croupier.archive import runs
from croupier.archive.coups import CoupRow, find_coup
from croupier.archive.totals import update_totals

_PUT: Final = f"REPLACE INTO coups VALUES ({', '.join('?' * len(CoupRow.__struct_fields__))})"


class CoupBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._changed: dict[int, tuple[CoupRow | None, CoupRow]] = {}

    def add(self, row: CoupRow) -> None:
        self._changed[row.coup] = None, row

    def edit(self, coup: int) -> CoupRow:
        """Changes to the row are kept. Before the first coup there is none, and they are not."""
        if pair := self._changed.get(coup):
            return pair[1]
        row = find_coup(self._database, coup)
        if row is None:
            return CoupRow(coup, 0, None, 0)
        self._changed[coup] = copy(row), row
        return row

    def flush(self) -> None:
        database = self._database
        changed = [(was, now) for was, now in self._changed.values() if was != now]
        self._changed.clear()
        database.executemany(_PUT, [astuple(now) for _, now in changed])
        update_totals(database, changed)
        revised = [now.coup for was, now in changed if (was.revision if was else 0) != now.revision]
        if revised:
            runs.forget_runs(database, min(revised))
            runs.save_runs(database)
