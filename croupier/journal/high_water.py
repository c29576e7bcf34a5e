"""The high-water mark: the last commit that the table released, in a file outside the journal.

A commit is released once it is durable, and replicated too if the table waits for its replica.

Invariants:
- The mark is never ahead of the journal, since it is written after the commit is on the disk. So a
  power cut can leave it behind, but only a journal that has gone back in time can lack it.
- The file has two slots, written in turn and in place, each with a checksum. A write that is torn,
  or read half way, leaves the other, and a full disk has room for both.
"""

import contextlib
import os
import sqlite3
import struct
import zlib
from typing import BinaryIO, Final, Literal, NamedTuple, Self

import structlog

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.history import History
from croupier.journal.reader import Head, JournalReader
from croupier.journal.schema import GENESIS, JournalError, damaged

_FIELDS: Final = struct.Struct("<QQQ32s??")
"""A count of the writes, and then the mark."""
_CHECKSUM_BYTES: Final = 4
_SLOT_BYTES: Final = 512
"""A sector, so that one torn write cannot spoil both."""

_sync_data: Final = getattr(os, "fdatasync", os.fsync)
_log = structlog.get_logger()


class Mark(NamedTuple):
    position: int
    seq: int
    hash: bytes
    waits: bool = False
    """The table waits for its replica, so what lies beyond must not be shown or paid."""
    halted: bool = False
    """A spare may have taken over, or the journal has gone: nothing is to be paid or published."""


def read_mark(folder: Folder) -> Mark | None:
    """None if there is none, as in a folder that this release has never served."""
    try:
        return _latest(folder.high_water.read_bytes())[1]
    except FileNotFoundError:
        return None
    except OSError as error:
        raise CroupierError(f"{folder.high_water} cannot be read ({error.strerror}).") from None


def check_not_gone_back(folder: Folder, journal: History) -> None:
    mark = read_mark(folder)
    try:
        if mark is None or (found := journal.hash_at(mark.position)) == mark.hash:
            return
    except sqlite3.DatabaseError as error:
        raise damaged(journal.path, error) from None
    fault = "has gone back in time, and lacks" if found is None else "is another, and differs at"
    raise JournalError(
        f"The journal {folder.journal} {fault} entry {mark.position}, which this table has already "
        "acted on, so it could pay twice. It was left as it is: put the right journal back, or "
        "use `croupier restore` with the latest backup."
    )


def reset_mark(folder: Folder, head: Head) -> None:
    """For whoever puts another journal in place, holding the folder's lock.

    Call it once the old journal is set aside, and before the new one has its name.
    """
    with contextlib.closing(HighWater(folder, Mark(*head))) as high_water:
        high_water.sync()


class HighWater:
    """The table's side. Only `sync` waits for the disk, and any thread may call it."""

    def __init__(self, folder: Folder, mark: Mark) -> None:
        self.mark, self._path = mark, folder.high_water
        self._halted_by = {"replica"} if mark.halted else set()
        self._writes = self._synced = 0
        self._failing = False
        try:
            self._open()
        except OSError as error:
            raise CroupierError(
                f"{self._path} cannot be written ({error.strerror}): "
                "check the folder's owner and the room on its disk."
            ) from None

    @classmethod
    def open(cls, folder: Folder, journal: JournalReader, *, waits: bool = False) -> Self:
        """A table that waits starts halted, and with no more released than there was."""
        if not waits:
            return cls(folder, Mark(*journal.head()))
        mark = read_mark(folder) or Mark(0, 0, GENESIS)
        return cls(folder, mark._replace(waits=True, halted=True))

    def release(self, head: Head) -> None:
        """Before anyone is told of the commit that ends here."""
        self._set(Mark(*head, self.mark.waits, self.mark.halted))

    def set_waiting(self, waits: bool) -> None:
        self._set(self.mark._replace(waits=waits))

    def set_halted(self, halted: bool, by: Literal["replica", "journal"] = "replica") -> None:
        """It is halted for as long as either cause stands."""
        if halted != (by in self._halted_by):
            self._halted_by ^= {by}
            self._set(self.mark._replace(halted=bool(self._halted_by)))

    def put_back(self) -> None:
        """Make the file again, if it has been deleted or replaced. Raises OSError."""
        old = self._file
        with contextlib.suppress(FileNotFoundError):
            if os.path.samestat(self._path.stat(), os.fstat(old.fileno())):
                return
        self._open()
        old.close()

    def sync(self) -> None:
        if (writes := self._writes) != self._synced:
            _sync_data(self._file.fileno())
            self._synced = writes

    def close(self) -> None:
        with self._file, contextlib.suppress(OSError):
            self.sync()

    def _open(self) -> None:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
        with contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(os.fdopen(descriptor, "r+b", buffering=0))
            writes = _latest(file.readall())[0]
            _write(file, writes + 1, self.mark)
            _write(file, writes + 2, self.mark)
            on_failure.pop_all()
        self._file, self._writes, self._synced = file, writes + 2, writes

    def _set(self, mark: Mark) -> None:
        """A mark that is behind is safe, so a failure here does not stop the table."""
        if mark == self.mark and not self._failing:
            return
        self.mark = mark
        try:
            _write(self._file, self._writes + 1, mark)
        except OSError as error:
            if not self._failing:
                _log.error("the high-water mark cannot be written", cause=error.strerror)
            self._failing = True
        else:
            self._writes += 1
            self._failing = False


def _write(file: BinaryIO, count: int, mark: Mark) -> None:
    fields = _FIELDS.pack(count, *mark)
    file.seek(count % 2 * _SLOT_BYTES)
    file.write(fields + _checksum(fields))


def _checksum(fields: bytes) -> bytes:
    return zlib.crc32(fields).to_bytes(_CHECKSUM_BYTES)


def _latest(content: bytes) -> tuple[int, Mark | None]:
    """How many writes there have been, and the last that is whole."""
    whole = []
    for start in (0, _SLOT_BYTES):
        end = start + _FIELDS.size
        fields, checksum = content[start:end], content[end : end + _CHECKSUM_BYTES]
        if checksum == _checksum(fields):
            writes, *mark = _FIELDS.unpack(fields)
            whole.append((writes, Mark(*mark)))
    return max(whole, default=(0, None))
