"""A gateway's end of NATS: one connection, and through it a session with each table."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from pathlib import Path

import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error as NatsFault

from croupier.gateway.tunnel import WELCOME_S, Tunnel, subject
from croupier.link.client import CutOffError, Link, OtherReleaseError
from croupier.link.nats import NatsOptions, client_arguments, connect, describe, disconnect
from croupier.link.nats_client import ClosingClient
from croupier.wire import link as wire

log = structlog.get_logger()


class Uplink:
    def __init__(self, options: NatsOptions, base: Path) -> None:
        client_arguments(options, base)  # A bad file is a fault to report now, not to retry.
        self._options = options
        self._base = base
        self._client: ClosingClient | None = None
        self._connecting = asyncio.Lock()
        self._sessions: dict[asyncio.Task[None], Tunnel] = {}

    async def dial(self, table: str, on_push: Callable[[wire.FromTable], None]) -> Link:
        try:
            link = await self._open(await self._connected(), table, on_push)
            async with asyncio.timeout(WELCOME_S):
                await link.start(wire.Hello("gateway"))
        except OtherReleaseError:
            raise
        except (CutOffError, NatsFault, OSError):
            where = self._options.where
            raise CutOffError(f"No table {table} answers through NATS at {where}.") from None
        return link

    async def close(self) -> None:
        await self._on_closed()
        if self._sessions:
            await asyncio.wait(self._sessions, timeout=1)
        if self._client is not None:
            await disconnect(self._client)

    async def _connected(self) -> Client:
        async with self._connecting:
            if self._client is not None and not self._client.is_connected:
                lost, self._client = self._client, None
                await disconnect(lost)
            if self._client is None:
                self._client = await connect(
                    self._options,
                    self._base,
                    name="croupier gateway",
                    closed_cb=self._on_closed,
                    error_cb=self._on_error,
                )
            return self._client

    async def _open(
        self, client: Client, table: str, on_push: Callable[[wire.FromTable], None]
    ) -> Link:
        session = secrets.token_hex(12)
        down = subject(table, "down", session)
        reader = asyncio.StreamReader()
        tunnel = Tunnel(client, subject(table, "up", session), reader.feed_data, reply=down)

        async def on_chunk(message: Msg) -> None:
            tunnel.receive(message.data)

        subscription = await client.subscribe(down, cb=on_chunk)
        task = asyncio.create_task(_carry(tunnel, reader, subscription))
        self._sessions[task] = tunnel
        task.add_done_callback(self._sessions.pop)
        return Link(reader, tunnel, on_push)

    async def _on_closed(self) -> None:
        for tunnel in self._sessions.values():
            tunnel.close()

    async def _on_error(self, error: Exception) -> None:
        log.warning("nats_fault", why=self._options.scrub(describe(error)))


async def _carry(tunnel: Tunnel, reader: asyncio.StreamReader, subscription: Subscription) -> None:
    try:
        await tunnel.run()
    finally:
        reader.feed_eof()
        with contextlib.suppress(NatsFault, OSError):
            await subscription.unsubscribe()
