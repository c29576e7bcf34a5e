"""The archive's table of alarms: raising, acknowledging and counting them."""

import sqlite3

import msgspec

from croupier.wire.queries.replies import Alarm


def sound(database: sqlite3.Connection, position: int, alarm: Alarm) -> None:
    """Only an acknowledgement from after `position` counts, so none can be given in advance."""
    database.execute(
        "INSERT OR IGNORE INTO alarms VALUES (?1, ?2, ?3, ?4,"
        " (SELECT min(position) FROM acknowledgements WHERE key = ?1 AND position > ?2))",
        (alarm.key, position, alarm.kind, msgspec.json.encode(alarm)),
    )


def acknowledge(database: sqlite3.Connection, position: int, key: str) -> None:
    database.execute("INSERT INTO acknowledgements VALUES (?, ?)", (key, position))
    # The edge may have turned back by now, so that alarm is left for the watch to sound again.
    database.execute(
        "UPDATE alarms SET acknowledged = ?"
        " WHERE key = ? AND acknowledged IS NULL AND kind != 'player_edge'",
        (position, key),
    )


def lapse_edges(database: sqlite3.Connection) -> None:
    database.execute(
        "DELETE FROM alarms INDEXED BY alarms_open"
        " WHERE acknowledged IS NULL AND kind = 'player_edge'"
    )


def count_open(database: sqlite3.Connection) -> int:
    query = "SELECT count(*) FROM alarms INDEXED BY alarms_open WHERE acknowledged IS NULL"
    return int(database.execute(query).fetchone()[0])
