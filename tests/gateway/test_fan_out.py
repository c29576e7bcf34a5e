import asyncio
import gc
import socket
import weakref

import pytest

from croupier.gateway import fan_out
from croupier.gateway.bounds import Bounds
from croupier.gateway.fan_out import Audience, Connection


@pytest.mark.parametrize("checked", [True, False], ids=["checked Python", "newer Python"])
async def test_frames_arrive_whole_and_in_order_though_the_socket_fills(monkeypatch, checked):
    monkeypatch.setattr(fan_out, "_IS_CHECKED", checked and fan_out._IS_CHECKED)
    (_, ours), (reader, theirs) = [
        await asyncio.open_connection(sock=end) for end in socket.socketpair()
    ]
    audience = Audience()
    audience.add(Connection(ours.transport, Bounds(), 0))
    frames = [bytes([n]) * 10_000 for n in range(80)]
    for frame in frames:
        audience.deliver(frame, {})
    assert ours.transport.get_write_buffer_size()
    assert await reader.readexactly(800_000) == b"".join(frames)
    for writer in (ours, theirs):
        writer.close()
        await writer.wait_closed()


@pytest.mark.skipif(not fan_out._IS_CHECKED, reason="The collector frees it on a newer Python.")
async def test_a_connection_that_hung_up_is_freed_without_the_collector():
    ours, theirs = socket.socketpair()
    with theirs:
        reader, writer = await asyncio.open_connection(sock=ours)
        transport = weakref.ref(writer.transport)
        gc.disable()
        try:
            Connection(writer.transport, Bounds(), 0).hang_up()
            await writer.wait_closed()
            del reader, writer
            assert transport() is None
        finally:
            gc.enable()
