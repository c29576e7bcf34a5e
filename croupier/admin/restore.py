"""Putting a backup in place of a table's journal, with all that can be saved of that journal."""

import contextlib
import shutil
import sqlite3
from pathlib import Path
from typing import Final, NamedTuple

from croupier.admin.backup import read_backup
from croupier.admin.backup_files import Files, settings_in, unpack
from croupier.admin.drafts import SIDE_FILES, draft_of, put_in_place, remove_database
from croupier.admin.kept_files import erase_chat, remove_blanks, review_kept
from croupier.admin.spare import FromReplica, go_on_from_replica, role_of
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal import outbox
from croupier.journal.continuation import Continuation
from croupier.journal.high_water import Mark, read_mark, reset_mark
from croupier.journal.lock import sole_writer
from croupier.journal.migration import Progress
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import BrokenChainError, load_state
from croupier.journal.salvage import Salvage
from croupier.journal.schema import JournalError
from croupier.journal.writer import Journal
from croupier.replica.folder_file import forget, remember
from croupier.server.core import Core, Inputs
from croupier.server.shuffle import securely_shuffled
from croupier.settings import TableSettings
from croupier.table import system
from croupier.table.remains import Remains
from croupier.table.state import State

_ENTRIES_A_TRANSACTION: Final = 50_000
_BEING_SET_ASIDE: Final = "replacing"


class Salvaged(NamedTuple):
    entries: int
    """Those that went on from the backup."""
    remains: Remains
    is_complete: bool
    """The journal now has all that the table is known to have acted on."""


class Restoration(NamedTuple):
    epoch: int
    last_coup: int
    """In the journal as it now is."""
    last_coup_replaced: int | None
    """In the journal that it replaced, if that could be read."""
    set_aside: Path | None
    from_replica: FromReplica | None
    salvaged: Salvaged | None
    in_prison: int
    """How many players have stakes there."""
    has_held_payments: bool
    notes: list[str]


def restore(
    backup: Path,
    folder: Folder,
    now_ms: int,
    progress: Progress,
    *,
    backup_only: bool = False,
    other_table: bool = False,
    without_replica: bool = False,
) -> Restoration:
    """The journal that is there is set aside. Settings and secrets that are there are kept."""
    files = _verified(backup, progress)
    folder.path.mkdir(parents=True, exist_ok=True)
    with sole_writer(folder), draft_of(folder.journal) as draft:
        _undo_half_a_restore(folder, now_ms)
        mark, role = read_mark(folder), role_of(folder)
        replaced = _fullest_journal(folder, mark)
        salvage, last = Salvage(replaced, mark), _state_if_readable(replaced)
        shutil.copyfile(backup, draft)
        with Journal.open(draft, progress) as journal:
            journal.database.execute("DROP TABLE files")
            journal.database.execute("PRAGMA journal_mode = WAL")
            first = salvage.first_hash()
            difference = _other_table(folder, first, journal.hash_at(1), files)
            if difference and not other_table:
                raise CroupierError(
                    f"{backup} is another table's backup ({difference}), and nothing was changed. "
                    f"If it is meant to replace the table in {folder.path}, add --other-table."
                )
            from_replica = salvaged = spare = None
            if not without_replica:
                from_replica = go_on_from_replica(folder, journal, files, mark, progress)
            salvages = not (backup_only or difference)
            if from_replica and (spare := from_replica.spare):
                # Its epoch is decided when it takes over, since the table may still be dealing.
                if salvages and role in (None, "spare") and _keep_ahead(journal, salvage, mark):
                    from_replica = from_replica._replace(whole=False)
            else:
                if salvages:
                    # A spare's mark, or a replaced table's, does not show how far the table got.
                    reached_mark = mark if role in (None, "table") else None
                    salvaged = _take_salvage(journal, salvage, reached_mark)
                epoch_replaced = max(salvage.epoch, last.epoch if last else 0)
                _begin_epoch(journal, now_ms, epoch_replaced, salvaged)
            state, head = journal.load(), journal.head()
            has_held = bool(outbox.select(journal.database, "status = 'held'", limit=1))
        if first is None and mark is None:
            remove_blanks(folder, files)
        notes = unpack(files, folder) + review_kept(folder, files, state, is_spare=bool(spare))
        if difference or (from_replica and not from_replica.is_writer):
            notes += erase_chat(folder)
        if spare:
            remember(folder, spare)  # First, or a kill could leave it free to deal unfenced.
        aside = _set_aside(folder)
        remove_database(folder.archive)  # It describes the journal that was replaced.
        reset_mark(folder, head)
        put_in_place(draft, folder.journal)
        if not spare and role != "table":  # A writer must still tell its replica if it leaves.
            forget(folder)
        aside = aside and _name_for_good(aside, max(state.epoch, now_ms // 1000))
    reached = last.coup if last else None
    in_prison = len(state.money.prison)
    return Restoration(
        state.epoch, state.coup, reached, aside, from_replica, salvaged, in_prison, has_held, notes
    )


def _keep_ahead(journal: Journal, salvage: Salvage, mark: Mark | None) -> bool:
    """Whether the folder had more than the replica, though it is not known to have written that."""
    entries = _take_salvage(journal, salvage, mark).entries
    if mark and journal.hash_at(mark.position) != mark.hash:
        raise CroupierError(
            f"This folder has reached entry {mark.position} of a history that the replica lacks, "
            "and nothing was changed. Add --without-replica to keep the folder's history, "
            "or --backup-only to keep the replica's."
        )
    return entries > 0


def _take_salvage(journal: Journal, salvage: Salvage, mark: Mark | None) -> Salvaged:
    """Append the commits that go on from the journal's end, and read what lies beyond them."""
    continuation, committed = Continuation(journal), 0
    try:
        for commit in salvage.commits_after(journal, continuation.state.epoch):
            continuation.append(commit)
            if salvage.taken - committed >= _ENTRIES_A_TRANSACTION:
                continuation.commit()
                committed = salvage.taken
    except BrokenChainError as error:
        raise CroupierError(
            f"In the journal that is there, {error}, and nothing was changed: upgrade Croupier."
        ) from None
    continuation.commit()
    remains = Remains(continuation.state)
    for event in salvage.beyond():
        remains.see(event)
    has_mark = mark is not None and journal.hash_at(mark.position) == mark.hash
    lost_before = continuation.state.recovery != "none"
    return Salvaged(salvage.taken, remains, has_mark and not (remains.events or lost_before))


def _begin_epoch(journal: Journal, now_ms: int, replaced: int, salvaged: Salvaged | None) -> None:
    core = Core(journal, securely_shuffled)
    # From the clock, so that restoring one backup twice cannot give one epoch twice.
    epoch = max(now_ms // 1000, core.state.epoch + 1, replaced + 1)
    if salvaged:
        remains = salvaged.remains
        decisions = [*system.restore(epoch, remains.last_coup), *remains.decisions()]
    else:
        decisions = system.restore(epoch)
    core.step(Inputs(decisions), now_ms)
    if core.stopped:
        raise CroupierError(core.stopped)


def _verified(backup: Path, progress: Progress) -> Files:
    if not backup.is_file():
        raise CroupierError(f"The backup {backup} does not exist.")
    try:
        return read_backup(backup, progress)[1]
    except JournalError as error:
        raise CroupierError(
            f"{backup} cannot be restored, and nothing was changed. {error}"
        ) from None


def _other_table(
    folder: Folder, first: bytes | None, its_first: bytes | None, files: Files
) -> str | None:
    """How the backup shows that it is not this table's. A folder fresh from `init` is nobody's."""
    if first is not None and first == its_first:
        return None
    here: Files = {}
    for path in folder.settings, folder.token_key:
        with contextlib.suppress(OSError):
            here[path.relative_to(folder.path).as_posix()] = path.read_bytes()
    has_run = first is not None or folder.high_water.exists()
    ours, theirs = _table_id(here), _table_id(files)
    if here.get("table.toml") and ours != theirs and (has_run or ours != TableSettings().id):
        return f"it is of table {theirs}, and this is table {ours}"
    key, its_key = (each.get("secrets/token.key") for each in (here, files))
    if has_run and key != its_key and (key or first):
        return "it has the same id, but neither this table's history nor its keys"
    return None


def _table_id(files: Files) -> object:
    table = settings_in(files).get("table")
    return (table.get("id") if isinstance(table, dict) else None) or TableSettings().id


def _fullest_journal(folder: Folder, mark: Mark | None) -> Path:
    """The folder's own, unless it was deleted or replaced under the table, which saved a copy."""
    for path in (folder.journal, *sorted(folder.path.glob("rescued-*.db"))):
        with contextlib.suppress(JournalError, sqlite3.Error), JournalReader.open(path) as reader:
            if mark and reader.hash_at(mark.position) == mark.hash:
                return path
    return folder.journal


def _state_if_readable(journal: Path) -> State | None:
    try:
        with JournalReader.open(journal) as reader:
            return load_state(reader)[0]
    except (JournalError, sqlite3.Error, TypeError):
        return None


def _parts(folder: Folder) -> list[str]:
    return [f"{folder.journal.name}{side}" for side in ("", *SIDE_FILES)]


def _set_aside(folder: Folder) -> Path | None:
    if not (present := [name for name in _parts(folder) if (folder.path / name).exists()]):
        return None
    (aside := folder.path / _BEING_SET_ASIDE).mkdir(mode=0o700, exist_ok=True)
    for name in present:
        (folder.path / name).rename(aside / name)
    return aside


def _undo_half_a_restore(folder: Folder, now_ms: int) -> None:
    """The journal is the first part to be set aside, so it is the last to be put back."""
    if not (aside := folder.path / _BEING_SET_ASIDE).is_dir():
        return
    if not folder.journal.exists():
        for name in reversed(_parts(folder)):
            with contextlib.suppress(FileNotFoundError):
                (aside / name).rename(folder.path / name)
    if any(aside.iterdir()):
        _name_for_good(aside, now_ms // 1000)
    else:
        aside.rmdir()


def _name_for_good(aside: Path, number: int) -> Path:
    while (name := aside.with_name(f"replaced-{number}")).exists():
        number += 1
    return aside.rename(name)
