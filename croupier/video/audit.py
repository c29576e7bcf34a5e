"""Checking the kept clips against the hashes in the journal."""

from typing import NamedTuple

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.history import History
from croupier.table import events as ev
from croupier.video.clip_files import ClipFiles


class ClipCount(NamedTuple):
    intact: int
    absent: int
    """Kept and not dropped, but not in this folder."""


def check_clips(folder: Folder, journal: History) -> ClipCount:
    """Raises CroupierError, which names each clip that has been altered."""
    files, standing, ever = ClipFiles(folder), {}, []
    for entry in journal.entries(0, ev.ClipKept, ev.ClipDropped):
        if isinstance(event := entry.event, ev.ClipKept):
            standing[event.coup] = event.name
            ever.append(event.name)
        elif isinstance(event, ev.ClipDropped):
            standing.pop(event.coup, None)
    try:
        found = {name: files.condition(*name) for name in ever}
    except OSError as error:
        raise CroupierError(f"{error.filename} could not be checked: {error.strerror}.") from None
    if altered := [name for name, condition in found.items() if condition == "altered"]:
        raise CroupierError(
            " ".join(
                f"The clip of coup {coup} has been altered: {files.path_of(coup, sha256)} does"
                f" not have the journal's SHA-256, {sha256}."
                for coup, sha256 in altered
            )
        )
    absent = sum(found[name] == "absent" for name in standing.values())
    return ClipCount(sum(condition == "intact" for condition in found.values()), absent)
