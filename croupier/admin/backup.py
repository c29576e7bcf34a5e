"""Backups. One is a copy of the journal, with the folder's small files in a table of their own."""

import contextlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Final, NamedTuple

from croupier.admin.new_table import write_private
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.audit import Findings, audit
from croupier.journal.lock import sole_writer
from croupier.journal.migration import Progress
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import load_state
from croupier.journal.schema import JournalError
from croupier.journal.writer import Journal
from croupier.server.core import Core, Inputs
from croupier.server.shuffle import securely_shuffled
from croupier.table import system
from croupier.table.state import State

MAX_FILE_BYTES: Final = 1024 * 1024
_SIDE_FILES: Final = ("-wal", "-shm", "-journal")


class Restoration(NamedTuple):
    epoch: int
    last_coup: int
    """In the backup."""
    last_coup_replaced: int | None
    """In the journal that it replaced, if that could be read."""
    set_aside: Path | None


def back_up(folder: Folder, destination: Path, progress: Progress) -> Findings:
    """Safe while the table deals. The file has its name only once it has been verified."""
    if destination.exists():
        raise CroupierError(f"{destination} exists already, and was left as it is.")
    with _draft(destination) as draft, JournalReader.open(folder.journal) as journal:
        # These first: a publisher's cursor must not be ahead of the journal that it comes with.
        files = list(_small_files(folder))
        with contextlib.closing(sqlite3.connect(draft, isolation_level=None)) as copy:
            journal.database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
            copy.executemany("INSERT INTO files VALUES (?, ?)", files)
        with JournalReader.open(draft) as reader:
            findings = audit(reader, progress=progress)
        _put_in_place(draft, destination)
    return findings


def restore(backup: Path, folder: Folder, now_ms: int, progress: Progress) -> Restoration:
    """The journal that is there is set aside. Settings and secrets that are there are kept."""
    files = _read_backup(backup, progress)
    folder.path.mkdir(parents=True, exist_ok=True)
    with sole_writer(folder), _draft(folder.journal) as draft:
        replaced = _state_if_readable(folder.journal)
        shutil.copyfile(backup, draft)
        with Journal.open(draft, progress) as journal:
            journal.database.execute("DROP TABLE files")
            journal.database.execute("PRAGMA journal_mode = WAL")
            core = Core(journal, securely_shuffled)
            # From the clock, so that restoring one backup twice cannot give one epoch twice.
            epoch = max(now_ms // 1000, core.state.epoch + 1, replaced.epoch + 1 if replaced else 0)
            core.step(Inputs(system.restore(epoch)), now_ms)
            if core.stopped:
                raise CroupierError(core.stopped)
        for name, content in files:
            if not (path := folder.path / name).exists():
                path.parent.mkdir(mode=0o700, exist_ok=True)
                write_private(path, content)
        set_aside = _set_aside(folder, f"replaced-{epoch}")
        _remove(folder.archive)  # It describes the journal that was replaced.
        _put_in_place(draft, folder.journal)
    return Restoration(epoch, core.state.coup, replaced.coup if replaced else None, set_aside)


def _small_files(folder: Folder) -> Iterator[tuple[str, bytes]]:
    left_out = (folder.journal, folder.archive, folder.lock, folder.addresses)
    for path in sorted([*folder.path.iterdir(), *folder.secrets.iterdir()]):
        name = path.relative_to(folder.path).as_posix()
        if path in (folder.staff, folder.cursors):
            with (
                contextlib.closing(sqlite3.connect(path)) as source,
                contextlib.closing(sqlite3.connect(":memory:")) as copy,
            ):
                source.backup(copy)
                yield name, copy.serialize()
        elif _is_small_text(path) and path not in left_out:
            yield name, path.read_bytes()


def _is_small_text(path: Path) -> bool:
    """Settings, keys, certificates and code maps are. Other backups and drafts are not."""
    if not path.is_file() or path.name.endswith((*_SIDE_FILES, ".db", ".draft")):
        return False
    return path.stat().st_size <= MAX_FILE_BYTES and not path.read_bytes().startswith(b"SQLite")


def _read_backup(backup: Path, progress: Progress) -> list[tuple[str, bytes]]:
    if not backup.is_file():
        raise CroupierError(f"The backup {backup} does not exist.")
    try:
        with JournalReader.open(backup) as reader:
            audit(reader, progress=progress)
            files = reader.database.execute("SELECT name, content FROM files").fetchall()
    except (JournalError, sqlite3.Error) as error:
        fault = (
            error if isinstance(error, JournalError) else "It was not made by `croupier backup`."
        )
        raise CroupierError(
            f"{backup} cannot be restored, and nothing was changed. {fault}"
        ) from None
    for name, _ in files:
        if PurePosixPath(name).parts[:-1] not in ((), ("secrets",)) or {"\\", ":"} & set(name):
            raise CroupierError(f"{backup} names a file outside a table's folder: {name!r}.")
    return files


def _state_if_readable(journal: Path) -> State | None:
    try:
        with JournalReader.open(journal) as reader:
            return load_state(reader)[0]
    except JournalError:
        return None


def _set_aside(folder: Folder, name: str) -> Path | None:
    parts = [Path(f"{folder.journal}{side}") for side in ("", *_SIDE_FILES)]
    if not (present := [path for path in parts if path.exists()]):
        return None
    (aside := folder.path / name).mkdir(mode=0o700)
    for path in present:
        path.rename(aside / path.name)
    return aside


@contextlib.contextmanager
def _draft(destination: Path) -> Iterator[Path]:
    draft = destination.with_name(f"{destination.name}.draft")
    if not destination.parent.is_dir():
        raise CroupierError(f"The folder {destination.parent} does not exist.")
    _remove(draft)
    try:
        write_private(draft, b"")
        yield draft
    except sqlite3.Error as error:
        raise CroupierError(f"{destination} could not be made: {error}.") from None
    finally:
        _remove(draft)


def _remove(database: Path) -> None:
    for side in ("", *_SIDE_FILES):
        Path(f"{database}{side}").unlink(missing_ok=True)


def _put_in_place(draft: Path, destination: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(destination)
    if os.name == "posix":
        directory = os.open(destination.parent, os.O_RDONLY)
        try:
            os.fsync(directory)
        finally:
            os.close(directory)
