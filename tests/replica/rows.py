"""Chained rows, and appending and reading them."""

import asyncio
import contextlib

from croupier.journal.schema import GENESIS, Row, chain
from croupier.replica.errors import UnreachableError
from croupier.replica.messages import Record


def chained(bodies, after=None):
    position, last_hash = (after.position, after.hash) if after else (0, GENESIS)
    rows = []
    for body in bodies:
        position += 1
        columns = (position, 1000, "zoé", "kind", position % 2 or None, None, None, body)
        last_hash = chain(last_hash, *columns)
        rows.append(Row(*columns, last_hash))
    return rows


def takeover(end, writer="spare"):
    position, last_hash = (end.record.position, end.record.hash) if end.record else (0, GENESIS)
    return Record(kind="takeover", writer=writer, waiting=True, position=position, hash=last_hash)


async def append(stream, end, *bodies, writer="table"):
    rows = chained(bodies, end.record)
    previous = end.record.hash if end.record else GENESIS
    return await stream.append_entries(end, rows, previous=previous, writer=writer, waiting=True)


async def bodies(stream, position=0):
    return [[row.body for row in rows] async for rows in stream.read(position, await stream.end())]


async def persistently(attempt):
    async with asyncio.timeout(90):
        while True:
            with contextlib.suppress(UnreachableError):
                return await attempt()
            await asyncio.sleep(0.1)
