"""The archive's table of alarms: raising, ending, acknowledging and counting them.

An alarm that has been raised stays in the table. The watch reads the journal behind the index, so
nothing here may depend on whether an acknowledgement has been indexed yet.
"""

import sqlite3
from collections.abc import Callable
from typing import Final

import msgspec

from croupier.alarms.casinos import Gathered, HeldPayments
from croupier.alarms.cause import Cause, key_of
from croupier.alarms.clips import ClipTrouble
from croupier.alarms.findings import Found
from croupier.alarms.flags import Flag
from croupier.alarms.picture import PictureTrouble
from croupier.alarms.play import Dispute, FailedProof, NegativeBalance
from croupier.alarms.processes import Hung, PublisherGone
from croupier.alarms.staffing import Idle, Lock, QuietCall, RoleClash
from croupier.event import Entry
from croupier.locales import ENGLISH

IS_OPEN: Final = "acknowledged IS NULL AND ended_ms IS NULL AND NOT quiet"

read_cause: Final[Callable[[bytes], Cause]] = msgspec.json.Decoder[Cause](
    Dispute
    | ClipTrouble
    | FailedProof
    | Flag
    | Found
    | Gathered
    | HeldPayments
    | Hung
    | Idle
    | Lock
    | NegativeBalance
    | PictureTrouble
    | PublisherGone
    | QuietCall
    | RoleClash
).decode

_RAISE: Final = """
INSERT INTO alarms VALUES (
    ?1, ?2, ?3, ?4, (SELECT min(position) FROM acknowledgements WHERE key = ?1 AND position > ?2),
    ?5, ?6, NULL
) ON CONFLICT DO UPDATE SET
    ended_ms = NULL, cause = iif(acknowledged < ?2, cause, ?4) WHERE subject NOT NULL
"""


def sound(database: sqlite3.Connection, cause: Cause, subject: str | None = None) -> None:
    """Only an acknowledgement from after its cause counts, so none can be given in advance.

    One with a `subject` lasts until that is ended, and may then begin again under the same key.
    """
    alarm, stored = cause.alarm(ENGLISH), msgspec.json.encode(cause)
    database.execute(_RAISE, (alarm.key, cause.position, alarm.kind, stored, alarm.quiet, subject))


def end(database: sqlite3.Connection, subject: str, at_ms: int) -> None:
    database.execute(
        "UPDATE alarms INDEXED BY alarms_lasting SET ended_ms = ?"
        " WHERE subject = ? AND ended_ms IS NULL",
        (at_ms, subject),
    )


def acknowledge(database: sqlite3.Connection, position: int, key: str) -> None:
    database.execute("INSERT INTO acknowledgements VALUES (?, ?)", (key, position))
    database.execute(
        "UPDATE alarms SET acknowledged = ? WHERE key = ? AND acknowledged IS NULL", (position, key)
    )


def answer(database: sqlite3.Connection, entry: Entry, query: int) -> None:
    """A query's alarm ends when it is answered, which acknowledges it if nobody has."""
    database.execute(
        "UPDATE alarms SET acknowledged = coalesce(acknowledged, ?), ended_ms = ? WHERE key = ?",
        (entry.position, entry.at_ms, key_of("dispute", query)),
    )


def count_open(database: sqlite3.Connection) -> int:
    query = f"SELECT count(*) FROM alarms INDEXED BY alarms_open WHERE {IS_OPEN}"
    return int(database.execute(query).fetchone()[0])
