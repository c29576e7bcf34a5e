"""All that is written to a player's socket.

aiohttp does the handshake and the reading. Writing goes round it: a message is framed once, and
the same bytes go straight to every socket. Only what a socket will not take goes to its transport,
and then so does all that follows, until the transport is empty again. Nothing here waits, so a slow
client delays only itself.

Only this module touches asyncio's private attributes, and only up to `NEWEST_PYTHON_CHECKED`. A
newer Python is served by `transport.write` alone, which is about a tenth slower.
"""

import asyncio
import struct
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final

from msgspec import Raw, Struct

from croupier.auth.sessions import SignedIn
from croupier.gateway.bounds import Bounds
from croupier.wire.feed import CloseCode
from croupier.wire.link import encode

_TEXT, _CLOSE, _PING, _PONG = 0x81, 0x88, 0x89, 0x8A
_SHORT_HEADS: Final = [bytes((_TEXT, size)) for size in range(126)]
PING: Final = bytes((_PING, 0))
NEWEST_PYTHON_CHECKED: Final = (3, 15)
_IS_CHECKED = sys.version_info[:2] <= NEWEST_PYTHON_CHECKED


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
        "_send",
        "_transport",
        "_waiting_since",
        "after",
        "bounds",
        "closed_with",
        "epoch",
        "heard_at",
        "is_open",
        "offer",
        "player",
        "signed_in",
        "waiter",
    )

    def __init__(self, transport: asyncio.Transport, bounds: Bounds, now: float) -> None:
        self._transport = transport
        # Not by its number, which once closed may be given to another player's connection.
        self._send: Callable[[bytes], int] = (
            transport._sock.send if _IS_CHECKED else _take_none  # type: ignore[attr-defined]
        )
        self._waiting_since = now
        self.offer: Callable[[bytes], int] = _take_none
        """Says how many bytes it took, or raises OSError. The rest must go to `hold`."""
        self.bounds = bounds
        self.heard_at = now
        self.is_open = True
        self.closed_with: CloseCode | None = None
        self.player: str | None = None
        """Their account's key, which no client may be shown."""
        self.signed_in: SignedIn | None = None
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
        try:
            taken = self.offer(frames)
        except OSError:
            taken = 0
        if taken < len(frames):
            self.hold(frames[taken:])

    def hold(self, rest: bytes) -> None:
        """Leave bytes with the transport, which also knows what to do about a broken socket."""
        transport = self._transport
        if not self.is_open or transport.is_closing():
            return
        if not transport.get_write_buffer_size():
            self._waiting_since = asyncio.get_running_loop().time()
        transport.write(rest)
        unsent = transport.get_write_buffer_size()
        self.offer = _take_none if unsent else self._send
        if unsent > self.bounds.unsent_bytes:
            self.close(CloseCode.TOO_SLOW)

    def is_stalled(self, now: float) -> bool:
        overdue = now - self._waiting_since > self.bounds.silence_s
        return overdue and self._transport.get_write_buffer_size() > 0

    def fall_silent(self) -> None:
        self.is_open, self.offer = False, _take_none

    def close(self, code: CloseCode) -> None:
        """Say why, and give the client a moment to read it."""
        if self.is_open:
            self.fall_silent()
            self.closed_with = code
            payload = struct.pack("!H", code) + code.name.lower().encode()
            if not self._transport.is_closing():
                self._transport.write(bytes((_CLOSE, len(payload))) + payload)
            asyncio.get_running_loop().call_later(self.bounds.closing_s, self.hang_up)

    def hang_up(self) -> None:
        self.fall_silent()
        if not self._transport.is_closing() or self._transport.get_write_buffer_size():
            self._transport.abort()
        if _IS_CHECKED:
            # An aborted transport refers to itself, and so would stay until a full collection.
            vars(self._transport).update(_read_ready_cb=None, _write_ready=None)


def _take_none(frames: bytes) -> int:
    return 0


class Audience:
    """The connections that are up to date, and so get each public event as it comes."""

    def __init__(self) -> None:
        self._connections: dict[Connection, None] = {}
        self._by_player: dict[str, list[Connection]] = {}

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._connections))

    def add(self, connection: Connection) -> None:
        self._connections[connection] = None
        if connection.player is not None:
            self._by_player.setdefault(connection.player, []).append(connection)

    def discard(self, connection: Connection) -> None:
        if connection in self._connections:
            del self._connections[connection]
            if (player := connection.player) is not None:
                self._by_player[player].remove(connection)
                if not self._by_player[player]:
                    del self._by_player[player]

    def of(self, player: str) -> Sequence[Connection]:
        return self._by_player.get(player, ())

    def deliver(self, public: bytes, private: Mapping[Connection, bytes]) -> None:
        """Give everyone the public frames and then their own, in one write each."""
        if not public:
            for connection, frames in private.items():
                connection.write(frames)
        elif not private:
            self._broadcast(public)
        else:
            for connection in self._connections:
                connection.write(public + private.get(connection, b""))
            for connection in private.keys() - self._connections.keys():
                connection.write(private[connection])

    def _broadcast(self, frames: bytes) -> None:
        """`Connection.write`, without a call of our own for each of ten thousand."""
        size = len(frames)
        for connection in self._connections:
            try:
                taken = connection.offer(frames)
            except OSError:
                taken = 0
            if taken < size:
                connection.hold(frames[taken:])
