"""A link to a table, over asyncio streams: subscribe, command and query."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from typing import Final, Protocol, Self

import msgspec

from croupier.errors import CroupierError
from croupier.table.commands import Command
from croupier.wire import link as wire
from croupier.wire.address import Address

SILENCE_S: Final = 5 * wire.HEARTBEAT_S
REPLY_TIMEOUT_S: Final = 30.0


class CutOffError(CroupierError):
    """The table cannot be reached. A request that was under way may or may not have been done."""


class Writer(Protocol):
    def write(self, data: bytes, /) -> None: ...

    def close(self) -> None: ...


class Link:
    """`on_push` gets each pushed message in order, and must not raise or block."""

    welcome: wire.Welcome

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: Writer,
        on_push: Callable[[wire.FromTable], None],
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._on_push = on_push
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[wire.Reply | None]] = {}
        self._listening: asyncio.Task[None] | None = None

    @classmethod
    async def to_service_port(
        cls,
        address: Address,
        service: wire.Service,
        key: str,
        on_push: Callable[[wire.FromTable], None],
    ) -> Self:
        try:
            reader, writer = await asyncio.open_connection(*address, limit=wire.MAX_LINE)
        except OSError as error:
            raise CutOffError(f"No table answers at {address}.") from error
        link = cls(reader, writer, on_push)
        await link.start(wire.Hello(service, key))
        return link

    async def start(self, hello: wire.Hello) -> None:
        """Greet the table. `welcome` is set, and this has returned, before the first push."""
        self._writer.write(wire.line(hello))
        try:
            welcome = await self._next()
        except asyncio.CancelledError:
            self._writer.close()
            raise
        if not isinstance(welcome, wire.Welcome):
            self._writer.close()
            raise CutOffError("What answers at that address is not a table's link.")
        self.welcome = welcome
        self._listening = asyncio.create_task(self._listen())

    @property
    def is_open(self) -> bool:
        return self._listening is not None and not self._listening.done()

    def send(self, message: wire.ToTable) -> None:
        if self.is_open:
            self._writer.write(wire.line(message))

    async def request(self, build: Callable[[int], wire.ToTable]) -> wire.Reply:
        """Send the message that `build` makes for a fresh id, and wait for its reply."""
        if not self.is_open:
            raise CutOffError("The link to the table is closed.")
        number = next(self._ids)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            self.send(build(number))
            async with asyncio.timeout(REPLY_TIMEOUT_S):
                reply = await self._waiting[number]
        except TimeoutError:
            raise CutOffError("The table did not answer in time.") from None
        finally:
            del self._waiting[number]
        if reply is None:
            raise CutOffError("The link to the table was lost before it answered.")
        return reply

    async def command(
        self, command: Command, *, step: int | None = None, player: str | None = None
    ) -> wire.Reply:
        return await self.request(lambda n: wire.Command(n, wire.raw(command), step, player))

    async def query(self, query: object, *, player: str | None = None) -> wire.Reply:
        return await self.request(lambda n: wire.Query(n, wire.raw(query), player))

    async def closed(self) -> None:
        """Wait until the link ends, from either side."""
        if self._listening is not None:
            await asyncio.wait([self._listening])
            if not self._listening.cancelled():
                self._listening.result()

    async def close(self) -> None:
        if self._listening is not None:
            self._listening.cancel()
        self._writer.close()
        await self.closed()
        if isinstance(self._writer, asyncio.StreamWriter):
            self._writer.transport.abort()
            with contextlib.suppress(OSError):
                await self._writer.wait_closed()

    async def _next(self) -> wire.FromTable | None:
        try:
            async with asyncio.timeout(SILENCE_S):
                return wire.read_from_table(await self._reader.readline())
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    async def _listen(self) -> None:
        try:
            while (message := await self._next()) is not None:
                if not isinstance(message, wire.Reply):
                    self._on_push(message)
                elif (waiter := self._waiting.get(message.id)) and not waiter.done():
                    waiter.set_result(message)
        finally:
            self._writer.close()
            for waiter in self._waiting.values():
                if not waiter.done():
                    waiter.set_result(None)
