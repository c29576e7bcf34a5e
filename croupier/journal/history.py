"""Looking things up in the journal, as it was at any position. All reading of entries is here.

No method keeps a read open, so a slow reader never stops the write-ahead log shrinking.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final, TypeVar

import msgspec

from croupier.journal import outbox, schema
from croupier.journal.schema import COLUMNS, Row
from croupier.table import events as ev

END: Final = 2**62
_PAGE: Final = 200
_ENTRY: Final = "position, at_ms, actor, kind, body"
_DECODERS: Final = {kind: msgspec.json.Decoder(type_) for kind, type_ in ev.EVENT_TYPES.items()}
_E = TypeVar("_E", bound=ev.Event)


def decode_event(kind: str, body: bytes) -> ev.Event:
    """Raises KeyError or msgspec.DecodeError for what no table wrote."""
    return _DECODERS[kind].decode(body)


def _is_one_of(kinds: Iterable[str]) -> str:
    return f"kind IN ({', '.join(map(repr, kinds))})"


def _is_event(only: tuple[type[ev.Event], ...]) -> str:
    return _is_one_of(map(ev.kind_of, only)) if only else "seq IS NULL"


class History:
    def __init__(self, database: sqlite3.Connection, path: Path, until: int = END) -> None:
        self.database, self.path = database, path
        self.until = until
        """The last position that it sees."""

    def at(self, position: int) -> "History":
        return History(self.database, self.path, min(position, self.until))

    def hash_at(self, position: int) -> bytes | None:
        """Lets what is derived from the journal notice that a backup has taken its place."""
        if position == 0:
            return schema.GENESIS
        return next((row[0] for row in self._select("hash", "WHERE position = ?", position)), None)

    def seq_at(self, position: int) -> int:
        """Of the last public event up to there."""
        where = "NOT INDEXED WHERE seq NOT NULL"
        rows = self.at(position)._select("seq", where, order="position DESC", limit=1)
        return int(rows[0][0]) if rows else 0

    def rows(
        self, after: int = 0, kinds: Iterable[str] = (), also: Iterable[int] = ()
    ) -> Iterator[Row]:
        """In constant memory: all the rows, or those of some kinds and also at some positions."""
        wanted = f"{_is_one_of(kinds)} OR +position IN ({', '.join(map(str, also))})"
        where = f"NOT INDEXED WHERE ({wanted if kinds else 1}) AND position > ?"
        return map(Row._make, self._paged(COLUMNS, where, after=after))

    def entries(self, after: int = 0, *only: type[ev.Event]) -> list[ev.Entry]:
        """The events after a position, public ones aside, and of these types if given."""
        return self._entries(f"NOT INDEXED WHERE position > ? AND {_is_event(only)}", after)

    def entry_at(self, position: int) -> ev.Entry:
        (entry,) = self._entries("WHERE position = ?", position)
        return entry

    def entry_of(self, ref: str) -> ev.Entry:
        (entry,) = self._entries("INDEXED BY entries_by_ref WHERE ref = ?", ref)
        return entry

    def find(self, position: int) -> ev.Event | None:
        entries = self._entries("WHERE position = ? AND seq IS NULL", position)
        return entries[0].event if entries else None

    def event_at(self, position: int, kind: type[_E]) -> _E:
        event = self.entry_at(position).event
        assert isinstance(event, kind), "an index points only at what it read there"
        return event

    def of_coup(self, coup: int, *only: type[ev.Event]) -> list[ev.Entry]:
        """The entries filed under a coup, in order, and of these types if given."""
        where = f"INDEXED BY entries_by_coup WHERE coup = ? AND {_is_event(only)}"
        return self._entries(where, coup)

    def events_of(self, coup: int, kind: type[_E], after: int = 0) -> Iterator[tuple[int, _E]]:
        """Those of one type, each with its position, read a few at a time."""
        where = "INDEXED BY entries_by_coup WHERE coup = ? AND kind = ? AND position > ?"
        tag = ev.kind_of(kind)
        decode: Any = _DECODERS[tag].decode
        for position, body in self._paged("position, body", where, coup, tag, after=after):
            yield position, decode(body)

    def recall(self, ref: str) -> ev.Event | None:
        query = "SELECT kind, body FROM entries WHERE ref = ? AND +position <= ?"
        row = self.database.execute(query, (ref, self.until)).fetchone()
        return decode_event(*row) if row else None

    def coup_beside(self, coup: int, *, later: bool) -> int | None:
        """The number of the next or the previous coup. Numbers jump after a restore."""
        sign, order = (">", "coup") if later else ("<", "coup DESC")
        # The neighbour is tried first, since the search walks through every slip on its way.
        for test, value in ("=", coup + 1 if later else coup - 1), (sign, coup):
            where = f"INDEXED BY entries_by_coup WHERE coup {test} ? AND kind = 'opened'"
            for (found,) in self._select("coup", where, value, order=order, limit=1):
                return int(found)
        return None

    def public(self, after_seq: int, limit: int) -> list[tuple[int, bytes]]:
        """The next public events, each with its `seq`."""
        where = "INDEXED BY entries_by_seq WHERE seq > ?"
        return self._select("seq, body", where, after_seq, order="seq", limit=limit)

    def unpaid(self, player: str, payment_id: str | None = None) -> list[ev.Unpaid]:
        """A player's payments in the outbox, which is always as it is now."""
        if payment_id is None:
            return outbox.select(self.database, "player = ?", player)
        return outbox.select(self.database, "id = ? AND +player = ?", payment_id, player)

    def unpaid_of(self, payment_or_round: str) -> list[ev.Unpaid]:
        """A round's are found only if they are held."""
        where = "id = ?1 OR (round = ?1 AND status = 'held')"
        return outbox.select(self.database, where, payment_or_round)

    def count_postings(self, after: int, kinds: Iterable[str]) -> int:
        """For how many players the entries of these kinds move money, without decoding them."""
        players = (
            "sum(CASE kind WHEN 'settled' THEN json_array_length(CAST(body AS TEXT), '$.payouts')"
            " WHEN 'resettled' THEN json_array_length(CAST(body AS TEXT), '$.differences')"
            " WHEN 'surrendered' THEN json_array_length(CAST(body AS TEXT), '$.surrenders')"
            " ELSE 1 END)"
        )
        where = f"NOT INDEXED WHERE position > ? AND {_is_one_of(kinds)}"
        return int(self._select(players, where, after)[0][0] or 0)

    def _entries(self, where: str, value: object) -> list[ev.Entry]:
        return [
            ev.Entry(position, at_ms, actor, decode_event(kind, body))
            for position, at_ms, actor, kind, body in self._select(_ENTRY, where, value)
        ]

    def _paged(self, columns: str, where: str, *values: object, after: int) -> Iterator[Any]:
        while page := self._select(columns, where, *values, after, limit=_PAGE):
            yield from page
            after = page[-1][0]

    def _select(
        self, columns: str, where: str, *values: object, order: str = "position", limit: int = -1
    ) -> list[Any]:
        query = f"SELECT {columns} FROM entries {where} AND position <= ? ORDER BY {order} LIMIT ?"
        return self.database.execute(query, (*values, self.until, limit)).fetchall()
