"""A table's link, carried through NATS as two streams of numbered chunks.

NATS may drop a message, but never reorders them. So a gap in the numbers, or silence, ends the
session, and the gateway starts another as it would after any lost link.
"""

import asyncio
import contextlib
import struct
from collections.abc import Callable
from typing import Final, Literal

from nats.aio.client import Client
from nats.errors import Error as NatsFault

from croupier.child import wait_at_most

BEAT_S: Final = 1.0
SILENCE_S: Final = 6.0
WELCOME_S: Final = 3.0
"""How long a table has to answer a new session."""
CHUNK_BYTES: Final = 256 * 1024
MAX_UNSENT_BYTES: Final = 64 * 1024 * 1024
_NUMBER: Final = struct.Struct("!Q")
OPENING: Final = _NUMBER.pack(0)
"""How a session's first chunk starts."""
END: Final = b""
"""Ends a session. It is also what NATS itself replies when nobody listens."""


def subject(table: str, way: Literal["up", "down"], session: str) -> str:
    """`up` is towards the table."""
    return f"croupier.{table}.link.{way}.{session}"


class Tunnel:
    """One end of a session. `deliver` gets the other end's bytes, in order and with no gap."""

    def __init__(
        self, client: Client, to: str, deliver: Callable[[bytes], None], reply: str = ""
    ) -> None:
        self._client = client
        self._to = to
        self._reply = reply
        self._deliver = deliver
        self._clock = asyncio.get_running_loop().time
        self._heard_at = self._clock()
        self._sent = 0
        self._received = 0
        self._unsent = bytearray()
        self._has_work = asyncio.Event()
        self._open = True

    def write(self, data: bytes, /) -> None:
        self._unsent += data
        self._has_work.set()
        if len(self._unsent) > MAX_UNSENT_BYTES:
            self.close()

    def close(self) -> None:
        self._open = False
        self._has_work.set()

    def receive(self, chunk: bytes) -> None:
        if not self._open or not chunk.startswith(_NUMBER.pack(self._received)):
            self.close()
            return
        self._received += 1
        self._heard_at = self._clock()
        if len(chunk) > _NUMBER.size:
            self._deliver(chunk[_NUMBER.size :])

    async def run(self) -> None:
        """Send what is written, and an empty chunk when nothing is, until the session ends."""
        try:
            while True:
                await wait_at_most(self._has_work, BEAT_S)
                if not self._open or self._clock() - self._heard_at > SILENCE_S:
                    break
                await self._send_chunk()
        except (NatsFault, OSError):
            pass
        finally:
            self.close()
            with contextlib.suppress(NatsFault, OSError):
                await self._client.publish(self._to, END)

    async def _send_chunk(self) -> None:
        size = min(CHUNK_BYTES, self._client.max_payload - _NUMBER.size)
        chunk = _NUMBER.pack(self._sent) + self._unsent[:size]
        del self._unsent[:size]
        self._sent += 1
        if not self._unsent:
            self._has_work.clear()
        await self._client.publish(self._to, chunk, self._reply)
