"""Whether a spare could take over from the replica, and what it would lose. Nothing is written."""

import asyncio
from collections.abc import Iterator
from typing import Final, NamedTuple

from croupier.admin.doctor.context import Context, Finding, fail, ok, warn
from croupier.journal.reader import JournalReader
from croupier.replica.errors import MissingError, UnreachableError
from croupier.replica.folder_file import Remembered, recall
from croupier.replica.messages import Record
from croupier.replica.settings import replica_connection
from croupier.replica.stream import End, Info, Server, Stream

SYNCING_VERSION: Final = (2, 10)
_MAKE_A_SPARE: Final = "make this folder a spare with `croupier restore`"


class _Found(NamedTuple):
    server: Server
    info: Info | None = None
    end: End | None = None


def check(context: Context) -> Iterator[Finding]:
    replica, folder = context.settings.replica, context.folder
    remembered = recall(folder)
    if remembered and remembered.role == "replaced":
        yield fail(f"A spare has taken over, so this table will never deal: {_MAKE_A_SPARE}.")
        return
    if replica is None:
        if remembered:
            yield warn("[replica] has been removed: the next start must reach it, to say so there.")
        else:
            yield ok("There is none: losing this machine loses the play since its last backup.")
        return
    connection = replica_connection(replica.options, folder)
    stream = Stream(connection, folder.path, context.settings.table.id)
    try:
        found = asyncio.run(_look(stream))
    except UnreachableError as error:
        until_then = "the table does not deal" if replica.wait else "nothing is copied"
        yield fail(f"{error} Start it, or mend [replica]: until then, {until_then}.")
        return
    yield _standing(context, stream, remembered, found.end)
    if not replica.wait:
        yield warn("With wait = false, a spare can lack play that was shown: set it to true.")
    yield from _servers(found)


async def _look(stream: Stream) -> _Found:
    async with stream:
        server = await stream.server()
        try:
            return _Found(server, await stream.info(), await stream.end())
        except MissingError:
            return _Found(server)


def _standing(
    context: Context, stream: Stream, remembered: Remembered | None, end: End | None
) -> Finding:
    is_spare = remembered is not None and remembered.role == "spare"
    if remembered and (end.sequence if end else 0) < remembered.sequence:
        cure = (
            "ask at its table" if is_spare else "if no spare has taken over, use `refill-replica`"
        )
        return fail(f"The stream {stream.name} {'has lost its end' if end else 'is gone'}: {cure}.")
    if end is None:
        return ok(f"NATS at {stream.where} answers. The table will make the stream {stream.name}.")
    if end.record is None:
        return ok(f"NATS at {stream.where} has the stream {stream.name}, which is empty.")
    if not is_spare and (remembered is None or remembered.writer != end.record.writer):
        return fail(
            f"The stream {stream.name} is written by {end.record.writer!r}, not by this folder: "
            f"give this table an id of its own, or {_MAKE_A_SPARE}."
        )
    return _compared(context, stream, end.record, is_spare=is_spare)


def _compared(context: Context, stream: Stream, last: Record, *, is_spare: bool) -> Finding:
    """The journal is read after the stream, so a table that is dealing is never behind it."""
    with JournalReader.open(context.folder.journal) as journal:
        position, found = journal.head().position, journal.hash_at(last.position)
    if is_spare and found in (None, last.hash):
        return ok(f"This is a spare. It has {position} entries, of the replica's {last.position}.")
    if found != last.hash:
        return fail(
            f"The stream {stream.name} has an entry {last.position} that this journal has not: "
            "use `croupier restore` with the latest backup."
        )
    return ok(f"NATS at {stream.where} has {last.position} of the journal's {position} entries.")


def _servers(found: _Found) -> Iterator[Finding]:
    copies = found.info.config["num_replicas"] if found.info else None
    if not found.server.is_clustered:
        yield warn("The replica is on a lone server, without which there is none: use three.")
    elif copies is not None and copies < 3:
        yield warn("The stream cannot outlast the loss of a server: set replica.copies to 3.")
    for copy in found.info.cluster.replicas if found.info else ():
        if copy.offline:
            yield warn(f"The server {copy.name!r} has a copy, and is out of reach: start it.")
    if found.server.version < SYNCING_VERSION:
        yield warn(
            "This NATS acknowledges before it syncs, so a power cut at its servers can lose the "
            "stream's end: use 2.10 or later, with `sync_interval: always`."
        )
