"""nats-py's client, mended so that it always finishes closing. It is slow to import.

Only this module touches nats-py's private attributes, for which pyproject.toml bounds its version.
"""

import asyncio
from typing import Final

from nats.aio.client import Client
from nats.errors import ConnectionClosedError, NoRespondersError

_NO_RESPONDERS: Final = b"NATS/1.0 503"


class ClosingClient(Client):
    _requests = 0

    @property
    def is_clustered(self) -> bool:
        return bool(self._server_info.get("cluster"))

    async def request_directly(
        self, subject: str, body: bytes, timeout_s: float, headers: dict[str, str] | None
    ) -> bytes:
        """As `request`, less the queues and tasks on the way out and back: a card waits for it."""
        if not self._resp_sub_prefix:
            await self._init_request_sub()
        assert self._resp_sub_prefix is not None
        assert self._transport is not None
        self._requests += 1
        inbox = f"{self._resp_sub_prefix.decode()}{self._requests}"
        answer: asyncio.Future[bytes] = asyncio.Future()
        self._resp_map[inbox] = answer
        try:
            await self.publish(subject, body, inbox, headers)
            unsent, self._pending, self._pending_data_size = self._pending, [], 0
            if unsent:
                self._transport.writelines(unsent)
            async with asyncio.timeout(timeout_s):
                return await answer
        finally:
            self._resp_map.pop(inbox, None)

    def abort(self) -> None:
        """Drop the socket, with whatever is unsent."""
        self._pending, self._pending_data_size = [], 0
        if writer := getattr(self._transport, "_bare_io_writer", None):
            writer.transport.abort()

    async def _process_msg(
        self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes
    ) -> None:
        answer = self._resp_map.get(subject.decode(errors="replace")) if self._requests else None
        if answer is None or answer.done():
            await super()._process_msg(sid, subject, reply, data, headers)
        elif headers and headers.startswith(_NO_RESPONDERS):
            answer.set_exception(NoRespondersError())
        else:
            answer.set_result(data)

    async def _close(self, status: int, do_cbs: bool = True) -> None:
        # nats-py flushes first, which raises if the server is dead and hangs if it is frozen.
        # Either way `closed_cb` would never be called, and so nobody would connect again.
        if self.last_error is not None:
            self.abort()
        # And it leaves each request to time out, though no answer can come.
        for answer in list(self._resp_map.values()):
            if not answer.done():
                answer.set_exception(ConnectionClosedError())
                answer.exception()  # Its asker may have gone.
        await super()._close(status, do_cbs)
