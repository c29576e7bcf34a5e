"""The one link to a reader: it owns the port, on a thread of its own, and never gives up on it.

- Every byte that was read reaches the codec, and every reading is delivered or summed up.
- A reply is sent only once its reading is acknowledged, and only on the connection it came by.
- Readings that wait to be acknowledged are bounded. At the bound the port is left unread.
- A port that keeps opening only to drop stays offline, until it names a card or holds steady.
"""

import contextlib
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from drivers import DriverError
from drivers.backoff import Backoff
from drivers.codes import DECK
from drivers.flood import FloodGate
from drivers.port_options import PortOptions
from drivers.ports import Port
from drivers.reading import Codec, Reading
from drivers.transports import Transport

TICK_S: Final = 0.05
FIRST_RETRY_S: Final = 0.01
LONGEST_RETRY_S: Final = 0.5
WAKING_S: Final = 0.02
MAX_FLAPS: Final = 10
STEADY_S: Final = 1.0
MAX_OUTSTANDING: Final = 1024
SAFE_PAUSE_S: Final = 1.0
"""The system's buffer holds this long of any reader's bytes. After that, some may be lost."""

_CARDS: Final = frozenset(DECK)


class SerialLink:
    """`deliver` is called on the link's thread. Raises DriverError if `port` is no port's name."""

    def __init__(
        self,
        port: str,
        codec: Codec,
        deliver: Callable[[list[Reading]], None],
        *,
        baud: int | None = None,
        options: PortOptions | None = None,
    ) -> None:
        self._port = Port(port)
        self._codec = codec
        self._deliver = deliver
        self._baud = baud or codec.baud
        self._options = (options or PortOptions()).suited_to(codec)
        self._end_s: float = getattr(codec, "end_s", 0)
        self._wakeup: bytes = getattr(codec, "wakeup", b"")
        self._gate = FloodGate()
        self._online: bool | None = None
        self._opened_at = 0.0
        self._flaps = 0
        """Connections in a row, this one included, that neither named a card nor lasted."""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="reader", daemon=True)
        self._bell: socket.socket
        self._ringer: socket.socket | None = None
        # Each counter has one writer, and a deque is safe between two threads: no lock is needed.
        self._delivered = 0
        self._acknowledged = 0
        self._replies: deque[tuple[int, bytes]] = deque(maxlen=MAX_OUTSTANDING)

    def start(self) -> None:
        self._bell, self._ringer = socket.socketpair()
        self._bell.setblocking(False)
        self._ringer.setblocking(False)
        self._thread.start()

    def stop(self) -> None:
        """Deliver what was already read, and close the port."""
        self._stopping.set()
        if self._ringer is not None:
            self._ring()
            self._thread.join()
            self._ringer.close()
            self._bell.close()

    def acknowledge(self, readings: Sequence[Reading]) -> None:
        """These readings, the next in the order of delivery, are durable. Never blocks."""
        was_paused = self._is_full()
        first = self._acknowledged
        self._replies.extend(
            (n, each.reply) for n, each in enumerate(readings, first) if each.reply
        )
        self._acknowledged = first + len(readings)
        if self._replies or was_paused:
            self._ring()

    def _ring(self) -> None:
        if self._ringer is not None:
            with contextlib.suppress(OSError):  # It has rung already, or the link has stopped.
                self._ringer.send(b"!")

    def _is_full(self) -> bool:
        return self._delivered - self._acknowledged >= MAX_OUTSTANDING

    def _run(self) -> None:
        backoff = Backoff(FIRST_RETRY_S, LONGEST_RETRY_S)
        while not self._stopping.is_set():
            if not self._is_full() and self._connect() and self._flaps <= MAX_FLAPS:
                backoff.reset()
            self._stopping.wait(backoff.next_s())
        self._port.release()

    def _connect(self) -> bool:
        """Open the port and read it for as long as it lasts. Returns whether it opened."""
        try:
            transport = self._port.open(self._baud, self._options)
        except DriverError as error:
            self._report(online=False, detail=str(error))
            return False
        self._opened_at = time.monotonic()
        self._flaps += 1
        if self._flaps <= MAX_FLAPS:
            self._report_online()
        try:
            failure = self._read_until_lost(transport)
        finally:
            # At once: while the old handle is open, a replugged adapter gets another name.
            with contextlib.suppress(Exception):
                transport.close()
        self._decode(self._codec.closed)
        self._send_on(self._gate.flush())
        if failure:
            self._report(online=False, detail=self._port.lost(failure))
        return True

    def _read_until_lost(self, transport: Transport) -> Exception | None:
        first_reading = self._delivered
        self._decode(partial(self._greet, transport))
        data: bytes | Reading = b""
        while True:
            last_round = self._stopping.is_set()
            try:
                self._send_replies(transport, first_reading)
                wait_s = (self._end_s if data else 0) or TICK_S
                data = transport.read(0 if last_round else wait_s, self._bell)
            except Exception as error:  # An unplug comes as any of several unrelated types.
                return error
            if isinstance(data, Reading):
                self._send_on(self._gate.admit([data], time.monotonic()))
            else:
                self._decode(partial(self._codec.feed, data) if data else self._codec.tick, data)
            if last_round:
                return None
            if not data:
                self._hush()
            self._pause_while_full()

    def _greet(self, transport: Transport, now: float) -> list[Reading]:
        if greeting := self._codec.opened(now):
            self._write(transport, greeting)
        return []

    def _send_replies(self, transport: Transport, first_reading: int) -> None:
        while self._replies:
            number, reply = self._replies.popleft()
            if number >= first_reading:
                self._write(transport, reply)

    def _write(self, transport: Transport, data: bytes) -> None:
        # A port that has dropped is left for `read` to find, after its last bytes.
        with contextlib.suppress(OSError):
            if self._wakeup and data.startswith(self._wakeup):
                transport.write(self._wakeup)
                time.sleep(WAKING_S)
            transport.write(data.removeprefix(self._wakeup))

    def _hush(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._bell.recv(4096)

    def _pause_while_full(self) -> None:
        if not self._is_full():
            return
        paused_at = time.monotonic()
        while self._is_full() and not self._stopping.is_set():
            select.select([self._bell], [], [], TICK_S)
            self._hush()
        if (paused_s := time.monotonic() - paused_at) > SAFE_PAUSE_S:
            detail = f"The reader went unheard for {paused_s:.0f} s, while nothing was recorded."
            self._send_on([Reading("corrupt", detail=detail)])

    def _decode(self, step: Callable[[float], list[Reading]], raw: bytes = b"") -> None:
        """Run one step of the codec. A third party's may fail, and must not end the link."""
        now = time.monotonic()
        try:
            readings = [_checked(reading) for reading in step(now)]
        except Exception as error:
            readings = [Reading("corrupt", raw=raw, detail=f"The driver failed: {error!r}.")]
        if self._flaps and (now - self._opened_at >= STEADY_S or any(r.card for r in readings)):
            self._flaps = 0
            self._report_online()
        self._send_on(self._gate.admit(readings, now))

    def _report_online(self) -> None:
        self._report(online=True, detail=f"Reading {self._port.describe(self._baud)}.")

    def _report(self, *, online: bool, detail: str) -> None:
        if online != self._online:
            self._online = online
            self._send_on([Reading("online" if online else "offline", detail=detail)])

    def _send_on(self, readings: list[Reading]) -> None:
        if readings:
            self._delivered += len(readings)
            self._deliver(readings)


def _checked(reading: Reading) -> Reading:
    if reading.kind in ("card", "repeat") and reading.card not in _CARDS:
        detail = f"The driver named {reading.card!r}, which is not a card."
        return Reading("unread", None, reading.raw, detail, reading.reply, reading.memory)
    return reading
