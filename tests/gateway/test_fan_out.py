import asyncio
import gc
import socket
import weakref

from croupier.gateway.bounds import Bounds
from croupier.gateway.fan_out import Connection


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
