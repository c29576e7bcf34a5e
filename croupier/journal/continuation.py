"""Going on with a journal from another copy of it, such as its replica, byte for byte."""

from collections.abc import Sequence

import msgspec

from croupier.journal.history import decode_event
from croupier.journal.recovery import BrokenChainError, chained
from croupier.journal.schema import PUBLIC, Row
from croupier.journal.writer import Journal
from croupier.table.apply import apply
from croupier.table.events import Event


class Continuation:
    """It keeps the short cuts as the table would, so a start afterwards has little to fold."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.state = journal.load()

    def append(self, rows: Sequence[Row]) -> None:
        """Whole commits. Raises BrokenChainError, having taken none, unless all of them follow."""
        journal = self.journal
        events = [_event_of(row) for row in chained(rows, journal.position, journal.hash)]
        for row, event in zip(rows, events, strict=True):
            journal.append_row(row, event)
            if event is not None:
                apply(self.state, event, row.at_ms)

    def commit(self) -> None:
        """Raises sqlite3.Error, after which another Continuation must be made."""
        while self.state.money.accounts.idle:
            self.journal.store_idle_accounts(self.state)
        if self.journal.is_snapshot_due(self.state):
            self.journal.take_snapshot(self.state)
        self.journal.commit()


def _event_of(row: Row) -> Event | None:
    try:
        return None if row.kind == PUBLIC else decode_event(row.kind, row.body)
    except (KeyError, msgspec.DecodeError):
        raise BrokenChainError(
            f"entry {row.position} ({row.kind}) is of a newer release than this one"
        ) from None
