"""Which coups are due a kept clip, and which have one. The office acts on it."""

import sqlite3
from collections.abc import Callable
from typing import Final, NamedTuple

from msgspec import Struct

from croupier.archive import store
from croupier.archive.coup_book import CoupBook
from croupier.journal.history import History
from croupier.table import events as ev
from croupier.wire.queries.replies import Clip, Gap
from croupier.wire.times import timestamp

_FORGET: Final = "DELETE FROM clips WHERE coup = ?"
_QUERIED: Final = """
SELECT json_extract(CAST(cause AS TEXT), '$.event.coup') FROM alarms
WHERE kind = 'dispute' AND ended_ms IS NULL
"""


class Circumstances(Struct):
    """What `ClipBook` carries from one batch to the next."""

    recording: bool = False
    manual: bool = False
    keyed_outside_manual: bool = False
    """A card of the coup in play was keyed outside manual mode."""
    queried_by: list[str] = []
    """Those who queried the coup in play. Its settlement will show whether they had a stake."""
    dropping: list[tuple[int, str]] = []
    """The names of those dropped since one was last kept, whose files may still be there."""
    space_low: bool = False
    delay: ev.ClipDelay | None = None


def circumstances_of(database: sqlite3.Connection) -> Circumstances:
    return store.load(database, "clips", Circumstances)


class ClipBook:
    KINDS: Final[frozenset[type[ev.Event]]] = frozenset(
        {
            *(ev.SettingsChanged, ev.ManualSet, ev.Opened, ev.CardKeyed, ev.HoldsChanged),
            *(ev.Voided, ev.FeltCorrected, ev.Revised, ev.Disputed, ev.Settled),
            *(ev.ClipKept, ev.ClipDropped, ev.ClipLost, ev.ClipSpaceLow, ev.ClipsDelayed),
        }
    )

    def __init__(
        self, database: sqlite3.Connection, coups: CoupBook, had_stake: Callable[[str, int], bool]
    ) -> None:
        self._database, self._coups, self._had_stake = database, coups, had_stake
        self._now = circumstances_of(database)

    def flush(self) -> None:
        store.save(self._database, "clips", self._now)

    def note(self, entry: ev.Entry) -> None:
        now = self._now
        match event := entry.event:
            case ev.SettingsChanged():
                now.recording = event.settings.get("video.playback_url", "null") != "null"
                now.manual &= "table.mode" not in event.before
            case ev.ManualSet():
                now.manual = event.on
            case ev.Opened():
                now.keyed_outside_manual, now.queried_by = False, []
            case ev.CardKeyed():
                now.keyed_outside_manual |= not now.manual
            case ev.Voided() | ev.Amended():
                self._due(entry, event.coup)
            case ev.HoldsChanged() if "witness_disagrees" in event.holds:
                if self._is_in_play(event.coup):
                    self._due(entry, event.coup)
            case ev.Disputed() if self._is_in_play(event.coup):
                now.queried_by.append(event.player)
            case ev.Disputed() if self._had_stake(event.player, event.coup):
                self._due(entry, event.coup)
            case ev.Settled() if now.queried_by:
                if {each.player for each in event.payouts}.intersection(now.queried_by):
                    self._due(entry, event.coup)
            case ev.ClipKept():
                now.dropping = []
                row = event.coup, entry.at_ms, entry.position
                self._database.execute("REPLACE INTO clips VALUES (?, ?, ?)", row)
            case ev.ClipDropped():
                now.dropping.append((event.coup, event.sha256))
                self._database.execute(_FORGET, (event.coup,))
            case ev.ClipLost():
                self._database.execute(_FORGET, (event.coup,))
            case ev.ClipSpaceLow():
                now.space_low = event.on
            case ev.ClipsDelayed():
                now.delay = event.cause

    def keyed(self, entry: ev.Entry, event: ev.Confirmed) -> None:
        """A coup that was keyed from first to last in manual mode had nothing go wrong."""
        if self._now.keyed_outside_manual or len(event.keyed) < len(event.cards):
            self._due(entry, event.coup)

    def _is_in_play(self, coup: int) -> bool:
        return coup > 0 and self._coups.edit(coup).ended_ms is None

    def _due(self, entry: ev.Entry, coup: int) -> None:
        if self._now.recording:
            self._database.execute(
                "INSERT OR IGNORE INTO clips VALUES (?, ?, NULL)", (coup, entry.at_ms)
            )


class Due(NamedTuple):
    coup: int
    opened_ms: int
    ended_ms: int
    due_ms: int


def due_clips(database: sqlite3.Connection) -> list[Due]:
    """Of coups that are over, the oldest first, since the recorder forgets those first."""
    query = (
        "SELECT coup, opened_ms, ended_ms, due_ms FROM clips JOIN coups USING (coup)"
        " WHERE kept IS NULL AND ended_ms NOT NULL ORDER BY coup"
    )
    return [Due(*row) for row in database.execute(query)]


def kept_clips(database: sqlite3.Connection, journal: History) -> list[ev.ClipKept]:
    """The oldest first."""
    rows = database.execute("SELECT kept FROM clips WHERE kept NOT NULL ORDER BY coup")
    return [journal.event_at(position, ev.ClipKept) for (position,) in rows.fetchall()]


def queried_coups(database: sqlite3.Connection) -> set[int]:
    """Those with a query that awaits its answer."""
    return {coup for (coup,) in database.execute(_QUERIED)}


def kept_clip(database: sqlite3.Connection, journal: History, coup: int) -> ev.ClipKept | None:
    query = "SELECT kept FROM clips WHERE coup = ? AND kept NOT NULL"
    row = database.execute(query, (coup,)).fetchone()
    return journal.event_at(row[0], ev.ClipKept) if row else None


def kept_record(database: sqlite3.Connection, journal: History, coup: int) -> Clip | None:
    kept = kept_clip(database, journal, coup)
    return described(coup, kept.footage) if kept else None


def described(coup: int, footage: ev.Footage) -> Clip:
    return Clip(
        coup=coup,
        sha256=footage.sha256,
        size=footage.size,
        since=timestamp(footage.since_ms),
        until=timestamp(footage.until_ms),
        starts_at=timestamp(footage.starts_ms),
        gaps=tuple(Gap(timestamp(a), timestamp(b), (b - a) / 1000) for a, b in footage.gaps),
    )
