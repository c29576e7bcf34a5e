"""This machine's serial ports and keyboards, and what tells one from another."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from serial.tools import list_ports

DEV: Final = Path("/dev")
INPUT_CLASS: Final = Path("/sys/class/input")

_FACTORY_SERIAL_NUMBER: Final = re.compile(r"0*.{0,3}|(.)\1+|0?123456.*")
_DIGITS_AND_ENTER: Final = sum(1 << key for key in (*range(2, 12), 28))


class Adapter(NamedTuple):
    """A serial port of this machine, or a keyboard, which may be a scanner."""

    device: str
    description: str
    identity: str
    """Its model and serial number, which another adapter may share. Empty if not USB."""
    has_serial_number: bool
    """One that looks like its own, as CP2102's `0001` does not."""
    socket: str = ""
    is_keyboard: bool = False


def adapters() -> list[Adapter]:
    return [*_serial_ports(), *_keyboards()]


def twins(adapter: Adapter, present: Iterable[Adapter]) -> list[Adapter]:
    """The others that only their sockets tell from this one."""
    return [
        other
        for other in present
        if adapter.identity
        and other.identity == adapter.identity
        and other.socket != adapter.socket
    ]


def named_by(name: str, present: Iterable[Adapter]) -> Adapter | None:
    return next((each for each in present if same_path(each.device, name)), None)


def stable_name(name: str) -> str:
    """A name that survives a replug and a reboot, if there is one.

    It goes by the serial number where that can be trusted, and else by the USB socket.
    """
    present = adapters()
    if (adapter := named_by(name, present)) is None:
        return name
    by = "by-id" if adapter.has_serial_number and not twins(adapter, present) else "by-path"
    aliases = sorted((DEV / ("input" if adapter.is_keyboard else "serial") / by).glob("*"))
    return next((str(alias) for alias in aliases if same_path(str(alias), name)), name)


def is_keyboard(name: str) -> bool:
    return Path(os.path.realpath(name)).is_relative_to(DEV / "input")


def is_numbered(name: str) -> bool:
    """Whether the kernel gives this name to whichever device comes first."""
    return bool(re.fullmatch(r"/dev/(ttyUSB|ttyACM|input/event)\d+", name))


def same_path(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _serial_ports() -> Iterator[Adapter]:
    for port in sorted(list_ports.comports()):
        # The end of the location tells apart the ports of one adapter.
        socket, _, interface = (port.location or "").partition(":")
        serial = port.serial_number or ""
        identity = f"{port.vid}:{port.pid} {serial} {interface}" if port.vid else ""
        yield Adapter(port.device, port.description, identity, _is_its_own(serial), socket)


def _keyboards() -> Iterator[Adapter]:
    """From sysfs, which needs no right to read anyone's keys."""
    for event in sorted(INPUT_CLASS.glob("event*")):
        with contextlib.suppress(OSError):  # It was unplugged meanwhile.
            name, place, serial, vendor, product, keys = (
                (event / "device" / file).read_text(errors="replace").strip()
                for file in ("name", "phys", "uniq", "id/vendor", "id/product", "capabilities/key")
            )
            if int(keys.split()[-1], 16) & _DIGITS_AND_ENTER == _DIGITS_AND_ENTER:
                socket, _, interface = place.partition("/")
                yield Adapter(
                    str(DEV / "input" / event.name),
                    "".join(filter(str.isprintable, name)),
                    f"keyboard {vendor}:{product} {serial} {interface}",
                    _is_its_own(serial),
                    socket,
                    is_keyboard=True,
                )


def _is_its_own(serial_number: str) -> bool:
    return not _FACTORY_SERIAL_NUMBER.fullmatch(serial_number)
