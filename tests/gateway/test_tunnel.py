"""A link through a real NATS server, which may lose a message but never reorders two."""

import asyncio

import nats as nats_py
import pytest

from croupier.gateway.tunnel import CHUNK_BYTES, Tunnel, subject
from tests.gateway.support import unique


@pytest.fixture
async def ends(nats):
    """The sending end, both ends at work, what the far one delivers, and the chunks to lose."""
    session, delivered, lost = unique("session"), asyncio.StreamReader(), set()
    up, down = subject("nowhere", "up", session), subject("nowhere", "down", session)
    async with await nats_py.connect(nats.url) as client:
        near, far = Tunnel(client, up, print), Tunnel(client, down, delivered.feed_data)

        async def to_far(message):
            if int.from_bytes(message.data[:8]) not in lost:
                far.receive(message.data)

        async def to_near(message):
            near.receive(message.data)

        await client.subscribe(up, cb=to_far)
        await client.subscribe(down, cb=to_near)
        running = asyncio.gather(near.run(), far.run())
        yield near, running, delivered, lost
        near.close()
        far.close()
        await running


async def test_more_than_nats_takes_in_one_message_arrives_whole(ends):
    near, _, delivered, _ = ends
    near.write(data := bytes(range(251)) * 12_000)
    assert await delivered.readexactly(len(data)) == data


async def test_a_lost_chunk_ends_both_ends_and_nothing_after_it_is_delivered(ends):
    near, running, delivered, lost = ends
    lost.add(1)
    near.write(b"a" * CHUNK_BYTES + b"b" * CHUNK_BYTES + b"c")
    await running
    delivered.feed_eof()
    assert await delivered.read() == b"a" * CHUNK_BYTES
