"""A spare's takeover record, after which the stream takes nothing from the table that it replaces.

Invariants:
- It is written only by a spare whose journal the stream is known to go on from.
- It says `waiting` only if nothing can have been lost. So a spare that is killed just after it
  reads the same verdict there, and so does any other spare.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Final

from croupier.journal.continuation import Continuation
from croupier.journal.migration import Progress
from croupier.journal.reader import JournalReader
from croupier.journal.schema import GENESIS
from croupier.replica.catching_up import catch_up, has_all_that_was_shown
from croupier.replica.errors import MissingError, ReplicaError, UnreachableError
from croupier.replica.messages import Record
from croupier.replica.stream import End, MovedError, Stream

PATIENCE_S: Final = 15.0
"""Enough for a cluster to choose a leader, since the machine that was lost may have been it."""
RETRY_S: Final = 0.2


async def fence(
    stream: Stream, copy: Continuation, writer: str, progress: Progress, check: Callable[[], None]
) -> End:
    """Returns the takeover record, with the journal level with it. It is safe to repeat.

    `check` sees the journal level with the stream, and can raise before anything is written.
    """
    give_up_at = time.monotonic() + PATIENCE_S
    while True:
        reached = copy.journal.position
        try:
            await catch_up(stream, copy, await stream.end(), progress)
            check()
            end = await _append_takeover(stream, copy.journal, writer)
            await catch_up(stream, copy, end, progress)
        except (UnreachableError, MissingError):
            if copy.journal.position > reached:
                give_up_at = time.monotonic() + PATIENCE_S
            elif time.monotonic() > give_up_at:
                raise
            await asyncio.sleep(RETRY_S)
        else:
            return end


async def _append_takeover(stream: Stream, journal: JournalReader, writer: str) -> End:
    """It applies nothing between tries, or a table that is still dealing would always be ahead."""
    give_up_at, end = time.monotonic() + PATIENCE_S, await stream.end()
    while not (end.record and end.record.writer == writer):
        record = Record(
            kind="takeover",
            writer=writer,
            waiting=has_all_that_was_shown(end, journal),
            position=end.record.position if end.record else 0,
            hash=end.record.hash if end.record else GENESIS,
        )
        try:
            end = await stream.append_record(end, record)
        except MovedError as moved:
            end = moved.end
            if time.monotonic() > give_up_at:
                raise ReplicaError(
                    "The table is still writing to its replica, and always gets in first: "
                    "stop it, or cut it off."
                ) from None
    return end
