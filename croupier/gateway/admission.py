"""How a connection gets its `state`, and with it a place in the audience.

A connection is either in the audience, and holds every event up to the cached view's `seq`, or in
the queue, with what it holds in its `after`. It passes from queue to audience in one synchronous
step, which is why no event is ever skipped or sent twice.
"""

import asyncio
import itertools
from collections.abc import Callable
from typing import Final

from croupier.gateway.cached_view import CachedView
from croupier.gateway.fan_out import Audience, Connection, frame
from croupier.wire import link as wire
from croupier.wire.feed import CutOff
from croupier.wire.views import PlayerView

LINK_LOST: Final = frame(wire.encode(CutOff("link", "This gateway is cut off from the table.")))
STOPPED: Final = frame(wire.encode(CutOff("stopped", "The table has stopped for now.")))
GATHER_S: Final = 0.002
_NOBODY: Final = "(watcher)"


class Admission:
    """Only one `Join` is with the table at a time, so a rush of players never crowds out a card."""

    def __init__(self, audience: Audience, send: Callable[[wire.ToTable], None]) -> None:
        self._audience = audience
        self._send = send
        self._tags = itertools.count(1)
        self._queue: dict[Connection, None] = {}
        self._joining: dict[int, Connection] = {}
        self._gathering: asyncio.TimerHandle | None = None
        self._online = False

    def enter(self, connection: Connection, cached: CachedView) -> None:
        # A client from another gateway may be a moment ahead. A `Join` to the table settles that.
        ahead = cached.is_behind(connection.after, connection.epoch)
        if not self._online:
            if not ahead:
                connection.write(_catch_up(connection, cached, None, cut_off=True))
                connection.after, connection.epoch = cached.view.seq, cached.view.epoch
            connection.write(LINK_LOST)
            connection.greeted()
        elif connection.player is None and not ahead:
            self._admit(connection, cached, None)
            return
        self._queue[connection] = None
        if self._online and not self._joining and self._gathering is None:
            self._gathering = asyncio.get_running_loop().call_later(GATHER_S, self._send_join)

    def joined(self, accounts: wire.Joined, cached: CachedView) -> None:
        for tag, account in accounts.players:
            if connection := self._joining.pop(tag, None):
                self._admit(connection, cached, account if connection.player else None)
        self._send_join()

    def forget(self, connection: Connection) -> None:
        self._queue.pop(connection, None)

    def requeue(self, cached: CachedView) -> None:
        """Put the whole audience back in the queue, for a fresh `state` each."""
        for connection in self._audience:
            self._audience.discard(connection)
            connection.after, connection.epoch = cached.view.seq, cached.view.epoch
            self._queue[connection] = None

    def open(self, cached: CachedView) -> None:
        self._online = True
        queue, self._queue = self._queue, {}
        for connection in queue:
            self.enter(connection, cached)

    def close(self, cached: CachedView) -> None:
        self._online = False
        self.requeue(cached)
        self._queue |= dict.fromkeys(c for c in self._joining.values() if c.is_open or c.waiter)
        self._joining.clear()
        for connection in self._queue:
            connection.write(LINK_LOST)
            connection.greeted()

    def _send_join(self) -> None:
        if self._gathering is not None:
            self._gathering.cancel()
            self._gathering = None
        if self._online and self._queue and not self._joining:
            for connection in list(itertools.islice(self._queue, wire.MAX_JOINS_A_LINE)):
                del self._queue[connection]
                self._joining[next(self._tags)] = connection
            self._send(wire.Join([(tag, c.player or _NOBODY) for tag, c in self._joining.items()]))

    def _admit(
        self, connection: Connection, cached: CachedView, account: PlayerView | None
    ) -> None:
        frames = _catch_up(connection, cached, account, cut_off=False)
        connection.write(frames + STOPPED if cached.view.stopped else frames)
        connection.greeted()
        if connection.is_open:
            self._audience.add(connection)


def _catch_up(
    connection: Connection, cached: CachedView, account: PlayerView | None, *, cut_off: bool
) -> bytes:
    missed = cached.since(connection.after, connection.epoch)
    state = cached.state(connection.signed_in, account, resumed=missed is not None, cut_off=cut_off)
    return (missed or b"") + state
