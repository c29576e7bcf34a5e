"""The quiet alarms that say when the edge has turned to the player, and when it turned back.

They need the exact odds after every coup. So the watch only queues each count of the cards, and
these are weighed last of all, where they delay no alarm that sounds.
"""

import sqlite3
from typing import Final

import msgspec
from msgspec import Struct

from croupier.alarms import edges
from croupier.alarms.detectors.edge import turned_edges
from croupier.alarms.findings import Found
from croupier.archive import alarms

RECENT_SHOES: Final = 50
"""A rebuild lists the turns of the edge in so many, and in any where one was acknowledged."""

_FAMILIES: Final = ("apres", "exact")


class Count(Struct, frozen=True, array_like=True):
    position: int
    at_ms: int
    coup: int
    shoe: int
    left: edges.Values
    """Empty while no Après bet can be made."""
    exact_totals: tuple[int, ...]


def is_wanted(database: sqlite3.Connection, shoe: int) -> bool:
    query = (
        "SELECT ?1 > coalesce((SELECT max(shoe) FROM coups), 0) - ?2"
        " OR EXISTS (SELECT 1 FROM acknowledgements WHERE key IN (?3, ?4))"
    )
    keys = (f"player_edge:{shoe}:{family}" for family in _FAMILIES)
    return bool(database.execute(query, (shoe, RECENT_SHOES, *keys)).fetchone()[0])


def queue(database: sqlite3.Connection, count: Count) -> None:
    row = count.position, msgspec.json.encode(count)
    database.execute("REPLACE INTO counts VALUES (?, ?)", row)


def any_queued(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM counts LIMIT 1").fetchone() is not None


def weigh_next(database: sqlite3.Connection) -> None:
    """One count, if there is one. Those that have grown old in the queue cost nothing."""
    row = database.execute("SELECT count FROM counts ORDER BY position LIMIT 1").fetchone()
    if row is None:
        return
    count, turned = msgspec.json.decode(row[0], type=Count), {}
    database.execute("DELETE FROM counts WHERE position = ?", (count.position,))
    if count.left and is_wanted(database, count.shoe):
        offered = edges.offered(count.left, count.exact_totals)
        turned = turned_edges(count.shoe, sum(count.left), offered)
    for family in _FAMILIES:
        if finding := turned.get(family):
            found = Found(count.position, count.at_ms, finding, count.coup, count.shoe)
            alarms.sound(database, found, family)
        else:
            alarms.end(database, family, count.at_ms)
