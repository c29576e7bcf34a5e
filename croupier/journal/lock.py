"""One writer to a folder."""

import contextlib
import sqlite3
from collections.abc import Iterator

from croupier.errors import CroupierError
from croupier.folder import Folder


@contextlib.contextmanager
def sole_writer(folder: Folder) -> Iterator[None]:
    """SQLite's file lock works on every system, and ends with its process, however that ends."""
    with contextlib.ExitStack() as stack:
        try:
            lock = sqlite3.connect(folder.lock, timeout=0, isolation_level=None)
            stack.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                what = "A table, or `croupier follow`," if folder.replica.exists() else "A table"
                raise CroupierError(f"{what} is already running in {folder.path}.") from None
            raise CroupierError(f"{folder.lock} cannot be used as a lock ({error}).") from None
        yield
