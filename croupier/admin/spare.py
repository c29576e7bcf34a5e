"""The part of a restore that goes on to the replica's end, and leaves the folder a spare."""

import asyncio
import contextlib
import tempfile
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from pydantic import ValidationError

from croupier.admin.backup_files import Files, settings_in, text_of_settings
from croupier.admin.new_table import write_private
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.continuation import Continuation
from croupier.journal.high_water import Mark
from croupier.journal.migration import Progress
from croupier.journal.writer import Journal
from croupier.replica.catching_up import catch_up, has_all_that_was_shown
from croupier.replica.errors import ReplicaError
from croupier.replica.folder_file import Remembered, new_writer, recall
from croupier.replica.settings import replica_connection
from croupier.replica.stream import End, Stream
from croupier.settings import Settings, explain


class FromReplica(NamedTuple):
    entries: int
    whole: bool
    """The replica has all that the table has shown."""
    spare: Remembered | None
    """None if this folder writes the replica, and may have got further than it has."""
    is_writer: bool
    """No other folder has dealt since this one did."""


class _Replica(NamedTuple):
    table: str
    connection: dict[str, Any]


def go_on_from_replica(
    folder: Folder, journal: Journal, files: Files, mark: Mark | None, progress: Progress
) -> FromReplica | None:
    """None if there is none. Appends to `journal`, and changes nothing else, here or there."""
    own = _recall_if_sound(folder)
    try:
        if (replica := _replica_of(folder, own, files)) is None:
            return None
        copy = Continuation(journal)
        start = journal.position
        end = asyncio.run(_read(folder, replica, files, copy, progress))
    except CroupierError as error:
        raise ReplicaError(
            f"The restore could not go on to the replica's end, and nothing was changed. {error} "
            "If the replica is gone for good, --without-replica gives up all that it holds, and "
            "does not stop the old table from dealing."
        ) from None
    entries, whole = journal.position - start, has_all_that_was_shown(end, journal)
    is_writer = bool(
        own and own.role == "table" and (not end.record or end.record.writer == own.writer)
    )
    if is_writer and (not whole or (mark and mark.position > journal.position)):
        return FromReplica(entries, False, None, is_writer)
    spare = Remembered(
        role="spare", writer=new_writer(), table=replica.table, connection=replica.connection
    )
    return FromReplica(entries, whole, spare, is_writer)


def role_of(folder: Folder) -> str | None:
    own = _recall_if_sound(folder)
    return own.role if own else None


def _recall_if_sound(folder: Folder) -> Remembered | None:
    with contextlib.suppress(ReplicaError):
        return recall(folder)
    return None


def _replica_of(folder: Folder, own: Remembered | None, files: Files) -> _Replica | None:
    """The folder's word comes first. A folder fresh from `init` has none."""
    here = {"table.toml": folder.settings.read_bytes()} if folder.settings.is_file() else {}
    if named := _named_in(here, str(folder.settings)):
        return named
    if own is not None:
        return _Replica(own.table, own.connection) if own.connection else None
    return _named_in(files, "the backup's table.toml")


def _named_in(files: Files, where: str) -> _Replica | None:
    """A mistake elsewhere in the settings must not stop a restore."""
    sections = settings_in(files)
    if "replica" not in sections:
        if not sections and "[replica]" in _without_comments(text_of_settings(files)):
            raise ReplicaError(f"{where} has a [replica], but is not valid TOML.")
        return None
    table = sections.get("table")
    wanted = {"id": table["id"]} if isinstance(table, dict) and "id" in table else {}
    try:
        settings = Settings.model_validate({"table": wanted, "replica": sections["replica"]})
    except ValidationError as error:
        raise ReplicaError(f"In {where}, {explain(error)}.") from None
    assert settings.replica is not None
    return _Replica(settings.table.id, settings.replica.options)


def _without_comments(text: str) -> str:
    return "\n".join(line.partition("#")[0] for line in text.splitlines())


async def _read(
    folder: Folder, replica: _Replica, files: Files, copy: Continuation, progress: Progress
) -> End:
    keys = dict(replica.connection)
    with tempfile.TemporaryDirectory() as scratch:
        # The credentials may be in the backup, and are not yet to be put in the folder.
        for key in keys.keys() & {"credentials", "tls_ca", "tls_cert", "tls_key"}:
            name = PurePath(str(keys[key])).as_posix()
            if name in files and not folder.file(name).exists():
                write_private(Path(scratch, key), files[name])
                keys[key] = str(Path(scratch, key))
        async with Stream(replica_connection(keys, folder), folder.path, replica.table) as stream:
            end = await stream.end()
            await catch_up(stream, copy, end, progress)
    return end
