"""The payments that casinos have not yet made. It changes with the entries, in their transaction.

It derives from them alone, and no fold reads it, so its size costs the table no memory.
"""

import sqlite3
from collections.abc import Iterable
from typing import Any, Final, NamedTuple

import msgspec

from croupier.event import Entry
from croupier.money import payments as ev
from croupier.money.accounts import SEPARATOR
from croupier.money.payments import Payment, Unpaid

NUMBERS_AN_ENTRY: Final = 10_000
"""A payment's number is its entry's position times this, and its place in that entry."""
CHANGED_BY: Final = (
    ev.PaymentsOrdered,
    ev.PaymentMade,
    ev.PaymentRefused,
    ev.PaymentRetried,
    ev.PaymentWrittenOff,
    ev.DifferenceNetted,
    ev.PaymentsHeld,
)

_encode: Final = msgspec.json.Encoder().encode
_decode: Final = msgspec.json.Decoder(Payment).decode
_ITS_ROW: Final = "WHERE player = ? AND id = ?"
_IS_DEBIT: Final = "json_extract(CAST(payment AS TEXT), '$.kind') = 'debit'"
_IS_STAKE: Final = f"{_IS_DEBIT} AND json_extract(CAST(payment AS TEXT), '$.correction') IS NULL"
_IS_FORGOTTEN: Final = "(json_extract(CAST({}.payment AS TEXT), '$.coup') = 0)"
_IS_SENDABLE: Final = (
    "player = ?1 AND status = 'waiting' AND NOT EXISTS (SELECT 1 FROM payments AS other"
    " WHERE other.player = ?1 AND +other.round = payments.round AND other.number != payments.number"
    f" AND CASE {_IS_FORGOTTEN.format('other')} - {_IS_FORGOTTEN.format('payments')}"
    " WHEN 1 THEN TRUE"
    " WHEN 0 THEN other.number < payments.number AND other.status != 'waiting' END)"
)
_AFTER_ITS_KEYS: Final = chr(ord(SEPARATOR) + 1)
_AT_ONCE: Final = 8
_STAKE_IS_AMONG_LAST: Final = 100


class Tally(NamedTuple):
    """Of one casino's payments. A debt is not counted among those refused."""

    waiting: int = 0
    refused: int = 0
    debts: int = 0
    held: int = 0
    oldest_ms: int | None = None
    """When the oldest of those waiting was ordered."""


class Outbox:
    """As the wallet process reads it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def next_number(self) -> int:
        """Each payment ordered so far has a lower one, and none to come has."""
        (position,) = self._database.execute("SELECT max(position) FROM entries").fetchone()
        return int((position or 0) + 1) * NUMBERS_AN_ENTRY

    def is_empty(self) -> bool:
        return self._database.execute("SELECT 1 FROM payments LIMIT 1").fetchone() is None

    def sendable(self, player: str) -> list[Unpaid]:
        """The first few that may be sent, and the player's stake however many are before it.

        One that is refused or held holds up only the later ones of its own round. The rollbacks of
        a round's forgotten bets go before its other payments, since the last of those finishes it.
        """
        first = select(self._database, _IS_SENDABLE, player, limit=_AT_ONCE)
        if len(first) < _AT_ONCE:
            return first
        last = "SELECT number FROM payments WHERE player = ?1 ORDER BY number DESC LIMIT ?3"
        where = f"number IN ({last}) AND +number > ?2 AND {_IS_STAKE} AND {_IS_SENDABLE}"
        return first + select(self._database, where, player, first[-1].number, _STAKE_IS_AMONG_LAST)

    def players(self, casino: str, after: str, most: int) -> list[str]:
        """Those of a casino with a payment that is waiting, in the order of their keys."""
        rows = self._database.execute(
            "SELECT DISTINCT player FROM payments"
            " WHERE player > ? AND player < ? AND status = 'waiting' ORDER BY player LIMIT ?",
            (after or casino + SEPARATOR, casino + _AFTER_ITS_KEYS, most),
        )
        return [player for (player,) in rows]

    def players_with_stakes(self) -> list[str]:
        rows = self._database.execute(f"SELECT player FROM payments WHERE {_IS_STAKE}")
        return [player for (player,) in rows]

    def tallies(self) -> dict[str, Tally]:
        """By casino. It reads every row, but sorts none."""
        tallies, after = {}, ""
        first = "SELECT min(player) FROM payments WHERE player > ?"
        while (player := self._database.execute(first, (after,)).fetchone()[0]) is not None:
            casino = player.partition(SEPARATOR)[0]
            after = casino + _AFTER_ITS_KEYS
            row = self._database.execute(
                "SELECT count(*) FILTER (WHERE status = 'waiting'),"
                f" count(*) FILTER (WHERE status = 'refused' AND NOT {_IS_DEBIT}),"
                f" count(*) FILTER (WHERE status = 'refused' AND {_IS_DEBIT}),"
                " count(*) FILTER (WHERE status = 'held'),"
                " min(ordered_ms) FILTER (WHERE status = 'waiting')"
                " FROM payments WHERE player > ? AND player < ?",
                (casino, after),
            ).fetchone()
            tallies[casino] = Tally(*row)
        return tallies


def keep_up(database: sqlite3.Connection, entry: Entry) -> None:
    match event := entry.event:
        case ev.PaymentsOrdered():
            first = entry.position * NUMBERS_AN_ENTRY
            rows = [
                (p.player, first + n, p.id, p.round, entry.at_ms, _encode(p))
                for n, p in enumerate(event.payments)
            ]
            database.executemany(
                "INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?, 'waiting', '')", rows
            )
        case ev.PaymentRefused(payment=payment) if not payment.is_stake:
            _mark(database, payment, "refused", event.message)
        case ev.PaymentRetried():
            _mark(database, event.payment, "waiting", "")
        case ev.PaymentMade() | ev.PaymentRefused() | ev.PaymentWrittenOff():
            _remove(database, event.player, [event.payment.id])
        case ev.DifferenceNetted():
            _remove(database, event.player, event.cancelled)
        case ev.PaymentsHeld():
            database.execute("UPDATE payments SET status = 'held'")


def exists(database: sqlite3.Connection) -> bool:
    """A journal of format 1 has none until a table opens it."""
    return bool(database.execute("SELECT 1 FROM sqlite_schema WHERE name = 'payments'").fetchone())


def select(database: sqlite3.Connection, where: str, *values: Any, limit: int = -1) -> list[Unpaid]:
    """In the order that they were ordered."""
    rows = database.execute(
        "SELECT number, ordered_ms, payment, status, message FROM payments"
        f" WHERE {where} ORDER BY number LIMIT ?",
        (*values, limit),
    )
    return [Unpaid(number, at, _decode(body), *rest) for number, at, body, *rest in rows]


def is_filed_rightly(database: sqlite3.Connection) -> bool:
    """Whether each payment is found under its own player, id and round."""
    rows = database.execute("SELECT payment, player, id, round FROM payments")
    return all([(p := _decode(body)).player, p.id, p.round] == keys for body, *keys in rows)


def _mark(database: sqlite3.Connection, payment: Payment, status: str, message: str) -> None:
    values = status, message, payment.player, payment.id
    database.execute(f"UPDATE payments SET status = ?, message = ? {_ITS_ROW}", values)


def _remove(database: sqlite3.Connection, player: str, ids: Iterable[str]) -> None:
    database.executemany(f"DELETE FROM payments {_ITS_ROW}", [(player, each) for each in ids])
