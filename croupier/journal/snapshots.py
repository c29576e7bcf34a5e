"""The short cuts that are stored beside the entries: a snapshot of the state, and the accounts.

A snapshot has the accounts that were in memory, and the table `accounts` has all the others.
"""

import hashlib
import sqlite3
from collections.abc import Iterable
from typing import Any, Final

import msgspec

from croupier.journal.history import History
from croupier.money.accounts import Account, Accounts, account_key, split_key
from croupier.table.state import State

VERSION: Final = 8
"""Raise it when `State`, an account or a fold changes. Both short cuts are then made again."""


class Snapshot(msgspec.Struct):
    position: int
    state: State
    rebuilding: bool = False
    """It marks how far a rebuild has got, which the next start takes up."""
    version: int = VERSION


class UnsoundSnapshotError(Exception): ...


def _accounts(_: type, saved: Any) -> Accounts:
    return Accounts(msgspec.convert(saved, dict[str, Account], str_keys=True))


class _Versioned(msgspec.Struct):
    version: int = 1


_encode: Final = msgspec.json.Encoder(enc_hook=lambda accounts: accounts.in_memory).encode
_decode: Final = msgspec.json.Decoder(Snapshot, dec_hook=_accounts).decode
_decode_account: Final = msgspec.json.Decoder(Account).decode


def snapshot_position(history: History) -> int:
    return int(history.database.execute("SELECT max(position) FROM snapshots").fetchone()[0] or 0)


def read_snapshot(history: History) -> Snapshot | None:
    """None if it is of another version. Raises UnsoundSnapshotError if it was altered."""
    database = history.database
    for position, body, digest in database.execute("SELECT * FROM snapshots").fetchall():
        try:
            if _digest(history.hash_at(position) or b"", body) != digest:
                raise UnsoundSnapshotError
            if msgspec.json.decode(body, type=_Versioned).version == VERSION:
                snapshot = _decode(body)
                use_stored_accounts(snapshot.state, database)
                return snapshot
        except (msgspec.DecodeError, TypeError):
            raise UnsoundSnapshotError from None
    return None


def write_snapshot(database: sqlite3.Connection, snapshot: Snapshot, entry_hash: bytes) -> int:
    """Gives its size."""
    body = _encode(snapshot)
    database.execute("DELETE FROM snapshots")
    row = snapshot.position, body, _digest(entry_hash, body)
    database.execute("INSERT INTO snapshots VALUES (?, ?, ?)", row)
    return len(body)


def store_accounts(database: sqlite3.Connection, accounts: Iterable[tuple[str, Account]]) -> None:
    database.executemany(
        "INSERT INTO accounts VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET account = excluded.account",
        [(*split_key(player), _encode(account)) for player, account in accounts],
    )


def use_stored_accounts(state: State, database: sqlite3.Connection) -> None:
    state.money.accounts.stored = lambda player: _stored_account(database, player)


def stored_accounts(database: sqlite3.Connection) -> dict[str, Account]:
    rows = database.execute("SELECT player, casino, currency, account FROM accounts")
    return {account_key(*name): _decode_account(body) for *name, body in rows}


def _stored_account(database: sqlite3.Connection, player: str) -> Account | None:
    query = "SELECT account FROM accounts WHERE casino = ? AND currency = ? AND player = ?"
    row = database.execute(query, split_key(player)).fetchone()
    return _decode_account(row[0]) if row else None


def _digest(entry_hash: bytes, body: bytes) -> bytes:
    return hashlib.sha256(entry_hash + body).digest()
