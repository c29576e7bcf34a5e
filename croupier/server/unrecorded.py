"""The cards that a stopped table holds only in memory, noted so that its next start knows of them.

The note is the name of an empty file, since a full disk has room for nothing else. It begins with
the journal's last position, so it lapses with the commit that records them.
"""

import contextlib
from collections.abc import Iterable
from pathlib import Path
from typing import Final

import structlog

from croupier.folder import Folder
from croupier.table import events as ev
from croupier.table.context import Context, Events
from drivers.reading import Reading

MOST_NOTED: Final = 60
"""A name has at most 255 bytes. The log has them all."""
_PREFIX: Final = "unrecorded"
_UNREAD: Final = "NR"

_log = structlog.get_logger()


def cards_of(readings: Iterable[Reading]) -> list[str]:
    return [each.card or _UNREAD for each in readings if each.kind in ("card", "unread", "repeat")]


class UnrecordedCards:
    def __init__(self, folder: Folder, position: int) -> None:
        self._folder, self._started_at = folder, position
        self._notes = list(folder.path.glob(f"{_PREFIX}.[0-9]*"))
        noted = (note.name.split(".")[1:] for note in self._notes)
        self._lost = max(
            (cards for at, *cards in noted if at == str(position)), default=[], key=len
        )
        self._held: list[str] = []
        if self._lost:
            _log.warning("cards went unrecorded before this start", cards=" ".join(self._lost))

    def hold_for_those_lost(self, context: Context) -> Events:
        """Even with no shoe in use, when a start alone calls for no check."""
        state = context.state
        if self._lost:
            detail = f"Read while the table was stopped, and not recorded: {' '.join(self._lost)}."
            yield ev.ReaderReported(state.coup, "notice", "", detail)
            if not state.timed:
                yield ev.CheckRaised(state.coup, "journal_stop")

    def log(self, held: list[str]) -> None:
        if held and held != self._held:
            _log.warning("cards are waiting to be recorded", cards=" ".join(held))
        self._held = held

    def note(self, held: list[str], position: int) -> None:
        cards = [*(self._lost if position == self._started_at else ()), *held][:MOST_NOTED]
        wanted: list[Path] = []
        if cards:
            wanted.append(self._folder.path / ".".join([_PREFIX, str(position), *cards]))
        if wanted == self._notes:
            return
        with contextlib.suppress(OSError):  # The log has them, and it is tried again.
            for note in wanted:
                note.touch()
            for note in set(self._notes).difference(wanted):
                note.unlink(missing_ok=True)
            self._notes = wanted
