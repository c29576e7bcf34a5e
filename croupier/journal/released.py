"""How much of the journal its readers may use: no more than the table has released."""

import contextlib
import time
from pathlib import Path
from typing import Final

from croupier.folder import Folder
from croupier.journal import schema
from croupier.journal.high_water import read_mark
from croupier.journal.migration import Progress, bring_up_to_date
from croupier.journal.reader import JournalReader

PATIENCE_S: Final = 2.0
"""For a commit that is on its way to the replica."""
_LOOK_EVERY_S: Final = 0.005
_GUARD: Final = "entries_are_never_removed"


def released_position(folder: Folder, journal: JournalReader) -> int:
    """The journal's end, less any commit that is waiting for the replica."""
    end = journal.head().position
    mark = read_mark(folder)
    return min(end, mark.position) if mark and mark.waits else end


def still_pending(folder: Folder, journal: JournalReader, patience_s: float) -> range:
    """The positions that the journal has now, and that are not released even after a wait."""
    end, give_up_at = journal.head().position, time.monotonic() + patience_s
    while (last := released_position(folder, journal)) < end and time.monotonic() < give_up_at:
        time.sleep(_LOOK_EVERY_S)
    return range(last + 1, end + 1)


class Released:
    """For the table's children, which ask before each thing that they send out."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._had_mark = read_mark(folder) is not None

    def covers(self, position: int) -> bool:
        """Nothing is covered while the table is halted, or once its mark has been deleted."""
        if (mark := read_mark(self._folder)) is None:
            return not self._had_mark
        self._had_mark = True
        return not mark.halted and (position <= mark.position or not mark.waits)


def cut_to_released(
    folder: Folder, copy: Path, progress: Progress, patience_s: float = PATIENCE_S
) -> int:
    """Take off a copy of the journal whatever is still not released. Gives how many entries."""
    with contextlib.closing(schema.connect(copy, write=True)) as database:
        journal = JournalReader(database, copy)
        if pending := still_pending(folder, journal, patience_s):
            query = "SELECT sql FROM sqlite_schema WHERE name = ?"
            (guard,) = database.execute(query, (_GUARD,)).fetchone()
            cut = f"DELETE FROM entries WHERE position >= {pending.start}"
            database.executescript(f"BEGIN; DROP TRIGGER {_GUARD}; {cut}; {guard}; COMMIT;")
            bring_up_to_date(journal, progress, rebuild=True)  # The outbox had that commit too.
        return len(pending)
