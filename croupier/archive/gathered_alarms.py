"""Alarms that come in floods. The cases of a kind, in one casino's books, share one open alarm.

Its key names its newest case, and acknowledging a key covers only the cases up to that one. So a
case that came while the supervisor was reading is left in an alarm of its own.
"""

import sqlite3
from typing import Final

from croupier.alarms import casinos
from croupier.alarms.cause import key_of
from croupier.archive import alarms
from croupier.journal.history import History
from croupier.table import events as ev
from croupier.wire.queries.replies import AlarmKind

_Group = tuple[AlarmKind, str]
_ITS_CASES: Final = "FROM cases WHERE kind = ? AND books = ? AND position <= ?"
_ALL: Final = 2**62


class GatheredAlarms:
    def __init__(self, database: sqlite3.Connection, journal: History) -> None:
        self._database, self._journal = database, journal
        self._changed: set[_Group] = set()
        """Their open alarms have been taken down, to be sounded again when the batch ends."""

    def add(self, position: int, kind: AlarmKind, books: str, id_: str, cents: int = 0) -> None:
        """Cases with one id count once, as when a payment is sent again and refused again."""
        self._take_down((kind, books))
        self._database.execute(
            "INSERT INTO cases VALUES (?, ?, ?, ?, ?)", (position, kind, books, id_, cents)
        )

    def acknowledged(self, key: str) -> None:
        kind, _, number = key.partition(":")
        if kind not in casinos.GATHERED or not (number.isdecimal() and len(number) < 19):
            return
        query = "SELECT kind, books, position FROM cases WHERE position = ?"
        case = self._database.execute(query, (int(number),)).fetchone()
        if case and key == key_of(case[0], case[2]):
            self._take_down(case[:2])
            self._sound(case[:2], case[2])
            self._database.execute(f"DELETE {_ITS_CASES}", case)

    def flush(self) -> None:
        for group in self._changed:
            self._sound(group, _ALL)
        self._changed.clear()

    def _take_down(self, group: _Group) -> None:
        if group not in self._changed:
            self._changed.add(group)
            query = f"SELECT max(position) {_ITS_CASES}"
            if newest := self._database.execute(query, (*group, _ALL)).fetchone()[0]:
                key = key_of(group[0], newest)
                self._database.execute("DELETE FROM alarms WHERE key = ?", (key,))

    def _sound(self, group: _Group, up_to: int) -> None:
        each = f"SELECT max(position) AS position, cents {_ITS_CASES} GROUP BY id"
        values = *group, up_to
        sums = f"SELECT count(*), sum(cents) FROM ({each})"
        count, cents = self._database.execute(sums, values).fetchone()
        if count:
            rows = self._database.execute(f"{each} ORDER BY 1 DESC LIMIT {casinos.LISTED}", values)
            newest = [self._journal.entry_at(position) for position, _ in rows.fetchall()]
            cases = tuple(
                (entry.at_ms, entry.event)
                for entry in newest
                if isinstance(entry.event, ev.PaymentRefused | ev.CasinoReported)
            )
            when = newest[0].position, newest[0].at_ms
            alarms.sound(self._database, casinos.Gathered(*when, *group, cases, count, cents))
