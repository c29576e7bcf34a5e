"""The disk under a table, and its clock."""

import contextlib
import ctypes
import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from croupier.admin.doctor.context import Context, Finding, fail, ok, warn
from croupier.journal.reader import JournalReader
from croupier.journal.schema import JournalError
from croupier.wire.times import timestamp

LEAST_FREE_BYTES: Final = 100 * 10**6
AMPLE_FREE_BYTES: Final = 2 * 10**9
CLOCK_SLACK_MS: Final = 5_000
_IN_MEMORY: Final = ("tmpfs", "ramfs")
_REMOTE: Final = ("nfs", "nfs4", "cifs", "smb3", "fuse.sshfs")
_TIME_ERROR: Final = 5


def disk(context: Context) -> Iterator[Finding]:
    path = context.folder.path
    free = shutil.disk_usage(path).free
    room = f"{free / 10**9:.1f} GB" if free >= 10**9 else f"{free // 10**6} MB"
    cure = "move backups and logs off it, and never delete the journal's own files"
    if not os.access(path, os.W_OK):
        yield fail(f"{path} cannot be written: run this as the table's user, and check the mount.")
    elif free < LEAST_FREE_BYTES:
        yield fail(f"Only {room} is free, and the table stops on a full disk: {cure}.")
    elif free < AMPLE_FREE_BYTES:
        yield warn(f"Only {room} is free on the table's disk: {cure}.")
    else:
        yield ok(f"{room} is free.")
    if (kind := file_system(path)) in _IN_MEMORY:
        yield warn(f"{path} is on {kind}, which a power cut empties: move it to a local disk.")
    elif kind in _REMOTE:
        yield fail(f"{path} is on {kind}, where the journal is not safe: move it to a local disk.")


def file_system(path: Path, mounts: Path = Path("/proc/self/mounts")) -> str | None:
    kinds = {}
    with contextlib.suppress(OSError):
        for line in mounts.read_text(errors="replace").splitlines():
            _, place, kind, *_ = line.split()
            kinds[Path(place.replace(r"\040", " "))] = kind
    path = path.resolve()
    return next((kinds[place] for place in (path, *path.parents) if place in kinds), None)


def clock(context: Context) -> Iterator[Finding]:
    last_ms, now_ms = _last_entry_ms(context), time.time_ns() // 10**6
    cure = "switch on a time service, as with `sudo timedatectl set-ntp true`"
    if now_ms < last_ms - CLOCK_SLACK_MS:
        times = (
            f"It is {timestamp(now_ms)}, before the journal's last entry at {timestamp(last_ms)}"
        )
        yield fail(f"{times}: set the clock, and {cure}.")
    elif (synchronised := is_synchronised()) is None:
        yield warn(f"It is {timestamp(now_ms)}. Check that a time service keeps it so.")
    elif synchronised:
        yield ok(f"It is {timestamp(now_ms)}, and a time service keeps it so.")
    else:
        yield warn(f"The clock is not synchronised, so the records' times may drift: {cure}.")


def is_synchronised() -> bool | None:
    """As the kernel has it, whichever time service runs. None where it does not tell."""
    if sys.platform != "linux":
        return None
    # A `struct timex` of zeros asks for no change.
    state: int = ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(512))
    return None if state < 0 else state != _TIME_ERROR


def _last_entry_ms(context: Context) -> int:
    """0 for a journal that cannot be read, which has a check of its own."""
    with (
        contextlib.suppress(JournalError, sqlite3.Error),
        JournalReader.open(context.folder.journal) as reader,
    ):
        return max((row.at_ms for row in reader.rows(reader.head().position - 1)), default=0)
    return 0
