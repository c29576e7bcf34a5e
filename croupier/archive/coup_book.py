"""The coups that one batch changes, written together with all that follows from them."""

import sqlite3
from copy import copy
from typing import Final

from msgspec.structs import astuple

from croupier.archive import runs
from croupier.archive.coups import CoupRow, find_coup
from croupier.archive.shares import Share, Shares, find_shares, save_shares
from croupier.archive.totals import update_totals
from croupier.money.accounts import books_of
from croupier.table.staff import name_key

_PUT: Final = f"REPLACE INTO coups VALUES ({', '.join('?' * len(CoupRow.__struct_fields__))})"


class CoupBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._changed: dict[int, tuple[CoupRow | None, CoupRow]] = {}
        self._shares: dict[int, tuple[Shares, Shares]] = {}

    def add(self, row: CoupRow) -> None:
        self._changed[row.coup] = None, row
        self._shares[row.coup] = {}, {}

    def edit(self, coup: int) -> CoupRow:
        """Changes to the row are kept. Before the first coup there is none, and they are not."""
        if pair := self._changed.get(coup):
            return pair[1]
        row = find_coup(self._database, coup)
        if row is None:
            return CoupRow(coup, 0, None, 0)
        self._changed[coup] = copy(row), row
        shares = find_shares(self._database, coup)
        self._shares[coup] = {books: copy(share) for books, share in shares.items()}, shares
        return row

    def sums(self, coup: int, player: str) -> CoupRow | Share:
        """Where that player's money is counted. Changes to it are kept, as by `edit`."""
        row = self.edit(coup)
        if not (books := books_of(player)):
            return row
        shares = self._shares[coup][1] if coup in self._shares else {}
        return shares.get(books) or shares.setdefault(books, Share())

    def flush(self) -> None:
        database = self._database
        changed = [(was, now) for was, now in self._changed.values() if was != now]
        shared = [
            ((was, self._shares[coup][0]), (now, self._shares[coup][1]))
            for coup, (was, now) in self._changed.items()
        ]
        save_shares(database, [(was, now) for was, now in shared if now[1] and was != now])
        self._changed.clear()
        self._shares.clear()
        database.executemany(_PUT, [astuple(now) for _, now in changed])
        dealt = [(name_key(name), now.coup) for _, now in changed for name in now.croupiers]
        database.executemany("INSERT OR IGNORE INTO dealt VALUES (?, ?)", dealt)
        update_totals(database, changed)
        revised = [now.coup for was, now in changed if (was.revision if was else 0) != now.revision]
        if revised:
            runs.forget_runs(database, min(revised))
            runs.save_runs(database)
