"""Who can read a table's secrets, and whether the table can."""

import shlex
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from croupier.errors import CroupierError
from croupier.server.doctor.patient import Finding, Patient, fail, ok, warn


def check(patient: Patient) -> Iterator[Finding]:
    if sys.platform == "win32":
        yield warn(f"Not checked on Windows: let only the table's user open {patient.folder.path}.")
        return
    faults = [*_exposed(patient), *_strangers(patient)]
    yield from faults or [ok("Only their owner can read the secrets and the journal.")]


def _exposed(patient: Patient) -> Iterator[Finding]:
    for path in dict.fromkeys(_private(patient)):
        if path.exists() and (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            # SQLite's side files take their mode from the database.
            kin = "*" if path.suffix == ".db" else ""
            cure = f"chmod {700 if path.is_dir() else 600} {shlex.quote(str(path))}{kin}"
            yield fail(f"{path} is open to other users (mode {mode:03o}): run `{cure}`.")
    for path in (patient.folder.path, patient.folder.settings):
        if path.stat().st_mode & stat.S_IWOTH:
            yield fail(f"Any user can change {path}: run `chmod o-w {shlex.quote(str(path))}`.")


def _private(patient: Patient) -> Iterator[Path]:
    folder = patient.folder
    yield folder.secrets
    public = (".crt", ".pub")
    yield from sorted(path for path in folder.secrets.iterdir() if path.suffix not in public)
    # It holds every balance, and the order of a virtual shoe.
    yield from (folder.journal, Path(f"{folder.journal}-wal"))
    try:
        settings = patient.settings
    except CroupierError:
        return
    names = [settings.staff.tls_key]
    for block in settings.publish:
        options = block.options
        names += [options.get("credentials"), options.get("tls_key")]
        if options.keys() & {"secret", "password", "token"} or "@" in str(options.get("url")):
            yield folder.settings
    yield from (folder.file(name) for name in names if isinstance(name, str))


def _strangers(patient: Patient) -> Iterator[Finding]:
    """A command run with sudo leaves files that the table's own user cannot open."""
    folder = patient.folder
    owner = folder.secrets.stat().st_uid
    own = (folder.journal, folder.archive, folder.cursors, folder.lock, folder.settings)
    for path in (*own, *sorted(folder.secrets.iterdir())):
        if not path.exists() or owner == 0 or (status := path.stat()).st_uid == owner:
            continue
        if path != folder.settings or not status.st_mode & 0o044:
            cure = f"sudo chown {owner} {shlex.quote(str(path))}"
            yield fail(f"{path} does not belong to the table's user: run `{cure}`.")
