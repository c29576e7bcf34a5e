"""A session with a table, over asyncio streams."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Final, Protocol, Self, TypeAlias

from croupier.errors import CroupierError
from croupier.link.session import ProtocolError, ReleaseError, Replied, Session
from croupier.table.commands import Command
from croupier.wire import link as wire
from croupier.wire.address import Address

SILENCE_S: Final = 5 * wire.HEARTBEAT_S
REPLY_TIMEOUT_S: Final = 30.0
_READ_BYTES: Final = 256 * 1024

_Waiter: TypeAlias = asyncio.Future[wire.Reply | None]


class CutOffError(CroupierError):
    """The table cannot be reached. A request that was under way may or may not have been done."""


class OtherReleaseError(CutOffError):
    """The table answers, but this release cannot read it."""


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
        self._session = Session[_Waiter]()
        self._listening: asyncio.Task[None] | None = None
        self.other_release: OtherReleaseError | None = None
        """Set if that is why the link ended."""

    @classmethod
    async def to_service_port(
        cls,
        address: Address,
        service: wire.Service,
        key: str,
        on_push: Callable[[wire.FromTable], None],
    ) -> Self:
        try:
            reader, writer = await asyncio.open_connection(*address)
        except OSError as error:
            raise CutOffError(f"No table answers at {address}.") from error
        link = cls(reader, writer, on_push)
        await link.start(wire.Hello(service, key))
        return link

    async def start(self, hello: wire.Hello) -> None:
        """Greet the table. `welcome` is set, and this has returned, before the first push."""
        self._writer.write(self._session.hello(hello))
        try:
            welcome = await self._next()
        except asyncio.CancelledError:
            self._hang_up()
            raise
        if not isinstance(welcome, wire.Welcome):
            self._hang_up()
            raise self.other_release or CutOffError(
                "What answers at that address is not a table's link."
            )
        self.welcome = welcome
        self._listening = asyncio.create_task(self._listen())

    @property
    def is_open(self) -> bool:
        return self._session.state == "open"

    def send(self, message: wire.ToTable) -> None:
        if self.is_open:
            self._writer.write(self._session.send(message))

    async def request(self, build: Callable[[int], wire.ToTable]) -> wire.Reply:
        """Send the message that `build` makes for a fresh id, and wait for its reply."""
        return await self._reply_to(lambda waiter: self._session.request(waiter, build))

    async def sign_in(self, name: str, pin: str) -> wire.Reply:
        return await self._reply_to(lambda waiter: self._session.sign_in(waiter, name, pin))

    async def command(
        self, command: Command, *, step: int | None = None, player: str | None = None
    ) -> wire.Reply:
        return await self._reply_to(lambda w: self._session.command(w, command, step, player))

    async def query(self, query: object, *, player: str | None = None) -> wire.Reply:
        return await self._reply_to(lambda waiter: self._session.query(waiter, query, player))

    async def closed(self) -> None:
        """Wait until the link ends, from either side."""
        if self._listening is not None:
            await asyncio.wait([self._listening])
            if not self._listening.cancelled():
                self._listening.result()

    async def close(self) -> None:
        if self._listening is not None:
            self._listening.cancel()
        self._hang_up()
        await self.closed()
        if isinstance(self._writer, asyncio.StreamWriter):
            self._writer.transport.abort()
            with contextlib.suppress(OSError):
                await self._writer.wait_closed()

    async def _reply_to(self, request: Callable[[_Waiter], bytes]) -> wire.Reply:
        if not self.is_open:
            raise self.other_release or CutOffError("The link to the table is closed.")
        waiter: _Waiter = asyncio.get_running_loop().create_future()
        self._writer.write(request(waiter))
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_S):
                reply = await waiter
        except TimeoutError:
            raise CutOffError("The table did not answer in time.") from None
        finally:
            if waiter.cancelled():
                self._session.give_up(waiter)
        if reply is None:
            raise self.other_release or CutOffError(
                "The link to the table was lost before it answered."
            )
        return reply

    async def _next(self) -> wire.FromTable | Replied[_Waiter] | None:
        """None once the link is lost."""
        try:
            while (event := self._session.next_event()) is None:
                async with asyncio.timeout(SILENCE_S):
                    if not (data := await self._reader.read(_READ_BYTES)):
                        break
                self._session.receive_data(data)
        except ReleaseError as error:
            self.other_release = OtherReleaseError(str(error))
            return None
        except (OSError, ProtocolError):
            return None
        return event

    async def _listen(self) -> None:
        try:
            while (event := await self._next()) is not None:
                if not isinstance(event, Replied):
                    self._on_push(event)
                elif not event.waiter.done():
                    event.waiter.set_result(event.reply)
        finally:
            self._hang_up()

    def _hang_up(self) -> None:
        self._writer.close()
        for waiter in self._session.close():
            if not waiter.done():
                waiter.set_result(None)
