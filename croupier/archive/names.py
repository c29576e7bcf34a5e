"""The players and croupiers whom the table has known, so that a mistyped name can be told."""

import sqlite3
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Final, Literal, TypeAlias

from croupier.money.accounts import books_of, split_key
from croupier.table.staff import name_key
from croupier.wire.queries.replies import UnknownName

Role: TypeAlias = Literal["player", "croupier"]

_NEIGHBOURS: Final = 200
_SUGGESTED: Final = 5


def remember(database: sqlite3.Connection, role: Role, keys: Iterable[str]) -> None:
    """A player is given by the key of their account."""
    named = ((books_of(key), split_key(key).player) for key in keys)
    rows = ((role, books, name_key(name), name, name_key(name)[::-1]) for books, name in named)
    database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?)", rows)


def unknown(database: sqlite3.Connection, role: Role, key: str) -> tuple[UnknownName, ...]:
    """Nothing for a name that is known. The case of a croupier's does not matter."""
    books, name = books_of(key), split_key(key).player
    folded, among = name_key(name), "SELECT name FROM names WHERE role = ? AND books = ?"
    alike = database.execute(f"{among} AND folded = ?", (role, books, folded)).fetchall()
    if (name,) in alike or (alike and role == "croupier"):
        return ()
    # A slip of the finger leaves one end of a name as it was, so few names need be compared.
    candidates: dict[str, set[str]] = {}
    for column, value in ("folded", folded), ("backwards", folded[::-1]):
        for side, order in (">=", "ASC"), ("<", "DESC"):
            query = f"{among} AND {column} {side} ? ORDER BY {column} {order} LIMIT {_NEIGHBOURS}"
            for (other,) in database.execute(query, (role, books, value)):
                candidates.setdefault(name_key(other), set()).add(other)
    likest = get_close_matches(folded, candidates, _SUGGESTED)
    near = [other for each in likest for other in sorted(candidates[each])]
    return (UnknownName(role, name, tuple(near[:_SUGGESTED])),)
