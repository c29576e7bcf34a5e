"""Each casino's share of a coup, in each currency, and its running totals.

A coup's own row, and `totals`, hold the money of the table's own accounts alone.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

from croupier.archive.coups import CoupRow
from croupier.money.accounts import split_key
from croupier.wire.queries.replies import CoupSummary, CoupSums


class Share(Struct, gc=False):
    """As the fields of a `CoupRow`."""

    players: int = 0
    staked: int = 0
    paid: int = 0
    bought_out: int = 0
    expected: int = 0
    drift: int = 0


Shares: TypeAlias = dict[str, Share]
"""By the name of the books."""
CoupShares: TypeAlias = tuple[CoupRow | None, Shares]

_ADD: Final = """
INSERT INTO share_totals VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    staked = staked + excluded.staked, paid = paid + excluded.paid,
    expected = expected + excluded.expected, drift = drift + excluded.drift
"""


def find_shares(database: sqlite3.Connection, coup: int) -> Shares:
    rows = database.execute("SELECT * FROM shares WHERE coup = ? ORDER BY books", (coup,))
    return {books: Share(*sums) for _, books, *sums in rows}


def summary(database: sqlite3.Connection, row: CoupRow) -> CoupSummary:
    casinos = tuple(
        CoupSums(*split_key(books)[:2], share.players, share.staked, share.paid)
        for books, share in find_shares(database, row.coup).items()
        if share != Share(drift=share.drift)
    )
    return row.summary(casinos)


def save_shares(
    database: sqlite3.Connection, changed: Iterable[tuple[CoupShares, tuple[CoupRow, Shares]]]
) -> None:
    """`changed` has each coup as it was and as it is."""
    rows, totals = [], defaultdict[tuple[str, str, int], list[int]](lambda: [0, 0, 0, 0])
    for (was, its_shares), (now, shares) in changed:
        for books, share in shares.items():
            rows.append((now.coup, books, *astuple(share)))
            if now.ended_ms is None:
                continue
            before, after = _counted(was, its_shares.get(books)), _counted(now, share)
            for group in ("day", now.day), ("turn", now.turn), ("shoe", now.shoe):
                sums = totals[books, *group]
                sums[:] = (
                    so_far + new - old for so_far, new, old in zip(sums, after, before, strict=True)
                )
    database.executemany("REPLACE INTO shares VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    database.executemany("INSERT OR IGNORE INTO books VALUES (?)", {(row[1],) for row in rows})
    database.executemany(_ADD, [(*group, *sums) for group, sums in totals.items()])


def _counted(row: CoupRow | None, share: Share | None) -> tuple[int, int, int, int]:
    if row is None or share is None or row.ended_ms is None:
        return 0, 0, 0, 0
    if row.winner is None:
        return 0, share.bought_out, 0, 0
    return share.staked, share.paid + share.bought_out, share.expected, share.drift
