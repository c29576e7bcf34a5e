"""The table's end of the gateways on other machines: a link to the table for each one's session.

The key to the table's service port never leaves this process. Who may be a gateway is for NATS to
decide, by who may publish on `croupier.<table>.link.up.*`.
"""

import asyncio
import contextlib
from collections import deque
from pathlib import Path
from typing import Final

import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsFault

from croupier.child import Briefing, run_child
from croupier.folder import Folder
from croupier.gateway.tunnel import (
    CHUNK_BYTES,
    END,
    MAX_UNSENT_BYTES,
    OPENING,
    WELCOME_S,
    Tunnel,
    subject,
)
from croupier.journal.high_water import read_mark
from croupier.link.nats import NatsError, NatsOptions, connect, describe, disconnect
from croupier.settings import Settings
from croupier.wire import link as wire
from croupier.wire.releases import FIRST_RELEASE, release_of
from drivers.backoff import Backoff

MAX_SESSIONS: Final = 128
MAX_UNANSWERED: Final = 1024

log = structlog.get_logger()


class Bridge:
    """Lasts as long as one connection to NATS."""

    def __init__(self, client: Client, table: str, briefing: Briefing) -> None:
        self._client = client
        self._table = table
        self._briefing = briefing
        self._tunnels: dict[str, Tunnel] = {}
        self._unanswered: deque[str] = deque(maxlen=MAX_UNANSWERED)
        """The last sessions that found the table hung."""
        self._tasks: set[asyncio.Task[None]] = set()

    async def serve(self, until: asyncio.Event) -> None:
        try:
            await self._client.subscribe(subject(self._table, "up", "*"), cb=self._on_chunk)
            await until.wait()
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _on_chunk(self, message: Msg) -> None:
        session, chunk = message.subject.rpartition(".")[2], message.data
        if tunnel := self._tunnels.get(session):
            tunnel.receive(chunk)
        elif session in self._unanswered or self._is_halted():
            return  # It may be a spare's session, which a second answer would end.
        elif chunk.startswith(OPENING) and len(self._tunnels) < MAX_SESSIONS:
            release = release_of(chunk.removeprefix(OPENING), "hello")
            await self._open(session, release or FIRST_RELEASE)
        elif chunk != END:
            await self._client.publish(subject(self._table, "down", session), END)

    def _is_halted(self) -> bool:
        mark = read_mark(Folder(Path(self._briefing.folder)))
        return mark is not None and mark.halted

    async def _open(self, session: str, release: str) -> None:
        down = subject(self._table, "down", session)
        try:
            reader, writer = await asyncio.open_connection(*self._briefing.table)
        except OSError:
            self._unanswered.append(session)
            return

        def to_table(data: bytes) -> None:
            if writer.is_closing() or writer.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                tunnel.close()
            else:
                writer.write(data)

        self._tunnels[session] = tunnel = Tunnel(self._client, down, to_table)
        # The first chunk is the gateway's own `Hello`, which has no key. Ours takes its place.
        tunnel.receive(OPENING)
        writer.write(wire.line(wire.Hello("gateway", self._briefing.key, release=release)))
        task = asyncio.create_task(self._carry(session, reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _carry(
        self, session: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        tunnel = self._tunnels[session]
        try:
            # Nothing is sent for a table that hangs, since a spare may be answering in its place.
            async with asyncio.timeout(WELCOME_S):
                if welcome := await reader.read(CHUNK_BYTES):
                    tunnel.write(welcome)
        except OSError:
            self._unanswered.append(session)
            log.warning("gateway_unanswered", session=session)
        else:
            reading = asyncio.create_task(_from_table(reader, tunnel))
            log.info("gateway_attached", session=session)
            try:
                await tunnel.run()
            finally:
                reading.cancel()
                log.info("gateway_left", session=session)
        finally:
            writer.transport.abort()
            del self._tunnels[session]


async def _from_table(reader: asyncio.StreamReader, tunnel: Tunnel) -> None:
    with contextlib.suppress(OSError):
        while data := await reader.read(CHUNK_BYTES):
            tunnel.write(data)
    tunnel.close()


async def _bridge_once(options: NatsOptions, table: str, briefing: Briefing) -> None:
    lost = asyncio.Event()

    async def on_closed() -> None:
        lost.set()

    async def on_error(error: Exception) -> None:
        log.warning("nats_fault", why=options.scrub(describe(error)))

    name = f"croupier bridge {table}"
    client = await connect(
        options, Path(briefing.folder), name=name, closed_cb=on_closed, error_cb=on_error
    )
    log.info("bridging", nats=options.where)
    try:
        with contextlib.suppress(NatsFault, OSError):
            await Bridge(client, table, briefing).serve(until=lost)
    finally:
        await disconnect(client)


async def _keep_bridging(options: NatsOptions, table: str, briefing: Briefing) -> None:
    backoff, last_fault = Backoff(first_s=0.25, longest_s=1), ""
    while True:
        try:
            await _bridge_once(options, table, briefing)
            backoff.reset()
            last_fault = ""
        except NatsError as error:
            if str(error) != last_fault:
                log.warning("nats_unreachable", why=str(error))
            last_fault = str(error)
        await backoff.wait()


async def serve(briefing: Briefing) -> None:
    settings = Settings.model_validate_json(briefing.settings)
    blocks = [
        NatsOptions.model_validate(block.options)
        for block in settings.publish
        if block.kind == "nats" and block.events == "public"
    ]
    # Two bridges on one server would both answer each session.
    servers = {options.where: options for options in blocks if options.gateways}
    async with asyncio.TaskGroup() as tasks:
        for options in servers.values():
            tasks.create_task(_keep_bridging(options, settings.table.id, briefing))
        await asyncio.Event().wait()


if __name__ == "__main__":
    run_child("bridge", serve)
