"""`croupier doctor`. No check writes to the journal, sends an event or disturbs a running table."""

from collections.abc import Callable, Iterator
from typing import Final

from croupier.admin.doctor import (
    casinos,
    links,
    machine,
    permissions,
    publishers,
    replica,
    set_up,
    studio,
    video,
)
from croupier.admin.doctor.context import Context, Finding, fail, warn
from croupier.errors import CroupierError
from croupier.folder import Folder

_CHECKS: Final[dict[str, Callable[[Context], Iterator[Finding]]]] = {
    "settings": set_up.settings,
    "staff": set_up.staff,
    "keys": set_up.keys,
    "permissions": permissions.check,
    "journal": set_up.journal,
    "reader": links.reader,
    "ports": links.ports,
    "disk": machine.disk,
    "clock": machine.clock,
    "publishers": publishers.check,
    "studio": studio.check,
    "replica": replica.check,
    "casinos": casinos.check,
    "video": video.check,
}


def examine(folder: Folder) -> Iterator[tuple[str, Finding]]:
    """Each check's name and what it found. One fault never hides the next."""
    context, told = Context(folder), dict[str, str]()
    for name, check in _CHECKS.items():
        try:
            for finding in check(context):
                yield name, finding
        except (CroupierError, OSError) as error:
            fault = _sentence(error)
            if fault in told:
                yield name, warn(f"Not checked: mend the fault under '{told[fault]}' first.")
            else:
                told[fault] = name
                yield name, fail(fault)


def _sentence(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    cure = "run this as the table's user" if isinstance(error, PermissionError) else "put it back"
    return f"{error.filename or 'A file'} cannot be read ({error.strerror or error}): {cure}."
