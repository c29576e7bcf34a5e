"""Bringing a journal up to this release, in place.

Invariants:
- No entry is touched, so every hash that was published still holds.
- The format changes in one small transaction. What derives from the entries is then made again in
  many, each of which records how far it has got. So it can be killed at any point.
"""

import sqlite3
from collections.abc import Callable
from typing import Final, TypeAlias

from croupier.journal import outbox, schema
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import fold, usable_snapshot
from croupier.journal.snapshots import Snapshot, store_accounts, write_snapshot
from croupier.table.state import State

Progress: TypeAlias = Callable[[int, int], None]
"""Told how many of how many entries are done."""

ENTRIES_A_TRANSACTION: Final = 50_000


def bring_up_to_date(journal: JournalReader, progress: Progress, *, rebuild: bool) -> None:
    """Unless told to rebuild, it writes nothing to a journal that is up to date."""
    database = journal.database
    try:
        if rebuild or (snapshot := usable_snapshot(journal)) is None:
            _start_again(database)
            snapshot = usable_snapshot(journal)
        assert snapshot is not None
        last = journal.head().position
        while snapshot.rebuilding:
            if last:
                progress(snapshot.position, last)
            _go_on(journal, snapshot, last)
    except sqlite3.OperationalError as error:
        raise schema.JournalError(
            f"The journal {journal.path} could not be brought up to date ({error}), and has lost "
            "nothing: check the room on its disk, and start again."
        ) from None


def _start_again(database: sqlite3.Connection) -> None:
    database.execute("BEGIN IMMEDIATE")
    schema.upgrade(database)
    database.execute("DELETE FROM accounts")
    database.execute("DELETE FROM payments")
    write_snapshot(database, Snapshot(0, State(), rebuilding=True), schema.GENESIS)
    database.execute("COMMIT")


def _go_on(journal: JournalReader, snapshot: Snapshot, last: int) -> None:
    database, money = journal.database, snapshot.state.money
    upto = min(last, snapshot.position + ENTRIES_A_TRANSACTION)
    database.execute("BEGIN IMMEDIATE")
    fold(journal.at(upto), snapshot.state, snapshot.position)
    if money.rounds.seed:
        for entry in journal.at(upto).entries(snapshot.position, *outbox.CHANGED_BY):
            outbox.keep_up(database, entry)
    store_accounts(database, money.take_idle_accounts(len(money.accounts.idle)))
    snapshot.position, snapshot.rebuilding = upto, upto < last
    write_snapshot(database, snapshot, journal.hash_at(upto) or b"")
    database.execute("COMMIT")
