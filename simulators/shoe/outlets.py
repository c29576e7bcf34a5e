"""Where the simulated reader is plugged in: a pty, or a TCP port as of a serial-to-Ethernet box."""

import asyncio
import contextlib
import os
import select
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from croupier.errors import CroupierError
from croupier.wire.address import Address

if sys.platform != "win32":
    import tty

_POLL_S = 0.005


class Outlet(ABC):
    name: str
    """What to give a table as its port."""

    def __init__(self, hear: Callable[[bytes], None]) -> None:
        self._hear = hear
        self.host_present = asyncio.Event()

    @abstractmethod
    async def plug(self) -> None: ...

    @abstractmethod
    async def unplug(self) -> None: ...

    @abstractmethod
    def write(self, data: bytes) -> int:
        """Returns how many bytes were taken. While unplugged they all are, and are lost."""

    @abstractmethod
    def has_unread_bytes(self) -> bool: ...


class PtyOutlet(Outlet):
    """With a `link`, each replug makes a new pty and points the link at it, as udev would."""

    def __init__(self, link: Path | None, hear: Callable[[bytes], None]) -> None:
        super().__init__(hear)
        if link and link.exists() and not (link.is_symlink() and _is_pty(link)):
            raise CroupierError(f"{link} exists already: name a new path for the simulated port.")
        if link and not link.parent.is_dir():
            raise CroupierError(f"There is no folder {link.parent} to make the port in.")
        self._link = link
        self._master: int | None = None
        self._slave: int | None = None
        self._awaiting_host: asyncio.Task[None] | None = None

    async def plug(self) -> None:
        if self._master is not None:
            return
        self._master, slave = os.openpty()
        os.set_blocking(self._master, False)
        tty.setraw(slave)
        device = os.ttyname(slave)
        os.close(slave)
        self.name = str(self._link or device)
        if self._link:
            self._link.unlink(missing_ok=True)
            self._link.symlink_to(device)
        self._awaiting_host = asyncio.create_task(self._await_host(self._master, device))

    async def _await_host(self, master: int, device: str) -> None:
        # Until the host opens its end, ours reports a hang-up. After that we hold it open too,
        # so that the line stays up while the host restarts.
        hang_up = select.poll()
        hang_up.register(master, select.POLLHUP)
        while hang_up.poll(0):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        self._slave = os.open(device, os.O_RDWR | os.O_NOCTTY)
        asyncio.get_running_loop().add_reader(master, self._read, master)
        self.host_present.set()

    def _read(self, master: int) -> None:
        with contextlib.suppress(BlockingIOError):
            self._hear(os.read(master, 4096))

    async def unplug(self) -> None:
        if self._master is None or self._awaiting_host is None:
            return
        self._awaiting_host.cancel()
        self.host_present.clear()
        if self._link:
            self._link.unlink(missing_ok=True)
        asyncio.get_running_loop().remove_reader(self._master)
        os.close(self._master)
        if self._slave is not None:
            os.close(self._slave)
        self._master = self._slave = None

    def write(self, data: bytes) -> int:
        try:
            return len(data) if self._master is None else os.write(self._master, data)
        except BlockingIOError:
            return 0

    def has_unread_bytes(self) -> bool:
        return self._slave is not None and bool(select.select([self._slave], [], [], 0)[0])


class TcpOutlet(Outlet):
    """Serves one host at a time: a new connection takes over from the old."""

    def __init__(self, address: Address, hear: Callable[[bytes], None]) -> None:
        super().__init__(hear)
        self._address = address
        self._server: asyncio.Server | None = None
        self._host: asyncio.StreamWriter | None = None

    async def plug(self) -> None:
        if self._server is not None:
            return
        try:
            self._server = await asyncio.start_server(self._serve, *self._address)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise CroupierError(f"The shoe cannot listen on {self._address}: {cause}.") from None
        self._address = self._address._replace(port=self._server.sockets[0].getsockname()[1])
        self.name = f"socket://{self._address}"

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._host is not None:
            self._host.close()
        self._host = writer
        self.host_present.set()
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            while data := await reader.read(4096):
                self._hear(data)

    async def unplug(self) -> None:
        for each in (self._server, self._host):
            if each is not None:
                each.close()
        self._server = self._host = None
        self.host_present.clear()
        await asyncio.sleep(0)

    def write(self, data: bytes) -> int:
        if self.has_unread_bytes():
            return 0
        if self._host is not None and not self._host.is_closing():
            self._host.write(data)
        return len(data)

    def has_unread_bytes(self) -> bool:
        return self._host is not None and self._host.transport.get_write_buffer_size() > 0


def make_outlet(port: str | None, hear: Callable[[bytes], None]) -> Outlet:
    if port and "://" in port:
        try:
            return TcpOutlet(Address.parse(port.removeprefix("socket://")), hear)
        except ValueError:
            raise CroupierError(f"{port} is neither a path nor socket://HOST:PORT.") from None
    if sys.platform == "win32":
        raise CroupierError("Windows has no pty: give the port as socket://127.0.0.1:PORT.")
    if port and port.startswith("/dev/") and not port.startswith("/dev/shm/"):
        raise CroupierError(
            f"{port} is a real device's name: give the simulated shoe another path."
        )
    return PtyOutlet(Path(port) if port else None, hear)


def _is_pty(link: Path) -> bool:
    return str(link.resolve()).startswith(("/dev/pts/", "/dev/ttys"))
