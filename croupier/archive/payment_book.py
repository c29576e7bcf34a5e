"""Indexing what passes between the table and casinos: payments, their rounds, and their sums.

Sums are kept by the minute, so that they can be added up by any casino's own day.
"""

import sqlite3
from collections import defaultdict
from typing import Final

from msgspec import Struct

from croupier.archive.kept_rows import KeptRows
from croupier.archive.payment_endings import endings
from croupier.journal.outbox import NUMBERS_AN_ENTRY
from croupier.money.accounts import books_of
from croupier.table import events as ev

MINUTE_MS: Final = 60_000
UNSURE: Final = "unsure_rollback"
"""Of a bet that the casino never confirmed, and so may or may not have taken."""

_ADD: Final = """
INSERT INTO payment_totals VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    count = count + excluded.count, cents = cents + excluded.cents
"""


class _Unpaid(Struct, gc=False):
    number: int
    """As in the outbox."""
    ordered_ms: int
    player: str
    coup: int
    round: str
    finished: bool


class _OpenRound(Struct, gc=False):
    number: int
    """Of the payment that opened it."""
    opened_ms: int
    player: str
    coup: int
    is_known: bool = False
    """The casino may have heard of it."""
    is_ending: bool = False


class PaymentBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._unpaid = KeptRows(database, "unpaid", _Unpaid)
        self._open = KeptRows(database, "open_rounds", _OpenRound)
        self._rounds: list[tuple[str, int, str]] = []
        self._ended: list[tuple[int, int, int, int, str, bool]] = []
        self._sums = defaultdict[tuple[int, str, str, bool, int], list[int]](lambda: [0, 0])

    def ordered(self, entry: ev.Entry, event: ev.PaymentsOrdered) -> None:
        for number, payment in enumerate(event.payments, entry.position * NUMBERS_AN_ENTRY):
            where = number, entry.at_ms, payment.player, payment.coup
            self._unpaid.add(payment.id, _Unpaid(*where, payment.round, payment.finished))
            if (round_ := self._open.edit(payment.round)) is None:
                self._open.add(payment.round, round_ := _OpenRound(*where))
                self._rounds.append((payment.round, payment.coup, payment.player))
            round_.is_known |= not payment.is_stake
            round_.is_ending |= payment.finished

    def ended(self, entry: ev.Entry, event: ev.AccountChange) -> None:
        for id_, ending in endings(event):
            if (unpaid := self._unpaid.pop(id_)) is None:
                continue
            if round_ := self._open.edit(unpaid.round):
                round_.is_known |= ending == "made"
                if unpaid.finished or not round_.is_known:
                    self._open.pop(unpaid.round)
            is_unsure = isinstance(event, ev.PaymentMade) and self._add(
                entry, event.payment, unpaid
            )
            if ending != "cancelled":
                times = entry.at_ms, unpaid.ordered_ms
                self._ended.append((entry.position, *times, unpaid.coup, unpaid.player, is_unsure))

    def count_unpaid(self) -> dict[str, int]:
        """By the name of the books."""
        self._unpaid.flush()
        counts = defaultdict[str, int](int)
        for (player,) in self._database.execute("SELECT player FROM unpaid"):
            counts[books_of(player)] += 1
        return dict(sorted(counts.items()))

    def flush(self) -> None:
        database = self._database
        self._unpaid.flush()
        self._open.flush()
        database.executemany("INSERT OR IGNORE INTO rounds VALUES (?, ?, ?)", self._rounds)
        database.executemany("INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?)", self._ended)
        database.executemany(_ADD, [(*key, *sums) for key, sums in self._sums.items()])
        self._rounds.clear()
        self._ended.clear()
        self._sums.clear()

    def _add(self, entry: ev.Entry, payment: ev.Payment, unpaid: _Unpaid) -> bool:
        """Gives whether it is an unsure rollback."""
        kind = UNSURE if payment.kind == "rollback" and not payment.cents else payment.kind
        if kind != "finish":
            made, ordered = entry.at_ms // MINUTE_MS, unpaid.ordered_ms // MINUTE_MS
            sums = self._sums[made, books_of(payment.player), kind, payment.correction, ordered]
            sums[0] += 1
            sums[1] += payment.cents
        return kind == UNSURE
