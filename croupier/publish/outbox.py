"""What one publisher must send next, and when. There is no clock, thread or network here.

Invariants:
- Messages come in the journal's order, and none is offered until the one before was delivered.
- Nothing is read beyond the position that the table has called durable.
- The cursor is never ahead of what was delivered.
"""

from collections import deque
from collections.abc import Callable
from typing import Final, Literal

from msgspec.structs import replace

from croupier.journal.history import decode_event
from croupier.journal.reader import JournalReader
from croupier.journal.schema import GENESIS, Row
from croupier.publish.cursors import Cursor, Landmark, shared_history
from croupier.publish.interface import Message
from croupier.publish.sources import LedgerSource, PublicSource, Source
from croupier.table.events import Restored, kind_of
from drivers.backoff import Backoff

FIRST_WAIT_S: Final = 0.5
LONGEST_WAIT_S: Final = 10.0
LONGEST_ASKED_WAIT_S: Final = 3600.0
_WINDOW: Final = 5_000
"""The most entries looked at in one read, so that none holds the write-ahead log for long."""
_PAGE: Final = 100
_RESTORED: Final = kind_of(Restored)


class Outbox:
    """Call `committed`, then `due`, and answer each message with `delivered` or `failed`.

    Store `cursor` now and then. `jitter` gives a number from 0 to 1, as `random.random` does.
    """

    def __init__(
        self,
        journal: JournalReader,
        table: str,
        events: Literal["public", "ledger"],
        cursor: Cursor,
        jitter: Callable[[], float],
    ) -> None:
        self._journal = journal
        self._source: Source = (PublicSource if events == "public" else LedgerSource)(
            journal, table
        )
        self._backoff = Backoff(FIRST_WAIT_S, LONGEST_WAIT_S, jitter)
        self._queue: deque[tuple[Message, Cursor]] = deque()
        self._already_there = 0
        self.retry_at_s = 0.0
        self.error: str | None = None
        self.cursor = cursor
        if journal.hash_at(cursor.position) != cursor.hash:
            position = shared_history(cursor, journal)
            self.cursor = self._back_at(position, self._count(0, position))
        self._durable = self.cursor.position
        self._last_seq = self.cursor.seq + self.cursor.left

    @property
    def lag(self) -> int:
        """Messages not yet delivered."""
        return self._last_seq - max(self.cursor.seq, self._already_there)

    def committed(self, position: int) -> None:
        """The journal is durable up to here."""
        if position > self._durable:
            self._last_seq += self._count(self._durable, position)
            self._durable = position

    def due(self, now_s: float) -> Message | None:
        """The message to send now. None if there is none, or until `retry_at_s`."""
        if now_s < self.retry_at_s:
            return None
        while self._queue or self.cursor.left or self.cursor.position < self._durable:
            if not self._queue:
                self._read()
            elif self._queue[0][0].seq <= self._already_there:
                self.cursor = self._queue.popleft()[1]
            else:
                return self._queue[0][0]
        return None

    def delivered(self) -> None:
        self.cursor = self._queue.popleft()[1]
        self.retry_at_s, self.error = 0.0, None
        self._backoff.reset()

    def failed(self, now_s: float, error: str, retry_after_s: float = 0) -> None:
        wait_s = self._backoff.next_s()
        self.retry_at_s = now_s + max(wait_s, min(retry_after_s, LONGEST_ASKED_WAIT_S))
        self.error = error

    def resend_after(self, seq: int) -> None:
        """Go back, because the destination has lost all that followed this message."""
        position, reached = self.cursor.position, self.cursor.seq + self.cursor.left
        while reached > seq and position > 0:
            earlier = max(0, position - _WINDOW)
            position, reached = earlier, reached - self._source.count(earlier, position)
        self._already_there = min(seq, max(self.cursor.seq, self._already_there))
        self.cursor = self._back_at(position, reached)
        self._queue.clear()

    def _back_at(self, position: int, seq: int) -> Cursor:
        landmarks = tuple(mark for mark in self.cursor.landmarks if mark.position <= position)
        return Cursor(position, self._journal.hash_at(position) or GENESIS, seq, 0, landmarks)

    def _count(self, after: int, upto: int) -> int:
        starts = range(after, upto, _WINDOW)
        return sum(self._source.count(start, min(start + _WINDOW, upto)) for start in starts)

    def _read(self) -> None:
        """Queue the next messages, or move the cursor over entries that make none."""
        cursor = self.cursor
        after = cursor.position - bool(cursor.left)
        upto = min(self._durable, after + _WINDOW)
        if self._journal.hash_at(upto) is None:
            raise LookupError(f"the journal has no entry {upto}")
        for row in self._journal.at(upto).rows(after, (*self._source.kinds, _RESTORED), (1, upto)):
            cursor = self._take(row, cursor)
            if len(self._queue) >= _PAGE:
                break
        if not self._queue:
            self.cursor = cursor

    def _take(self, row: Row, cursor: Cursor) -> Cursor:
        """Queue an entry's messages. Returns the cursor as it will be once they are delivered."""
        sent = (
            self._source.count(row.position - 1, row.position) - cursor.left if cursor.left else 0
        )
        if row.position > cursor.position and (row.position == 1 or row.kind == _RESTORED):
            cursor = replace(cursor, landmarks=(*cursor.landmarks, _landmark(row)))
        cursor = replace(cursor, position=row.position, hash=row.hash, left=0)
        if row.kind in self._source.kinds:
            messages = self._source.messages(row, cursor.epoch, cursor.seq - sent)
            for message in messages[sent:]:
                cursor = replace(cursor, seq=message.seq, left=messages[-1].seq - message.seq)
                self._queue.append((message, cursor))
        return cursor


def _landmark(row: Row) -> Landmark:
    event = decode_event(row.kind, row.body) if row.kind == _RESTORED else None
    return Landmark(row.position, row.hash, event.epoch if isinstance(event, Restored) else 1)
