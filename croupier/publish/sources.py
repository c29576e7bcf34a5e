"""The two things that can be published, each as a numbered series drawn from the journal.

A message's id ends with part of its entry's hash. So it is the same however often it is made, and
differs from that of whatever had the same number before a backup was restored.
"""

from typing import Final, Protocol

import msgspec

from croupier.journal.history import decode_event
from croupier.journal.reader import JournalReader
from croupier.journal.schema import PUBLIC, Row
from croupier.money.ledger import MONEY_EVENTS
from croupier.publish.interface import Message
from croupier.publish.ledger import by_player, entry_for
from croupier.table.events import kind_of
from croupier.wire.times import timestamp

_HASH_BYTES: Final = 8


class Source(Protocol):
    kinds: tuple[str, ...]
    """Of the journal's entries that make messages."""

    def count(self, after: int, upto: int) -> int:
        """How many messages the entries between two positions make."""

    def messages(self, row: Row, epoch: int, after_seq: int) -> list[Message]: ...


class PublicSource:
    kinds: tuple[str, ...] = (PUBLIC,)

    def __init__(self, journal: JournalReader, table: str) -> None:
        self._journal = journal
        self._table = table

    def count(self, after: int, upto: int) -> int:
        return self._journal.seq_at(upto) - self._journal.seq_at(after)

    def messages(self, row: Row, epoch: int, after_seq: int) -> list[Message]:
        assert row.seq == after_seq + 1, "public events have no gap"
        name = f"{self._table}_events_{row.seq}_{row.hash[:_HASH_BYTES].hex()}"
        return [Message(name, epoch, row.seq, row.body)]


class LedgerSource:
    kinds: tuple[str, ...] = tuple(kind_of(event) for event in MONEY_EVENTS)

    def __init__(self, journal: JournalReader, table: str) -> None:
        self._journal = journal
        self._table = table

    def count(self, after: int, upto: int) -> int:
        return self._journal.at(upto).count_postings(after, self.kinds)

    def messages(self, row: Row, epoch: int, after_seq: int) -> list[Message]:
        stamp = {"table": self._table, "at": timestamp(row.at_ms), "position": row.position}
        messages = []
        for seq, event in enumerate(by_player(decode_event(row.kind, row.body)), after_seq + 1):
            name = f"{self._table}_ledger_{seq}_{row.hash[:_HASH_BYTES].hex()}"
            entry = entry_for(event, id=name, epoch=epoch, seq=seq, **stamp)
            messages.append(Message(name, epoch, seq, msgspec.json.encode(entry)))
        return messages
