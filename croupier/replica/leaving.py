"""Telling a stream that its table no longer waits for it, before the table deals without it."""

import asyncio
from typing import Any, Final

import structlog
from msgspec.structs import replace

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.history import History
from croupier.replica.errors import MissingError, ReplicaError
from croupier.replica.folder_file import Remembered
from croupier.replica.messages import Record
from croupier.replica.ownership import LostError, ReplacedError, check_own
from croupier.replica.settings import replica_connection
from croupier.replica.stream import Stream
from croupier.settings.sections import ReplicaSettings

FORFEIT: Final = (
    "A spare that is restored from that replica would believe that it had lost nothing, and could "
    "pay twice, and nothing stops this table if one has taken over already."
)
TIMEOUT_S: Final = 3.0

_log = structlog.get_logger()


def leave_if_changed(
    folder: Folder,
    journal: History,
    was: Remembered,
    wanted: ReplicaSettings | None,
    *,
    abandon: bool,
) -> tuple[Remembered, bool]:
    """What the folder should now remember, and whether its stream had to be abandoned."""
    keys = wanted.options if wanted else {}
    if not was.connection or not (was.sequence or was.waiting):
        return replace(was, connection=keys), False
    stays = wanted is not None and (
        keys["url"] == was.connection["url"] or asyncio.run(_is_written_at(keys, folder, was))
    )
    if stays and wanted and (wanted.wait or not was.waiting):
        return replace(was, connection=keys), False
    afresh = replace(was, connection=keys, waiting=False, sequence=0)
    try:
        sequence = asyncio.run(_tell(keys if stays else was.connection, folder, journal, was))
    except ReplacedError:
        raise
    except CroupierError as error:
        if abandon:
            _log.warning("the replica is abandoned", cause=str(error), forfeit=FORFEIT)
            return afresh, True
        change = "turn `wait` off" if stays else "name another" if wanted else "drop `[replica]`"
        raise ReplicaError(
            f"The settings {change}, and the replica must be told first. {error} Mend that, or put "
            f"the settings back. If it is gone for good, use `serve --abandon-replica`. {FORFEIT}"
        ) from None
    _log.info("the replica has been told that the table does not wait for it")
    return replace(afresh, sequence=sequence if stays else 0), False


def _stream(keys: dict[str, Any], folder: Folder, table: str) -> Stream:
    return Stream(replica_connection(keys, folder), folder.path, table, timeout_s=TIMEOUT_S)


async def _is_written_at(keys: dict[str, Any], folder: Folder, was: Remembered) -> bool:
    """Another address may well be of the same servers."""
    async with _stream(keys, folder, was.table) as stream:
        try:
            end = await stream.end()
        except ReplicaError:
            return False
    return bool(end.record and end.record.writer == was.writer and end.sequence >= was.sequence)


async def _tell(keys: dict[str, Any], folder: Folder, journal: History, was: Remembered) -> int:
    async with _stream(keys, folder, was.table) as stream:
        try:
            end = await stream.end()
        except MissingError:
            raise LostError(stream.where, None) from None
        check_own(end, stream.where, journal, writer=was.writer, sequence=was.sequence, position=0)
        if (last := end.record) is None:
            raise LostError(stream.where, end)
        mode = Record(
            kind="mode", writer=was.writer, waiting=False, position=last.position, hash=last.hash
        )
        return (await stream.append_record(end, mode)).sequence
