"""Whoever uses NATS reconnects on being told of its loss, so they must always be told."""

import asyncio
import signal

import pytest
from nats.aio.client import DEFAULT_PENDING_SIZE
from nats.errors import ConnectionClosedError

from croupier.link.nats import NatsOptions, connect, disconnect
from tests.gateway.support import PATIENCE_S, Nats


@pytest.mark.parametrize("outage", ["killed", "frozen"])
async def test_a_loss_is_told_and_frees_a_sender_with_messages_unsent(tmp_path, stack, outage):
    server = stack.enter_context(Nats(tmp_path))
    chunk, full, lost = bytes(500_000), asyncio.Event(), asyncio.Event()

    async def on_closed():
        lost.set()

    async def keep_sending():
        while True:
            if client.pending_data_size + len(chunk) > DEFAULT_PENDING_SIZE:
                full.set()
            await client.publish("somewhere", chunk)
            await asyncio.sleep(0)  # For the client to hand it to the socket, if that has room.

    client = await connect(
        NatsOptions(url=server.url), tmp_path, name="test", closed_cb=on_closed, ping_interval=0.5
    )
    server.process.send_signal(signal.SIGSTOP)
    sender = asyncio.create_task(keep_sending())
    async with asyncio.timeout(PATIENCE_S):
        await full.wait()
        if outage == "killed":
            server.kill()
        await lost.wait()
    # Not a timeout, since nats-py swallows the cancelling.
    assert (await asyncio.wait([sender], timeout=PATIENCE_S))[0] == {sender}
    assert isinstance(sender.exception(), ConnectionClosedError)
    await disconnect(client)
