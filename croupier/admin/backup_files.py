"""The files that a backup carries beside the journal: which they are, and putting them back."""

import contextlib
import os
import sqlite3
import tomllib
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, Final, TypeAlias

from croupier.admin.drafts import SIDE_FILES
from croupier.admin.new_table import write_private
from croupier.errors import CroupierError
from croupier.folder import Folder
from drivers.text import decode_text

Files: TypeAlias = dict[str, bytes]
"""By their paths within the folder."""

MAX_STRAY_BYTES: Final = 1024 * 1024
"""Of a file that the settings do not name."""
_FILE_KEYS: Final = frozenset(
    {"code_map", "credentials", "secret_file", "tls_ca", "tls_cert", "tls_key", "token_keys"}
)


def gather(folder: Folder) -> tuple[Files, list[str]]:
    """Also gives a sentence for each file that matters and is left out."""
    files: Files = {}
    notes = []
    for path in sorted([*folder.path.iterdir(), *folder.secrets.glob("*")]):
        name = path.relative_to(folder.path).as_posix()
        try:
            if path in (folder.staff, folder.cursors):
                files[name] = _copy_of_database(path)
            elif path == folder.settings or (is_carried(name) and _is_small_text(path)):
                files[name] = path.read_bytes()
        except (OSError, sqlite3.Error) as error:
            fault = f"{path} cannot be read ({getattr(error, 'strerror', error)})"
            if path in (folder.settings, folder.staff, folder.token_key, folder.operator_key):
                raise CroupierError(f"{fault}, so no backup was made.") from None
            if path == folder.cursors:
                notes.append(f"{fault}, and is left out: after a restore, publishers start again.")
    for key, value in _texts(settings_in(files)):
        if (lack := _take_named(folder, value, files)) and key in _FILE_KEYS:
            notes.append(f"{key} names {value}, which {lack} and is not in the backup.")
    return files, list(dict.fromkeys(notes))


def unpack(files: Files, folder: Folder) -> list[str]:
    """Those that are there are kept. Gives a sentence for each that this system cannot hold."""
    notes = []
    for name, content in files.items():
        path = folder.path / name
        if not is_carried(name) or os.path.lexists(path):
            continue
        try:
            if PurePath(name).anchor or PurePath(name).parts != PurePosixPath(name).parts:
                raise OSError(0, "its name means something else on this system")
            for parent in reversed(PurePosixPath(name).parents):
                (folder.path / parent).mkdir(mode=0o700, exist_ok=True)
            write_private(path, content)
        except OSError as error:
            with contextlib.suppress(OSError):
                path.unlink()  # Half a file would be kept by the next try.
            fault = f"{name!r} could not be put back ({error.strerror})"
            if path == folder.settings or path.parent == folder.secrets:
                raise CroupierError(f"{fault}, so the journal was left as it is.") from None
            notes.append(f"{fault}.")
    return notes


def name_within(folder: Folder, setting: str) -> str | None:
    """None if the file lies outside. A link within the folder counts as the file it leads to."""
    path = Path(os.path.normpath(folder.file(setting).absolute()))
    for root in Path(os.path.normpath(folder.path.absolute())), folder.path.resolve():
        if path.is_relative_to(root):
            return path.relative_to(root).as_posix()
    return None


def is_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def is_carried(name: str) -> bool:
    """Not what describes one folder's journal, process or place in the replica."""
    own = Folder(Path())
    databases = (own.journal, own.archive, own.studio)
    others = (own.addresses, own.high_water, own.replica)
    is_text = not any("\ud800" <= each <= "\udfff" for each in name)
    is_own = Path(name) in (*databases, *others) or name.endswith((*SIDE_FILES, ".draft", ".lock"))
    return is_text and not is_own and not name.startswith("unrecorded.")


def settings_in(files: Files) -> dict[str, Any]:
    """Unchecked, since a mistake in the settings must stop neither a backup nor a restore."""
    try:
        return tomllib.loads(text_of_settings(files))
    except (ValueError, RecursionError):
        return {}


def text_of_settings(files: Files) -> str:
    content = files.get("table.toml", b"")
    try:
        return decode_text(content)
    except OSError:
        return content.decode(errors="replace")


def _texts(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Any of them may name a file, since a plug-in has keys of its own."""
    if isinstance(value, dict):
        for its_key, each in value.items():
            yield from _texts(each, its_key)
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each, key)
    elif isinstance(value, str):
        yield key, value


def _take_named(folder: Folder, value: str, files: Files) -> str | None:
    """Gives what is wrong, if it cannot be taken."""
    try:
        if (name := name_within(folder, value)) is None:
            return "lies outside the folder"
        if name not in files:
            if not ((path := folder.path / name).is_file() and is_carried(name)):
                return "is missing"
            files[name] = path.read_bytes()
    except (OSError, ValueError, RuntimeError):
        return "cannot be read"
    return None


def _copy_of_database(path: Path) -> bytes:
    with (
        contextlib.closing(sqlite3.connect(path)) as source,
        contextlib.closing(sqlite3.connect(":memory:")) as copy,
    ):
        source.backup(copy)
        if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it is damaged")
        return copy.serialize()


def _is_small_text(path: Path) -> bool:
    """Settings, keys, certificates and code maps are. Other backups are not."""
    if not path.is_file() or path.suffix == ".db" or path.stat().st_size > MAX_STRAY_BYTES:
        return False
    return not path.read_bytes().startswith(b"SQLite")
