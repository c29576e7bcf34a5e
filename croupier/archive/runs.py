"""The table's records, which are all runs of coups.

The count is saved every so often. A revision drops what was saved after its coup, and so costs
only the coups since.
"""

import sqlite3
from typing import Final

import msgspec
from msgspec import Struct, field

from croupier.wire.queries.replies import RecordBook, Run

SAVED_EVERY: Final = 500

_RUNS: Final = ("red", "black", "couleur", "inverse", "apres", "apres_wait")
_OPPOSITE: Final = {"red": "black", "black": "red", "couleur": "inverse", "inverse": "couleur"}


class _Count(Struct):
    coup: int = 0
    going: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The length and the first coup of each run that is still going."""
    longest: dict[str, Run] = field(default_factory=lambda: dict.fromkeys(_RUNS, Run()))

    def add(self, coup: int, winner: str, colour: str | None) -> None:
        self.coup = coup
        if colour is None:
            self._lengthen("apres", breaks="apres_wait")
        else:
            self._lengthen(winner, breaks=_OPPOSITE[winner])
            self._lengthen(colour, breaks=_OPPOSITE[colour])
            self._lengthen("apres_wait", breaks="apres")

    def _lengthen(self, run: str, breaks: str) -> None:
        self.going.pop(breaks, None)
        length, first = self.going.get(run) or (0, self.coup)
        self.going[run] = length + 1, first
        if length >= self.longest[run].length:
            self.longest[run] = Run(length + 1, first, self.coup)


def _last_saved(database: sqlite3.Connection) -> tuple[_Count, sqlite3.Cursor]:
    """The count as last saved, and the confirmed coups since."""
    row = database.execute("SELECT state FROM runs ORDER BY coup DESC LIMIT 1").fetchone()
    count = msgspec.json.decode(row[0], type=_Count) if row else _Count()
    query = "SELECT coup, winner, colour FROM coups WHERE coup > ? AND winner NOT NULL ORDER BY 1"
    return count, database.execute(query, (count.coup,))


def forget_runs(database: sqlite3.Connection, from_coup: int) -> None:
    database.execute("DELETE FROM runs WHERE coup >= ?", (from_coup,))


def save_runs(database: sqlite3.Connection) -> None:
    count, coups = _last_saved(database)
    for number, coup in enumerate(coups, start=1):
        count.add(*coup)
        if number % SAVED_EVERY == 0:
            state = msgspec.json.encode(count, order="sorted")
            database.execute("INSERT INTO runs VALUES (?, ?)", (count.coup, state))


def record_book(database: sqlite3.Connection) -> RecordBook:
    count, coups = _last_saved(database)
    for coup in coups:
        count.add(*coup)
    return RecordBook(**count.longest, since_apres=count.going.get("apres_wait", (0, 0))[0])
