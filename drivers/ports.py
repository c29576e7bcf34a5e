"""Naming, finding and opening a reader's port, and saying why that failed."""

import contextlib
import errno
import os
import re
import socket
import sys
from pathlib import Path
from typing import Final, NamedTuple
from urllib.parse import urlsplit

from serial.tools import list_ports

from drivers import DriverError, transports
from drivers.port_options import PortOptions
from drivers.transports import Transport

BY_ID: Final = Path("/dev/serial/by-id")
_SCHEMES: Final = ("socket", "rfc2217")


class Adapter(NamedTuple):
    """A serial port of this machine."""

    device: str
    description: str
    identity: str
    """Stays the same when a USB adapter comes back under another name. Empty if not USB."""
    has_serial_number: bool


def adapters() -> list[Adapter]:
    found = []
    for port in sorted(list_ports.comports()):
        # With no serial number, the USB socket is all that tells two adapters apart. With one,
        # the end of the location still tells apart the ports of one adapter.
        place = port.location or ""
        which = f"{port.serial_number} {place.partition(':')[2]}" if port.serial_number else place
        identity = f"{port.vid}:{port.pid} {which}" if port.vid else ""
        found.append(Adapter(port.device, port.description, identity, bool(port.serial_number)))
    return found


def stable_name(device: str) -> str:
    """The name under /dev/serial/by-id, which survives a replug and a reboot, if there is one."""
    aliases = (alias for alias in sorted(BY_ID.glob("*")) if _same_path(str(alias), device))
    return str(next(aliases, device))


class Port:
    """The port named in the settings. Once opened, it follows its USB adapter to any new name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._address = _network_address(name) if "://" in name else None
        self._adapter: Adapter | None = None

    def open(self, baud: int, options: PortOptions | None = None) -> Transport:
        """Raises DriverError, with the cause and the cure."""
        try:
            return self._open(baud, options or PortOptions())
        except DriverError:
            raise
        except Exception as error:  # pyserial also lets ValueError and termios.error through.
            explain = self._explain_network if self._address else self._explain_device
            raise DriverError(explain(_root_cause(error))) from error

    def lost(self, error: Exception) -> str:
        cause = _words(_root_cause(error))
        return f"The link to {self.name} was lost ({cause}): check the reader's cable and power."

    def _open(self, baud: int, options: PortOptions) -> Transport:
        if self._address and self.name.lower().startswith("socket:"):
            return transports.RawSocket(*self._address)
        if self._address:
            return transports.Rfc2217(self.name, baud, options)
        device = self._find_device()
        if sys.platform == "win32":
            return transports.PolledDevice(device, baud, options)
        opened = transports.PosixDevice(device, baud, options)
        # No lock turns out a program that was there first, and it would steal cards.
        if users := _other_users(Path(device)):
            opened.close()
            raise DriverError(_busy(device, users))
        return opened

    def _find_device(self) -> str:
        if self._adapter is None and transports.is_pty(Path(self.name)):
            return self.name
        present = adapters()
        named = next((each for each in present if _same_path(each.device, self.name)), None)
        if known := self._adapter:
            for adapter in present:
                if adapter.identity == known.identity:
                    return adapter.device
            # It may be the next table's shoe that took the name.
            if named and (known.has_serial_number or named.has_serial_number):
                raise DriverError(
                    f"{self.name} is now a different adapter: plug the first one back in, "
                    "or restart the table to use this one."
                )
        if named and named.identity:
            self._adapter = named
        return self.name

    def _explain_device(self, error: BaseException) -> str:
        name, number = self.name, error.args[0] if error.args else None
        if number == errno.ENOENT or "FileNotFoundError" in str(error):
            if sys.platform != "win32" and re.fullmatch(r"COM\d+", name, re.IGNORECASE):
                return f"{name} is a Windows name: `croupier probe` lists this machine's ports."
            return f"{name} does not exist: plug the reader in, or find it with `croupier probe`."
        if number in (errno.EACCES, errno.EPERM):
            return (
                f"Permission to open {name} was denied: join its group with "
                f"`sudo usermod -aG {_group(name)} $USER`, then sign in again."
            )
        # Windows denies access to a port that is in use.
        if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
            return _busy(name, _lockers(name))
        if number in (errno.ENOTTY, errno.EISDIR):
            return f"{name} is not a serial port: `croupier probe` lists this machine's ports."
        return f"{name} cannot be opened ({_words(error)}): check the cable and the baud rate."

    def _explain_network(self, error: BaseException) -> str:
        if isinstance(error, socket.gaierror):
            return f"The host of {self.name} is not known: check its spelling, or give its address."
        if isinstance(error, ConnectionRefusedError):
            return (
                f"{self.name} refused the connection: check the port number, "
                "and that no other program is connected to it."
            )
        if isinstance(error, OSError) and "RFC2217" in str(error):
            return f"{self.name} does not speak RFC 2217: switch that on, or use socket://."
        return f"{self.name} cannot be reached ({_words(error)}): check its power and network."


def explain(port: str) -> str | None:
    """Why a port cannot be opened, with the cure. None if it can. It is opened and not read."""
    try:
        Port(port).open(9600).close()
    except DriverError as error:
        return str(error)
    return None


def _network_address(url: str) -> tuple[str, int]:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in _SCHEMES and parts.hostname and parts.port:
            return parts.hostname, parts.port
    raise DriverError(
        f"{url} is not a port: give a device such as /dev/ttyUSB0 or COM3, "
        "socket://HOST:PORT or rfc2217://HOST:PORT."
    )


def _same_path(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _root_cause(error: BaseException) -> BaseException:
    """pyserial wraps the system's error in one of its own."""
    return _root_cause(error.__context__) if error.__context__ else error


def _words(error: BaseException) -> str:
    words = str(error.args[-1]) if error.args else type(error).__name__
    return words[:1].lower() + words[1:]


def _group(device: str) -> str:
    with contextlib.suppress(OSError, KeyError, NotImplementedError):
        if (group := Path(device).group()) not in ("root", "tty"):
            return group
    return "dialout"


def _busy(device: str, pids: list[str]) -> str:
    names = []
    for pid in pids:
        with contextlib.suppress(OSError):
            names.append(f"{Path(f'/proc/{pid}/comm').read_text().strip()} (process {pid})")
    holder = ", ".join(names) or "another program"
    return f"{device} is busy, in use by {holder}: stop that program, or use another port."


def _lockers(device: str) -> list[str]:
    """The processes that hold a lock on a device, where the system tells."""
    with contextlib.suppress(OSError):
        file = Path(device).stat()
        key = f"{os.major(file.st_dev):02x}:{os.minor(file.st_dev):02x}:{file.st_ino}"
        return re.findall(rf" (\d+) {key} ", Path("/proc/locks").read_text())
    return []


def _other_users(device: Path) -> list[str]:
    """The other processes that have a device open, as far as this user may see them."""
    # Whoever made a pty usually keeps it open, and does not read it.
    if transports.is_pty(device) or not device.is_char_device():
        return []
    target, users = device.resolve(), set()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if any(handle.readlink() == target for handle in (process / "fd").iterdir()):
                users.add(process.name)
    return sorted(users - {str(os.getpid())})
