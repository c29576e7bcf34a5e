"""Running totals for all time, and for each gaming day, croupier's turn and shoe.

When a coup changes, its old share is taken out and its new one put in. So every total counts
each coup as it now stands.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Final, TypeAlias

import msgspec

from croupier.archive.coups import CoupRow
from croupier.game.coup import TOTALS

Counts: TypeAlias = dict[str, int]

read_counts: Final = msgspec.json.Decoder(Counts).decode
_write_counts: Final = msgspec.json.Encoder(order="sorted").encode

BLACK_TOTALS: Final = {total: f"black {total}" for total in TOTALS}
RED_TOTALS: Final = {total: f"red {total}" for total in TOTALS}
TIES: Final = {total: f"tie {total}" for total in TOTALS}

_PUT: Final = """
INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    started_ms = min(started_ms, excluded.started_ms), ended_ms = max(ended_ms, excluded.ended_ms),
    first_coup = min(first_coup, excluded.first_coup),
    last_coup = max(last_coup, excluded.last_coup),
    drift = drift + excluded.drift, counts = excluded.counts
"""


def add_share(counts: defaultdict[str, int], row: CoupRow, sign: int = 1) -> None:
    counts["paid"] += sign * row.bought_out
    if row.incidents:
        for incident in row.its_incidents:
            counts[incident] += sign
    if row.winner is None:
        return
    counts["confirmed"] += sign
    counts[BLACK_TOTALS[row.black_total]] += sign
    counts[RED_TOTALS[row.red_total]] += sign
    if row.colour is None:
        counts[TIES[row.black_total]] += sign
    else:
        counts[row.winner] += sign
        counts[row.colour] += sign
    counts["staked"] += sign * row.staked
    counts["paid"] += sign * row.paid
    counts["expected"] += sign * row.expected
    counts["drift"] += sign * row.drift


def counts_of(database: sqlite3.Connection, grouping: str, key: int) -> Counts:
    query = "SELECT counts FROM totals WHERE grouping = ? AND key = ?"
    row = database.execute(query, (grouping, key)).fetchone()
    return read_counts(row[0]) if row else {}


class _Change:
    def __init__(self) -> None:
        self.counts: defaultdict[str, int] = defaultdict(int)
        self.rows: list[CoupRow] = []


def update_totals(
    database: sqlite3.Connection, changed: Iterable[tuple[CoupRow | None, CoupRow]]
) -> None:
    """`changed` has each coup as it was, if it was there at all, and as it is."""
    # Coups come in long stretches of one day, turn and shoe, which are summed only once.
    stretches: defaultdict[tuple[int, int, int], _Change] = defaultdict(_Change)
    for was, now in changed:
        if now.ended_ms is not None:
            stretch = stretches[now.day, now.turn, now.shoe]
            stretch.rows.append(now)
            add_share(stretch.counts, now)
            if was is not None and was.ended_ms is not None:
                add_share(stretch.counts, was, -1)
    groups: defaultdict[tuple[str, int], _Change] = defaultdict(_Change)
    for (day, turn, shoe), stretch in stretches.items():
        for group in ("all", 0), ("day", day), ("turn", turn), ("shoe", shoe):
            groups[group].rows += stretch.rows
            _merge(groups[group].counts, stretch.counts)
    for (grouping, key), change in groups.items():
        _put(database, grouping, key, change)


def _merge(counts: defaultdict[str, int], more: Counts) -> None:
    for name, count in more.items():
        counts[name] += count


def _put(database: sqlite3.Connection, grouping: str, key: int, change: _Change) -> None:
    drift = change.counts.pop("drift", 0)
    _merge(change.counts, counts_of(database, grouping, key))
    counts = _write_counts({name: count for name, count in change.counts.items() if count})
    times = [row.ended_ms or 0 for row in change.rows]
    coups = [row.coup for row in change.rows]
    croupier = change.rows[0].croupier if grouping == "turn" else None
    extent = min(times), max(times), min(coups), max(coups)
    database.execute(_PUT, (grouping, key, croupier, *extent, drift, counts))
