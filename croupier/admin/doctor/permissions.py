"""Who can read a table's secrets, and whether the table can."""

import shlex
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from croupier.admin.doctor.context import Context, Finding, fail, ok, warn
from croupier.errors import CroupierError


def check(context: Context) -> Iterator[Finding]:
    if sys.platform == "win32":
        yield warn(f"Not checked on Windows: let only the table's user open {context.folder.path}.")
        return
    faults = [*_exposed(context), *_strangers(context)]
    yield from faults or [ok("Only their owner can read the secrets and the journal.")]


def _exposed(context: Context) -> Iterator[Finding]:
    for path in dict.fromkeys(_private(context)):
        if path.exists() and (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            # SQLite's side files take their mode from the database.
            kin = "*" if path.suffix == ".db" else ""
            cure = f"chmod {700 if path.is_dir() else 600} {shlex.quote(str(path))}{kin}"
            yield fail(f"{path} is open to other users (mode {mode:03o}): run `{cure}`.")
    for path in (context.folder.path, context.folder.settings):
        if path.stat().st_mode & stat.S_IWOTH:
            yield fail(f"Any user can change {path}: run `chmod o-w {shlex.quote(str(path))}`.")


def _private(context: Context) -> Iterator[Path]:
    folder = context.folder
    yield folder.secrets
    public = (".crt", ".pub")
    yield from sorted(path for path in folder.secrets.iterdir() if path.suffix not in public)
    # It holds every balance, and the order of a virtual shoe.
    yield from (folder.journal, Path(f"{folder.journal}-wal"), folder.replica)
    try:
        settings = context.settings
    except CroupierError:
        return
    names = [settings.staff.tls_key, settings.video.password_file if settings.video else None]
    for block in filter(None, (*settings.publish, settings.studio, settings.replica)):
        options = block.options
        names += [options.get("credentials"), options.get("tls_key")]
        if options.keys() & {"secret", "password", "token"} or "@" in str(options.get("url")):
            yield folder.settings
    for casino in settings.casino:
        names.append(casino.secret_file)
        if casino.secret or "@" in str(casino.options.get("url")):
            yield folder.settings
    yield from (folder.file(name) for name in names if isinstance(name, str))


def _strangers(context: Context) -> Iterator[Finding]:
    """A command run with sudo leaves files that the table's own user cannot open."""
    folder = context.folder
    owner = folder.secrets.stat().st_uid
    own = (folder.journal, folder.archive, folder.cursors, folder.lock, folder.settings)
    for path in (*own, *sorted(folder.secrets.iterdir())):
        if not path.exists() or owner == 0 or (status := path.stat()).st_uid == owner:
            continue
        if path != folder.settings or not status.st_mode & 0o044:
            cure = f"sudo chown {owner} {shlex.quote(str(path))}"
            yield fail(f"{path} does not belong to the table's user: run `{cure}`.")
