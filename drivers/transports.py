"""An open port of each kind, behind one small interface that steps round pyserial's traps.

A transport is used and closed by one thread. `read` returns whatever has come, and never waits
for more, so no byte is in hand when a link drops. Any exception means that the link is lost.

Only this module touches pyserial's private attributes, for which pyproject.toml bounds its version.
"""

import contextlib
import os
import queue
import select
import socket
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, Protocol, cast

import serial
import serial.rfc2217

from drivers.port_options import USUAL_FRAMING, PortOptions
from drivers.reading import Reading

if sys.platform != "win32":
    import fcntl
    import termios

READ_BYTES: Final = 4096
CONNECT_TIMEOUT_S: Final = 1.5
POLL_S: Final = 0.02
"""How long a read lasts on a port that cannot be woken, and so how late a reply may be."""

_KEEP_ALIVE: Final = {
    "TCP_KEEPIDLE": 2,
    "TCP_KEEPALIVE": 2,
    "TCP_KEEPINTVL": 1,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 5000,
}


class Transport(Protocol):
    def read(self, timeout_s: float, bell: socket.socket) -> bytes | Reading:
        """Wait for bytes, but no longer than `timeout_s`, or than `bell` stays unreadable.

        A reading stands for input that cannot be given as bytes.
        """

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class _QueueKeepingSerial(serial.Serial):
    def _reset_input_buffer(self) -> None:
        """pyserial empties the queue on opening. It may hold a card, drawn during a restart."""


class PosixDevice:
    def __init__(self, path: str, baud: int, options: PortOptions) -> None:
        self._path = Path(path)
        if is_pty(self._path):  # It has no framing, and some systems refuse to give it one.
            options = replace(options, framing=USUAL_FRAMING)
        self._serial = _QueueKeepingSerial(None, baud, timeout=0, exclusive=True)
        _open(self._serial, path, options)
        self._fd = self._serial.fileno()
        try:
            self._tune()
        except BaseException:
            self._serial.close()
            raise

    def _tune(self) -> None:
        # Leave DTR up on closing, so that the next opening does not reset the reader.
        attributes = termios.tcgetattr(self._fd)
        attributes[2] &= ~termios.HUPCL
        # pyserial has parity go unchecked. Checked, a bad byte comes as NUL, which is in no code.
        if attributes[2] & termios.PARENB:
            attributes[0] = attributes[0] & ~termios.IGNPAR | termios.INPCK
        termios.tcsetattr(self._fd, termios.TCSANOW, attributes)
        # An FTDI adapter otherwise holds bytes for 16 ms. Other ports have no such mode.
        with contextlib.suppress(ValueError, NotImplementedError):
            self._serial.set_low_latency_mode(True)
        # Shut out programs that ask for no lock. On a pty the ban would outlive a crash of ours.
        if not is_pty(self._path):
            fcntl.ioctl(self._fd, termios.TIOCEXCL)

    def read(self, timeout_s: float, bell: socket.socket) -> bytes:
        if self._fd not in select.select([self._fd, bell.fileno()], [], [], timeout_s)[0]:
            if not os.path.samestat(self._path.stat(), os.fstat(self._fd)):
                raise ConnectionError("its name now leads to another device")
            return b""
        if data := os.read(self._fd, READ_BYTES):
            return data
        raise ConnectionError("it was unplugged, or another program is reading it")

    def write(self, data: bytes) -> None:
        # A reader that takes no input must not hold up its cards. One that wants a reply resends.
        with contextlib.suppress(BlockingIOError):
            os.write(self._fd, data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            fcntl.ioctl(self._fd, termios.TIOCNXCL)
        # Closing would otherwise wait up to 30 s for replies that a dead adapter never sends.
        if not is_pty(self._path):
            with contextlib.suppress(termios.error):
                termios.tcflush(self._fd, termios.TCOFLUSH)
        self._serial.close()


class PolledDevice:
    """A port with no descriptor to wait on, such as COM3."""

    def __init__(self, name: str, baud: int, options: PortOptions) -> None:
        self._serial = serial.Serial(None, baud, timeout=POLL_S, write_timeout=1, exclusive=True)
        _open(self._serial, name, options)

    def read(self, timeout_s: float, bell: socket.socket) -> bytes:
        return self._serial.read(min(READ_BYTES, self._serial.in_waiting) or 1)

    def write(self, data: bytes) -> None:
        self._serial.write(data)

    def close(self) -> None:
        self._serial.close()


class RawSocket:
    """`socket://`. pyserial's own drops the first bytes, and cannot be woken from a read."""

    def __init__(self, host: str, port: int) -> None:
        self._socket = socket.create_connection((host, port), CONNECT_TIMEOUT_S)
        self._socket.setblocking(False)
        _keep_alive(self._socket)

    def read(self, timeout_s: float, bell: socket.socket) -> bytes:
        if self._socket not in select.select([self._socket, bell], [], [], timeout_s)[0]:
            return b""
        if data := self._socket.recv(READ_BYTES):
            return data
        raise ConnectionError("the other end closed the connection")

    def write(self, data: bytes) -> None:
        # A broken link is left for `read` to find, after the bytes that came before the break.
        with contextlib.suppress(OSError):
            self._socket.send(data)

    def close(self) -> None:
        self._socket.close()


class _QueueKeepingRfc2217(serial.rfc2217.Serial):
    def reset_input_buffer(self) -> None:
        """pyserial has the server purge its queue on opening. It may hold a card."""


class Rfc2217:
    """`rfc2217://`. pyserial's `read` hides a closed link and the last bytes before it, so this
    takes them from the queue that pyserial's thread fills."""

    def __init__(self, url: str, baud: int, options: PortOptions) -> None:
        self._serial = cast(Any, _QueueKeepingRfc2217(None, baud))
        _open(self._serial, url, options)
        self._received: queue.Queue[bytes | None] = self._serial._read_buffer
        self._received.maxsize = 16 * READ_BYTES
        self._ended = False
        _keep_alive(self._serial._socket)

    def read(self, timeout_s: float, bell: socket.socket) -> bytes:
        data = bytearray()
        self._ended |= not self._serial._thread.is_alive() and self._received.empty()
        with contextlib.suppress(queue.Empty):
            while not self._ended and len(data) < READ_BYTES:
                byte = self._received.get(block=not data, timeout=min(timeout_s, POLL_S))
                self._ended = byte is None
                data += byte or b""
        if self._ended and not data:
            raise ConnectionError("the other end closed the connection")
        return bytes(data)

    def write(self, data: bytes) -> None:
        with contextlib.suppress(serial.SerialException):
            self._serial.write(data)

    def close(self) -> None:
        # Free pyserial's thread if it waits for room in the queue.
        self._received.maxsize = 0
        with contextlib.suppress(queue.Empty):
            self._received.get_nowait()
        connection = self._serial._socket
        self._serial.close()
        connection.close()


def is_pty(path: Path) -> bool:
    return os.path.realpath(path).startswith(("/dev/pts/", "/dev/ttys"))


def _open(port: serial.SerialBase, name: str, options: PortOptions) -> None:
    """All is set first, since pyserial raises RTS and DTR as it opens unless told otherwise."""
    data_bits, port.parity, stop_bits = tuple(options.framing)
    port.bytesize, port.stopbits = int(data_bits), int(stop_bits)
    port.rtscts = options.flow == "rtscts"
    port.rts, port.dtr = options.rts is not False, options.dtr
    port.port = name
    cast(serial.Serial, port).open()


def _keep_alive(connection: socket.socket) -> None:
    """A box that loses power says nothing. Probes find that out in about five seconds."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEP_ALIVE.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
