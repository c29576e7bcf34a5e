"""Making a database under another name, so that it has its own only once it is whole."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from croupier.admin.new_table import write_private
from croupier.errors import CroupierError
from croupier.folder import sync_directory

SIDE_FILES: Final = ("-wal", "-shm", "-journal")


@contextlib.contextmanager
def draft_of(destination: Path) -> Iterator[Path]:
    draft = destination.with_name(f"{destination.name}.draft")
    if not destination.parent.is_dir():
        raise CroupierError(f"The folder {destination.parent} does not exist.")
    remove_database(draft)
    try:
        write_private(draft, b"")
        yield draft
    except sqlite3.Error as error:
        raise CroupierError(f"{destination} could not be made: {error}.") from None
    finally:
        remove_database(draft)


def remove_database(database: Path) -> None:
    for side in ("", *SIDE_FILES):
        Path(f"{database}{side}").unlink(missing_ok=True)


def put_in_place(draft: Path, destination: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(destination)
    sync_directory(destination.parent)
