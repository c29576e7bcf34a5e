"""`/feed`: each WebSocket, from its handshake to its end."""

import asyncio
import itertools
from collections import Counter
from typing import Final

from aiohttp import WSMsgType, web

from croupier.gateway.bounds import Bounds
from croupier.gateway.conversation import Conversation
from croupier.gateway.fan_out import PING, Connection, pong
from croupier.gateway.table_session import TableSession
from croupier.gateway.watchers import Pace
from croupier.wire.feed import MAX_FRAME_BYTES, CloseCode, Hello

ROUNDS: Final = 64
HELLOS_A_TURN: Final = 32
SHUTDOWN_S: Final = 1.0


class Sockets:
    """One timer visits a sixty-fourth of the connections at a time: none has a timer of its own."""

    def __init__(self, bounds: Bounds) -> None:
        self.count = 0
        self.turned_away = 0
        self._closed: Counter[CloseCode] = Counter()
        self._bounds = bounds
        self._rounds: list[set[Connection]] = [set() for _ in range(ROUNDS)]
        self._next_round = itertools.cycle(self._rounds)
        self._hellos = asyncio.Semaphore(HELLOS_A_TURN)
        self._watchers = Pace(bounds)

    async def serve(self, request: web.Request, session: TableSession) -> web.StreamResponse:
        if self.count >= self._bounds.connections:
            self.turned_away += 1
            full = web.Response(status=503, text="This gateway is full.\n")
            full.headers["Retry-After"] = "5"
            full.force_close()
            return full
        socket = web.WebSocketResponse(
            timeout=self._bounds.closing_s,
            autoclose=False,
            autoping=False,
            compress=False,
            max_msg_size=MAX_FRAME_BYTES + 1,
        )
        self.count += 1
        try:
            await socket.prepare(request)
            if request.transport is not None:
                await self._converse(socket, request.transport, session)
        except ConnectionError:
            return web.Response()
        finally:
            self.count -= 1
        return socket

    def closed_for(self, code: CloseCode) -> int:
        """How many this gateway has closed, with those that have yet to hang up."""
        return self._closed[code] + sum(
            c.closed_with is code for c in itertools.chain(*self._rounds)
        )

    async def keep_watch(self) -> None:
        """Ping whoever has been quiet, and close whoever stays so or has stopped reading."""
        loop, bounds = asyncio.get_running_loop(), self._bounds
        for connections in itertools.cycle(self._rounds):
            await asyncio.sleep(bounds.ping_s / ROUNDS)
            now = loop.time()
            for connection in connections:
                if connection.is_stalled(now):
                    connection.close(CloseCode.TOO_SLOW)
                elif now - connection.heard_at > bounds.silence_s:
                    connection.close(CloseCode.SILENT)
                elif now - connection.heard_at > bounds.ping_s / 2:
                    connection.write(PING)

    async def close(self) -> None:
        for connection in itertools.chain(*self._rounds):
            connection.close(CloseCode.GOING_AWAY)
        loop = asyncio.get_running_loop()
        deadline = loop.time() + SHUTDOWN_S
        while self.count and loop.time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        for connection in itertools.chain(*self._rounds):
            connection.hang_up()

    async def _converse(
        self, socket: web.WebSocketResponse, transport: asyncio.Transport, session: TableSession
    ) -> None:
        clock = asyncio.get_running_loop().time
        connection = Connection(transport, self._bounds, clock())
        conversation = Conversation(connection, session)
        (watched := next(self._next_round)).add(connection)
        try:
            while True:
                kind, data, _ = await socket.receive()
                if kind > WSMsgType.PONG or kind is WSMsgType.CLOSE:
                    break
                allowed = conversation.count(clock())
                if not connection.is_open or kind is WSMsgType.PONG:
                    continue
                if kind is WSMsgType.PING:
                    connection.write(pong(bytes(data)))
                elif isinstance(heard := conversation.hear(data, allowed=allowed), Hello):
                    await conversation.greet(heard, self._hellos)
                elif heard and not transport.is_closing():
                    await conversation.query_in_turn(heard, self._watchers)
                data = heard = None
            connection.fall_silent()
            if connection.closed_with is None:
                await socket.close(drain=False)
        finally:
            if connection.closed_with is not None:
                self._closed[connection.closed_with] += 1
            conversation.end()
            watched.discard(connection)
            connection.hang_up()
