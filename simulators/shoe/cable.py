"""Performs a simulated reader's acts on a real port, in real time or at full speed."""

import asyncio
import contextlib
from collections.abc import Iterable
from typing import Final, Self

from simulators.shoe.devices import Device, Send, Verdict
from simulators.shoe.faults import Act, Pause, Plug
from simulators.shoe.outlets import make_outlet

ACK_TIMEOUT_S: Final = 2.0
RESENDS: Final = 2
BITS_PER_BYTE: Final = 10
FULL_SPEED_PAUSE_S: Final = 0.001
"""Just long enough for what follows to come as another read."""
HOST_PATIENCE_S: Final = 2.0


class Cable:
    """`baud` is None for full speed."""

    def __init__(self, port: str | None, device: Device, baud: int | None) -> None:
        self._device = device
        self._baud = baud
        self._verdicts: asyncio.Queue[Verdict] = asyncio.Queue()
        self._answers: list[bytes] = []
        self._in_mid_frame = False
        self.outlet = make_outlet(port, self._hear)

    async def __aenter__(self) -> Self:
        await self.outlet.plug()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.let_the_host_read()
        finally:
            await self.outlet.unplug()

    async def perform(self, acts: Iterable[Act]) -> None:
        for act in acts:
            match act:
                case Send():
                    await self._send(act)
                case Pause(seconds, even_at_full_speed):
                    is_kept = self._baud or even_at_full_speed
                    await asyncio.sleep(seconds if is_kept else FULL_SPEED_PAUSE_S)
                case Plug(connected=False):
                    await self.let_the_host_read()
                    await self.outlet.unplug()
                case Plug():
                    await self.outlet.plug()
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(self.outlet.host_present.wait(), HOST_PATIENCE_S)
        self._finish_frame()

    async def _send(self, send: Send) -> None:
        for data in (send.data, *[send.resend] * RESENDS):
            while not self._verdicts.empty():
                self._verdicts.get_nowait()
            await self._write(data)
            if send.silence_s:
                await self.let_the_host_read()
                await asyncio.sleep(send.silence_s)
            if not send.resend:
                return
            self._finish_frame()
            with contextlib.suppress(TimeoutError):
                if await asyncio.wait_for(self._verdicts.get(), ACK_TIMEOUT_S) == "ack":
                    return

    async def _write(self, data: bytes) -> None:
        self._in_mid_frame = True
        clock = asyncio.get_running_loop().time
        started, sent = clock(), 0
        while sent < len(data):
            due = len(data)
            if self._baud:
                due = int((clock() - started) * self._baud / BITS_PER_BYTE)
            sent += self.outlet.write(data[sent:due]) if due > sent else 0
            if sent < len(data):
                await asyncio.sleep(0.001)

    def _hear(self, data: bytes) -> None:
        for heard in self._device.hear(data):
            if isinstance(heard, bytes):
                self._answers.append(heard)
            else:
                self._verdicts.put_nowait(heard)
        if not self._in_mid_frame:
            self._finish_frame()

    def _finish_frame(self) -> None:
        """Answers to the host wait for the end of a frame, as they would in the device."""
        self._in_mid_frame = False
        while self._answers:
            self.outlet.write(self._answers.pop(0))

    async def let_the_host_read(self) -> None:
        """Closing a pty destroys what is queued in it, which a real cable would have delivered."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(HOST_PATIENCE_S):
                while self.outlet.has_unread_bytes():  # noqa: ASYNC110
                    await asyncio.sleep(0.001)
