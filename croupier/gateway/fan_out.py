"""All that is written to a player's socket.

aiohttp does the handshake and the reading. Writing goes round it: a message is framed once, and
the same bytes go to every transport. Nothing here waits, so a slow client delays only itself.
"""

import asyncio
import struct
from collections.abc import Iterator, Mapping
from typing import Final

from msgspec import Raw, Struct

from croupier.gateway.bounds import Bounds
from croupier.wire.feed import CloseCode
from croupier.wire.link import encode

_TEXT, _CLOSE, _PING, _PONG = 0x81, 0x88, 0x89, 0x8A
_SHORT_HEADS: Final = [bytes((_TEXT, size)) for size in range(126)]
PING: Final = bytes((_PING, 0))


def frame(text: bytes | Raw) -> bytes:
    """One whole text frame, as RFC 6455 has a server send it."""
    size = len(text)
    if size < 126:
        return _SHORT_HEADS[size] + text
    if size < 1 << 16:
        return struct.pack("!BBH", _TEXT, 126, size) + text
    return struct.pack("!BBQ", _TEXT, 127, size) + text


def pong(payload: bytes) -> bytes:
    return bytes((_PONG, len(payload))) + payload


class Connection:
    """One client. `after` and `epoch` say what it holds while it waits for a `state`."""

    __slots__ = (
        "after",
        "bounds",
        "closed_with",
        "epoch",
        "heard_at",
        "is_open",
        "player",
        "transport",
        "waiter",
    )

    def __init__(self, transport: asyncio.Transport, bounds: Bounds, now: float) -> None:
        self.transport = transport
        self.bounds = bounds
        self.heard_at = now
        self.is_open = True
        self.closed_with: CloseCode | None = None
        self.player: str | None = None
        self.after: int | None = None
        self.epoch: int | None = None
        self.waiter: asyncio.Future[None] | None = None

    def greeted(self) -> None:
        """Its `hello` has been answered, so its next message may be read."""
        if self.waiter is not None and not self.waiter.done():
            self.waiter.set_result(None)
        self.waiter = None

    def send(self, message: Struct) -> None:
        self.write(frame(encode(message)))

    def write(self, frames: bytes) -> None:
        if self.is_open and not self.transport.is_closing():
            self.transport.write(frames)
            if self.transport.get_write_buffer_size() > self.bounds.unsent_bytes:
                self.close(CloseCode.TOO_SLOW)

    def close(self, code: CloseCode) -> None:
        """Say why, and give the client a moment to read it."""
        if self.is_open:
            self.is_open, self.closed_with = False, code
            payload = struct.pack("!H", code) + code.name.lower().encode()
            if not self.transport.is_closing():
                self.transport.write(bytes((_CLOSE, len(payload))) + payload)
            asyncio.get_running_loop().call_later(self.bounds.closing_s, self.hang_up)

    def hang_up(self) -> None:
        self.is_open = False
        if not self.transport.is_closing() or self.transport.get_write_buffer_size():
            self.transport.abort()


class Audience:
    """The connections that are up to date, and so get each public event as it comes."""

    def __init__(self) -> None:
        self._seats: dict[Connection, asyncio.Transport] = {}
        self._by_player: dict[str, tuple[Connection, ...]] = {}

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._seats))

    def add(self, connection: Connection) -> None:
        self._seats[connection] = connection.transport
        if (player := connection.player) is not None:
            self._by_player[player] = (*self.of(player), connection)

    def discard(self, connection: Connection) -> None:
        if self._seats.pop(connection, None) and (player := connection.player) is not None:
            if others := tuple(each for each in self.of(player) if each is not connection):
                self._by_player[player] = others
            else:
                del self._by_player[player]

    def of(self, player: str) -> tuple[Connection, ...]:
        return self._by_player.get(player, ())

    def deliver(self, public: bytes, private: Mapping[Connection, bytes]) -> None:
        """Give everyone the public frames and then their own, in one write each."""
        if not public:
            for connection, frames in private.items():
                connection.write(frames)
            return
        if private:
            for connection, transport in self._seats.items():
                if connection.is_open and not transport.is_closing():
                    transport.write(public + private.get(connection, b""))
            for connection in private.keys() - self._seats.keys():
                connection.write(private[connection])
        else:
            for connection, transport in self._seats.items():
                if connection.is_open and not transport.is_closing():
                    transport.write(public)
        self._close_the_slow()

    def _close_the_slow(self) -> None:
        # A pass of its own, so that the last client does not wait for it.
        for connection in self._seats:
            if connection.transport.get_write_buffer_size() > connection.bounds.unsent_bytes:
                connection.close(CloseCode.TOO_SLOW)
