"""One client's connection to the table, with a bound on what it may send and leave unread."""

import asyncio
import contextlib
import socket
from typing import Final, cast

import msgspec
import structlog

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.wire import link as wire
from croupier.wire.releases import FIRST_RELEASE, release_of

HELLO_TIMEOUT_S: Final = 10.0
BUSY: Final = Phrase("The table has too many requests waiting: try again.")

_log = structlog.get_logger()


def refusal_reply(request: int, refusal: RefusedError) -> wire.Reply:
    return wire.Reply(request, False, refusal.code, refusal.message, wording=refusal.wording)


class Peer(asyncio.Protocol):
    max_line = wire.MAX_STAFF_LINE
    max_unread = 16 * 1024 * 1024
    transport: asyncio.Transport

    def __init__(self) -> None:
        self.greeted = False
        self.is_lost = False
        self.is_first_release = False
        self._partial = bytearray()

    def greet(self, hello: wire.Hello) -> None:
        raise NotImplementedError

    def handle(self, message: wire.ToTable) -> None:
        raise NotImplementedError

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.address = str((transport.get_extra_info("peername") or [""])[0])
        # asyncio leaves Nagle's 40 ms wait on for sockets accepted from a ready-made listener.
        with contextlib.suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._hello_timer = asyncio.get_running_loop().call_later(HELLO_TIMEOUT_S, self.drop)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_lost = True
        self._hello_timer.cancel()

    def data_received(self, data: bytes) -> None:
        *lines, rest = data.split(b"\n")
        if lines:
            lines[0] = bytes(self._partial) + lines[0]
            self._partial.clear()
        self._partial += rest
        for line in lines:
            if self.transport.is_closing():
                return
            self._read(line)
        if len(self._partial) > (self.max_line if self.greeted else wire.MAX_STAFF_LINE):
            self.drop()

    def _read(self, line: bytes) -> None:
        try:
            message = wire.read_to_table(line) if len(line) <= self.max_line else None
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            message = None
        if message is None or isinstance(message, wire.Hello) == self.greeted:
            self.drop()
        elif isinstance(message, wire.Hello):
            self._hello_timer.cancel()
            self.greeted = True
            self.is_first_release = release_of(line, "hello") == FIRST_RELEASE
            self.greet(message)
        else:
            self.handle(message)

    def send(self, message: wire.Message) -> None:
        self.write(wire.line(message))

    def write(self, line: bytes) -> None:
        if self.transport.is_closing():
            return
        if self.transport.get_write_buffer_size() > self.max_unread:
            _log.warning("dropping a client that has stopped reading", kind=type(self).__name__)
            self.drop()
        else:
            self.transport.write(line)

    def refuse(self, request: int, code: str, message: str) -> None:
        self.send(wire.Reply(request, ok=False, code=code, message=message))

    def refuse_with(self, request: int, refusal: RefusedError) -> None:
        self.send(refusal_reply(request, refusal))

    def drop(self) -> None:
        self.transport.abort()
