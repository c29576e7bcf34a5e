"""The journal as it was at one position, however far the table has got since."""

from collections.abc import Iterator
from functools import cache
from typing import Final, TypeVar

from croupier.journal.reader import JournalReader, decode_event
from croupier.table import events as ev

_E = TypeVar("_E", bound=ev.Event)
_ENTRY: Final = "SELECT position, at_ms, actor, kind, body FROM entries"


@cache
def _is_one_of(types: tuple[type[ev.Event], ...]) -> str:
    kinds = ", ".join(f"'{ev.kind_of(each)}'" for each in types)
    return f"kind IN ({kinds})"


class AsOf:
    """It is a `History`, so the table's own look-ups work on it."""

    def __init__(self, reader: JournalReader, position: int) -> None:
        self.reader = reader
        self.position = position

    def recall(self, ref: str) -> ev.Event | None:
        return next((entry.event for entry in self._select("WHERE ref = ?", ref)), None)

    def coup_beside(self, coup: int, *, later: bool) -> int | None:
        beside = self.reader.coup_beside(coup, later=later)
        return beside if beside and self.of_coup(beside, ev.Opened) else None

    def of_coup(self, coup: int, *only: type[ev.Event]) -> list[ev.Entry]:
        where = f"INDEXED BY entries_by_coup WHERE coup = ? AND {_is_one_of(only)}"
        return self._select(where, coup)

    def events_of(self, coup: int, kind: type[_E]) -> list[_E]:
        return [each.event for each in self.of_coup(coup, kind) if isinstance(each.event, kind)]

    def entry_at(self, position: int) -> ev.Entry:
        (entry,) = self._select("WHERE position = ?", position)
        return entry

    def event_at(self, position: int, kind: type[_E]) -> _E:
        event = self.entry_at(position).event
        assert isinstance(event, kind), "the index points only at what it read there"
        return event

    def between(self, after: int, last: int, only: tuple[type[ev.Event], ...]) -> list[ev.Entry]:
        where = f"NOT INDEXED WHERE position > ? AND {_is_one_of(only)}"
        return self._select(where, after, last=min(last, self.position))

    def stretches(
        self, length: int, only: tuple[type[ev.Event], ...]
    ) -> Iterator[tuple[int, list[ev.Entry]]]:
        """All the entries of these types, a stretch at a time, each with its last position."""
        for after in range(0, self.position, length):
            yield min(after + length, self.position), self.between(after, after + length, only)

    def public_after(self, position: int) -> Iterator[bytes]:
        query = (
            "SELECT position, body FROM entries NOT INDEXED"
            " WHERE position > ? AND seq NOT NULL ORDER BY position LIMIT 1"
        )
        while row := self.reader.database.execute(query, (position,)).fetchone():
            position, body = row
            yield body

    def _select(self, where: str, value: object, last: int | None = None) -> list[ev.Entry]:
        query = f"{_ENTRY} {where} AND position <= ? ORDER BY position"
        rows = self.reader.database.execute(query, (value, last or self.position)).fetchall()
        return [
            ev.Entry(position, at_ms, actor, decode_event(kind, body))
            for position, at_ms, actor, kind, body in rows
        ]
