"""Bringing a spare's journal level with the stream. Nothing here writes to the stream."""

import sqlite3
from typing import Final

from croupier.folder import Folder
from croupier.journal.continuation import Continuation
from croupier.journal.migration import Progress
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import BrokenChainError
from croupier.journal.schema import JournalError
from croupier.replica.errors import ReplicaError
from croupier.replica.folder_file import Remembered
from croupier.replica.settings import replica_connection
from croupier.replica.stream import End, Stream
from croupier.settings import Settings

ENTRIES_A_TRANSACTION: Final = 20_000


def stream_of(spare: Remembered, settings: Settings, folder: Folder) -> Stream:
    """Settings that name no replica do not free a spare from the one that it came from."""
    if settings.table.id != spare.table:
        raise ReplicaError(
            f"{folder.path} is a spare for the table {spare.table}, but its table.id is "
            f"{settings.table.id}: put that back."
        )
    keys = settings.replica.options if settings.replica else spare.connection
    return Stream(replica_connection(keys, folder), folder.path, spare.table)


async def catch_up(stream: Stream, copy: Continuation, end: End, progress: Progress) -> None:
    """Append what the journal lacks up to `end`. If the stream fails, what was read is kept."""
    if end.record is None:
        return
    journal, last = copy.journal, end.record.position
    start = committed = journal.position
    try:
        try:
            async for rows in stream.read(start, end):
                copy.append(rows)
                if journal.position - committed >= ENTRIES_A_TRANSACTION:
                    copy.commit()
                    committed = journal.position
                    progress(committed - start, last - start)
        except ReplicaError:
            copy.commit()
            raise
        copy.commit()
    except BrokenChainError as error:
        raise _does_not_follow(stream, error) from None
    except sqlite3.Error as error:
        raise JournalError(f"The journal {journal.path} cannot be written: {error}.") from None
    if journal.hash_at(last) != end.record.hash:
        raise _does_not_follow(stream, f"they differ at entry {last}")


def has_all_that_was_shown(end: End, journal: JournalReader) -> bool:
    """Whether the stream surely has. One that is behind a copy of the journal has lost its end."""
    record = end.record
    return record is not None and record.waiting and journal.head().position <= record.position


def _does_not_follow(stream: Stream, fault: object) -> ReplicaError:
    return ReplicaError(
        f"The replica at {stream.where} does not go on from this journal ({fault}): "
        "start from a backup of the table that last wrote it, with that table's release."
    )
