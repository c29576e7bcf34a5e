"""Making a table's folder."""

import os
import secrets
from importlib.resources import files
from pathlib import Path

from croupier.auth.roster import Roster
from croupier.auth.tokens import new_private_key
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.writer import Journal


def make_table(path: Path) -> Folder:
    """A `table.toml` that is there already is kept. A journal or a secret is never replaced."""
    folder = Folder(path)
    if path.exists() and not path.is_dir():
        raise CroupierError(f"{path} is a file, not a folder.")
    if folder.journal.exists() or folder.secrets.exists():
        raise CroupierError(f"{path} holds a table already, and was left as it is.")
    path.mkdir(parents=True, exist_ok=True)
    folder.secrets.mkdir(mode=0o700)
    write_private(folder.token_key, new_private_key())
    write_private(folder.operator_key, f"{secrets.token_urlsafe(32)}\n".encode())
    Roster(folder.staff).create()
    # Owner-only as well: the journal holds a virtual shoe's order, and the settings may hold keys.
    write_private(folder.journal, b"")
    Journal.create(folder.journal).close()
    if not folder.settings.exists():
        write_private(folder.settings, default_settings())
    return folder


def default_settings() -> bytes:
    return files(__package__).joinpath("table.toml").read_bytes()


def write_private(path: Path, content: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
