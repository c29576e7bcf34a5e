"""The load generator: thousands of WebSocket clients on loopback, in a process of their own.

It must not be what is measured, so it is a bare epoll loop that parses nothing. It looks for some
bytes in what each socket receives, and notes when the last of them has had them. Times are
`time.monotonic()`, which all processes on Linux share.
"""

import itertools
import json
import multiprocessing
import os
import select
import socket
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Final, NamedTuple, Self, cast

from croupier.child import raise_file_limit
from croupier.errors import CroupierError
from croupier.gateway.serving import SPARE_FILES
from croupier.wire.address import Address

PATIENCE_S: Final = 180
WAVE: Final = 2_500
"""How many connect at once, which must fit the listener's queue."""
THREE_BETS: Final = [
    {"on": "red", "stake": 10_00},
    {"on": "couleur", "stake": 5_00, "insured": True},
    {"on": "apres", "stake": 2_00},
]
_UPGRADE: Final = (
    "GET {} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_ANSWERED, _REFUSED = b'"ok":true', b'"ok":false'
_PING, _PONG = b"\x89\x00", b"\x8a\x80\0\0\0\0"


class Timing(NamedTuple):
    began: float
    ended: float
    """When the last client had what was expected."""
    sample: bytes
    """What that client read then."""

    @property
    def seconds(self) -> float:
        return self.ended - self.began


class Asked(NamedTuple):
    answered: int
    refused: int
    seconds: float


def client_frame(payload: bytes, *, binary: bool = False) -> bytes:
    """Masked with zeros, which leaves the payload as it is and costs the server the same."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return (b"\x82" if binary else b"\x81") + length + b"\0\0\0\0" + payload


def of_type(name: str) -> bytes:
    return f'{{"type":"{name}"'.encode()


class Crowd:
    """A context manager. Each of `connect`, `join`, `bet` and `expect` is followed by `wait`."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        self.size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def connect(
        self, address: Address, path: str | None, greetings: Sequence[bytes], answer: bytes
    ) -> None:
        """Add a client for each greeting. With no path they are plain sockets, and say nothing."""
        self.size += len(greetings)
        self._order("connect", address, path, greetings, answer)

    def join(self, gateway: Address, tokens: Sequence[str | None]) -> None:
        """Add a player for each token, and a watcher for each None."""
        hellos = [json.dumps({"type": "hello", "token": token}).encode() for token in tokens]
        self.connect(gateway, "/feed", [client_frame(each) for each in hellos], of_type("state"))

    def bet(self, coup: int, slip_id: str | None = None, answer: str = "accepted") -> None:
        """Have everyone send a slip of three bets at once, and expect that answer."""
        slip = {"type": "bet", "id": slip_id or f"slip-{coup}", "coup": coup, "bets": THREE_BETS}
        self._order("expect", of_type(answer), client_frame(json.dumps(slip).encode()))

    def expect(self, marker: bytes) -> None:
        self._order("expect", marker, b"")

    def keep_asking(self, queries: Sequence[bytes]) -> None:
        """Have each send the next of these frames whenever it has an answer, until told to stop."""
        self._order("keep_asking", queries)

    def stop_asking(self) -> Asked:
        """What was answered until now. It returns once the last questions have been, too."""
        self._pipe.send(None)
        return cast(Asked, self.wait())

    @property
    def done(self) -> bool:
        """Whether `wait` would return at once."""
        return self._pipe.poll()

    def wait(self) -> Timing:
        outcome: Timing | str = self._pipe.recv()
        if isinstance(outcome, str):
            raise CroupierError(f"The load generator failed: {outcome}.")
        return outcome

    def _order(self, *order: object) -> None:
        self._pipe.send(order)
        self.wait()


class _Clients:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._poll = select.epoll()
        self._poll.register(pipe, select.EPOLLIN)
        self._sockets: list[int] = []

    def idle(self) -> None:
        """Read and forget whatever comes, until there is an order and nothing else."""
        orders = self._pipe.fileno()
        while (ready := [fd for fd, _ in self._poll.poll()]) != [orders]:
            for fd in ready:
                if fd != orders:
                    self._read(fd)

    def connect(
        self, address: Address, path: str | None, greetings: Sequence[bytes], answer: bytes
    ) -> Timing:
        wanted = len(self._sockets) + len(greetings) + SPARE_FILES
        if raise_file_limit(wanted) < wanted:
            raise OSError(f"it needs `ulimit -n {wanted}`")
        began, sample = time.monotonic(), b""
        for start in range(0, len(greetings), WAVE):
            some = greetings[start : start + WAVE]
            wave = [self._open(address) for _ in some]
            if path is not None:
                for fd in wave:
                    os.write(fd, _UPGRADE.format(path).encode())
                self._gather(wave, b"\r\n\r\n")
                for fd, greeting in zip(wave, some, strict=True):
                    os.write(fd, greeting)
                sample = self._gather(wave, answer)
        return Timing(began, time.monotonic(), sample)

    def expect(self, marker: bytes, prompt: bytes) -> Timing:
        began = time.monotonic()
        if prompt:
            for fd in self._sockets:
                os.write(fd, prompt)
        sample = self._gather(self._sockets, marker)
        return Timing(began, time.monotonic(), sample)

    def keep_asking(self, queries: Sequence[bytes]) -> Asked:
        began, upcoming, orders = time.monotonic(), itertools.cycle(queries), self._pipe.fileno()
        answered = refused = 0
        for fd in self._sockets:
            os.write(fd, next(upcoming))
        tails = dict.fromkeys(self._sockets, b"")
        while orders not in (ready := [fd for fd, _ in self._poll.poll()]):
            for fd in ready:
                data = tails[fd] + self._read(fd)
                is_answer, is_refusal = _ANSWERED in data, _REFUSED in data
                tails[fd] = b"" if is_answer or is_refusal else data[-len(_REFUSED) :]
                if is_answer or is_refusal:
                    answered, refused = answered + is_answer, refused + is_refusal
                    os.write(fd, next(upcoming))
        self._pipe.recv()
        asked = Asked(answered, refused, time.monotonic() - began)
        self._gather(self._sockets, b'"ok":')
        return asked

    def _open(self, address: Address) -> int:
        with socket.socket() as client:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.connect(address)
            fd = client.detach()
        self._poll.register(fd, select.EPOLLIN)
        self._sockets.append(fd)
        return fd

    def _gather(self, sockets: Sequence[int], marker: bytes) -> bytes:
        tails, data = dict.fromkeys(sockets, b""), b""
        deadline = time.monotonic() + PATIENCE_S
        while tails:
            if time.monotonic() > deadline:
                raise OSError(f"{len(tails)} clients never got {marker!r}")
            for fd, _ in self._poll.poll(1):
                chunk = self._read(fd)
                if (tail := tails.pop(fd, None)) is not None:
                    data = tail + chunk
                    if marker not in data:
                        tails[fd] = data[-len(marker) :]
        return data

    @staticmethod
    def _read(fd: int) -> bytes:
        if not (data := os.read(fd, 65_536)):
            raise OSError("a connection was closed")
        if _PING in data:
            os.write(fd, _PONG)
        return data


def _serve(pipe: Connection) -> None:
    clients = _Clients(pipe)
    try:
        while True:
            clients.idle()
            name, *arguments = pipe.recv()
            pipe.send(Timing(0, 0, b""))
            pipe.send(getattr(clients, name)(*arguments))
    except (EOFError, KeyboardInterrupt, BrokenPipeError):
        pass
    except OSError as error:
        pipe.send(str(error))
        time.sleep(PATIENCE_S)  # To be killed, once the cause has been read.
