"""The payments that casinos have not yet made. It changes with the entries, in their transaction.

It derives from them alone, and no fold reads it, so its size costs the table no memory.
"""

import sqlite3
from collections.abc import Iterable
from typing import Any, Final

import msgspec

from croupier.event import Entry
from croupier.money import payments as ev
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


def select(database: sqlite3.Connection, where: str, *values: Any, limit: int = -1) -> list[Unpaid]:
    """In the order that they were ordered."""
    rows = database.execute(
        "SELECT number, ordered_ms, payment, status, message FROM payments"
        f" WHERE {where} ORDER BY number LIMIT ?",
        (*values, limit),
    )
    return [Unpaid(number, at, _decode(body), *rest) for number, at, body, *rest in rows]


def is_stored(database: sqlite3.Connection) -> bool:
    """A journal of format 1 has none."""
    return bool(database.execute("PRAGMA table_info(payments)").fetchall())


def is_filed_rightly(database: sqlite3.Connection) -> bool:
    """Whether each payment is found under its own player, id and round."""
    rows = database.execute("SELECT payment, player, id, round FROM payments")
    return all([(p := _decode(body)).player, p.id, p.round] == keys for body, *keys in rows)


def _mark(database: sqlite3.Connection, payment: Payment, status: str, message: str) -> None:
    values = status, message, payment.player, payment.id
    database.execute(f"UPDATE payments SET status = ?, message = ? {_ITS_ROW}", values)


def _remove(database: sqlite3.Connection, player: str, ids: Iterable[str]) -> None:
    database.executemany(f"DELETE FROM payments {_ITS_ROW}", [(player, each) for each in ids])
