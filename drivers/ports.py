"""Naming, finding and opening a reader's port, and saying why that failed."""

import contextlib
import errno
import getpass
import os
import re
import socket
import sys
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

from drivers import DriverError, transports
from drivers.adapters import adapters, is_keyboard
from drivers.following import Follower
from drivers.port_options import PortOptions
from drivers.transports import Transport

PROC: Final = Path("/proc")
_SCHEMES: Final = ("socket", "rfc2217")


class Port:
    """The port named in the settings. Once opened, it follows its USB adapter to any new name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._address = _network_address(name) if "://" in name else None
        self._follower = Follower(name)
        self._device = name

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
        if self._follower.has_adapter:
            with contextlib.suppress(Exception):  # pyserial trips over an adapter that is leaving.
                self._follower.lost(adapters())
        cause = _words(_root_cause(error))
        return f"The link to {self.name} was lost ({cause}): check the reader's cable and power."

    def release(self) -> None:
        """It will not be opened again, so another reader may have its adapter."""
        self._follower.release()

    def describe(self, baud: int) -> str:
        how = "in keyboard mode" if is_keyboard(self._device) else f"at {baud} baud"
        return f"{self.name} {how}"

    def _open(self, baud: int, options: PortOptions) -> Transport:
        if self._address and self.name.lower().startswith("socket:"):
            return transports.RawSocket(*self._address)
        if self._address:
            return transports.Rfc2217(self.name, baud, options)
        device = self._device = self._find_device()
        if sys.platform == "linux" and is_keyboard(device):
            from drivers.keyboard import KeyboardDevice

            return KeyboardDevice(device, options.keyboard)
        if sys.platform == "win32":
            return transports.PolledDevice(device, baud, options)
        opened = transports.PosixDevice(device, baud, options)
        # No lock turns out a program that was there first, and it would steal cards.
        if users := _other_users(Path(device)):
            opened.close()
            raise DriverError(_busy(device, users))
        return opened

    def _find_device(self) -> str:
        if not self._follower.has_adapter and transports.is_pty(Path(self.name)):
            return self.name
        return self._follower.find(adapters())

    def _explain_device(self, error: BaseException) -> str:
        name, number = self.name, error.args[0] if error.args else None
        if number == errno.ENOENT or "FileNotFoundError" in str(error):
            if sys.platform != "win32" and re.fullmatch(r"COM\d+", name, re.IGNORECASE):
                return f"{name} is a Windows name: `croupier probe` lists this machine's ports."
            return f"{name} does not exist: plug the reader in, or find it with `croupier probe`."
        # A file's mode refuses with EACCES, and a control group's list of devices with EPERM.
        if number == errno.EPERM:
            return f"Permission to open {name} was denied {_by_device_list(self._device)}."
        if number == errno.EACCES:
            return f"Permission to open {name} was denied: {_cure_for_mode(self._device)}."
        # Windows denies access to a port that is in use.
        if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
            return _busy(name, _lockers(name))
        if number in (errno.ENOTTY, errno.EISDIR, errno.EINVAL) and is_keyboard(name):
            return f"{name} is not an event device: `croupier probe` lists the keyboards."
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


def _root_cause(error: BaseException) -> BaseException:
    """pyserial wraps the system's error in one of its own. evdev leaves an empty one beneath it."""
    beneath = error.__context__
    return _root_cause(beneath) if beneath and beneath.args else error


def _words(error: BaseException) -> str:
    words = str(error.args[-1]) if error.args else type(error).__name__
    return words[:1].lower() + words[1:]


def _by_device_list(device: str) -> str:
    groups = ""
    with contextlib.suppress(OSError):
        groups = (PROC / "self/cgroup").read_text()
    service = re.search(r"/([^/\s]+\.service)$", groups, re.MULTILINE)
    if service is None:
        return "by a list of allowed devices: add it to that of the container or the service"
    return (
        f"by systemd's list of devices: run `sudo systemctl edit {service[1]}`, add "
        f"`DeviceAllow={_device_class(device)} rw` under [Service], and restart it"
    )


def _device_class(device: str) -> str:
    """As systemd names it. Unlike a path, a class holds for a device that is plugged in later."""
    with contextlib.suppress(OSError):
        major = os.major(Path(device).stat().st_rdev)
        classes = (PROC / "devices").read_text().partition("Block devices")[0]
        if found := re.search(rf"^ *{major} (\w+)$", classes, re.MULTILINE):
            return f"char-{found[1]}"
    return os.path.realpath(device)


def _cure_for_mode(device: str) -> str:
    if is_keyboard(device):
        # Joining the group `input` would open every keyboard, and so every PIN.
        return "give it a udev rule with `deploy/install table --reader`, or run `probe` with sudo"
    user = "$USER"
    with contextlib.suppress(OSError, KeyError):
        user = getpass.getuser()
    return (
        f"join its group with `sudo usermod -aG {_group(device)} {user}`, "
        "then sign in again or restart the service"
    )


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
