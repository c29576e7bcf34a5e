"""A restore keeps the settings, staff and keys that a folder has. They may not be the table's."""

import contextlib
from typing import Final

from croupier.admin.backup_files import Files
from croupier.admin.new_table import default_settings
from croupier.auth.roster import Roster
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.office.chat_store import ChatStore
from croupier.server.differences import differences, keep_disabled
from croupier.settings import load_settings
from croupier.table.state import State

_CURE: Final = "remove it and restore again to have the backup's"


def remove_blanks(folder: Folder, files: Files) -> None:
    """In a folder that has never run, what is as `init` left it gives way to the backup's."""
    with contextlib.suppress(OSError):
        if "table.toml" in files and folder.settings.read_bytes() == default_settings():
            folder.settings.unlink()
    with contextlib.suppress(OSError, CroupierError):
        if "secrets/staff.db" in files and not Roster(folder.staff).everyone():
            folder.staff.unlink()


def erase_chat(folder: Folder) -> list[str]:
    """Of a table that has dealt on elsewhere, where no order to erase a line could reach it."""
    try:
        ChatStore(folder.chat).expire(lambda _: True)
    except OSError as error:
        return [f"The chat in {folder.chat} could not be erased ({error.strerror}): delete it."]
    return []


def review_kept(folder: Folder, files: Files, state: State, *, is_spare: bool) -> list[str]:
    """Disables whom the journal has as disabled, and gives a sentence for each thing to mend."""
    notes = []
    try:
        Roster(folder.staff).everyone()  # Raises if it is damaged.
        notes += keep_disabled(folder, state)
        settings = load_settings(folder.settings)
        if is_spare:
            notes += differences(folder, settings, state)
    except CroupierError as error:
        notes.append(f"{error} Mend that file, or {_CURE}.")
    for path, fault in (
        (folder.token_key, "players' tokens from the old table"),
        (folder.operator_key, "the operator's key for the old table"),
    ):
        theirs = files.get(path.relative_to(folder.path).as_posix())
        if theirs is not None and path.is_file() and path.read_bytes() != theirs:
            notes.append(f"{path} is not the backup's, so {fault} will be refused: {_CURE}.")
    return notes
