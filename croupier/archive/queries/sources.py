"""What every answer is made from, and how one is cut into pages."""

import re
import sqlite3
from collections.abc import Iterable
from typing import Final, NamedTuple, TypeVar

import msgspec

from croupier.archive.days import END_OF_TIME, HOUR_MS, GamingDays, Period, PeriodError
from croupier.errors import RefusedError
from croupier.journal.history import History
from croupier.locales.phrases import Phrase
from croupier.table.commands import Actor
from croupier.wire.queries import MAX_ANSWER_BYTES, Paged

LAST: Final = 2**60
"""Beyond any coup, position or line."""

_ROOM_BYTES: Final = MAX_ANSWER_BYTES - 16 * 1024
_T = TypeVar("_T")


class Reach(NamedTuple):
    """Where to look for a period. The clock can jump, so not all within is of that period."""

    period: Period
    first_position: int
    last_position: int
    first_coup: int
    last_coup: int


class Sources(NamedTuple):
    database: sqlite3.Connection
    journal: History
    days: GamingDays
    actor: Actor
    now_ms: int
    table: str
    language: str

    def reach(self, since: str | None, until: str | None) -> Reach:
        try:
            period = self.days.period(since, until)
        except PeriodError as error:
            raise RefusedError("bad_query", error.wording(self.language)) from None
        first, last = (0, 0), (LAST, LAST)
        if period.since_ms > -END_OF_TIME:
            first = self.database.execute(
                "SELECT position, coup FROM hours WHERE hour >= ? ORDER BY position LIMIT 1",
                (period.since_ms // HOUR_MS,),
            ).fetchone() or (LAST, LAST)
        if period.until_ms < END_OF_TIME:
            last = self.database.execute(
                "SELECT position, coup FROM hours WHERE position >"
                " (SELECT coalesce(max(position), 0) FROM hours WHERE hour <= ?)"
                " ORDER BY position LIMIT 1",
                (period.until_ms // HOUR_MS,),
            ).fetchone() or (LAST, LAST)
        return Reach(period, first[0], last[0], first[1], last[1])


def bad_cursor() -> RefusedError:
    return RefusedError("bad_query", Phrase("That cursor is not from an answer to this query."))


def number_in(cursor: str | None, otherwise: int) -> int:
    if cursor is None:
        return otherwise
    if not re.fullmatch(r"[0-9]{1,19}", cursor) or int(cursor) > LAST:
        raise bad_cursor()
    return int(cursor)


def past_cursor(
    cursor: str | None, first: int, last: int, *, oldest_first: bool
) -> tuple[int, int]:
    """What earlier pages have left of a range of numbers."""
    if oldest_first:
        return max(first, number_in(cursor, 0) + 1), last
    return first, min(last, number_in(cursor, LAST) - 1)


def page(query: Paged, items: Iterable[tuple[object, _T]]) -> tuple[tuple[_T, ...], str | None]:
    """As many items as fit, and the cursor that came with the last of them if there are more."""
    taken: list[_T] = []
    room, last_cursor = _ROOM_BYTES, None
    for cursor, item in items:
        room -= len(msgspec.json.encode(item)) + 1
        if len(taken) == query.limit or (taken and room < 0):
            return tuple(taken), str(last_cursor)
        taken.append(item)
        last_cursor = cursor
    return tuple(taken), None
