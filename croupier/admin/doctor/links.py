"""The readers' ports, and the ports on which the table listens."""

import contextlib
import socket
from collections.abc import Iterator
from typing import Literal

from croupier.admin.doctor.context import PATIENCE_S, Context, Finding, fail, get, ok, warn
from croupier.errors import CroupierError
from croupier.server import preflight
from croupier.settings import ShoeSettings
from croupier.wire.address import Address
from drivers import DriverError
from drivers.adapters import adapters, is_numbered, named_by, stable_name, twins
from drivers.ports import Port


def reader(context: Context) -> Iterator[Finding]:
    settings = context.settings
    preflight.check_readers(settings, context.folder)
    if settings.table.mode == "timed":
        yield ok("A timed table has no reader.")
        return
    readers: dict[preflight.Section, ShoeSettings] = {"shoe": settings.shoe}
    if settings.witness:
        readers["witness"] = settings.witness
    for section, each in readers.items():
        # A running table's port is left alone: a second opening could take a card, or cut it off.
        link = (_is_read if context.is_running else _opens)(context, section, each)
        yield link
        if link.verdict == "ok":
            yield from _keeps_its_name(section, each.port, has_witness=len(readers) > 1)


def _is_read(context: Context, section: preflight.Section, reader: ShoeSettings) -> Finding:
    state = context.state
    online, note = state.shoe_online, state.reader_note
    if section == "witness":
        online, note = state.witness.online, state.witness.note
    if not online:
        return fail(note or f"The table cannot read {reader.port}.")
    return ok(f"The table is reading {reader.port}.")


def _opens(context: Context, section: preflight.Section, reader: ShoeSettings) -> Finding:
    codec = preflight.reader_codec(context.settings, context.folder, section=section)
    options = reader.port_options.suited_to(codec)
    try:
        Port(reader.port).open(reader.baud or codec.baud, options).close()
    except DriverError as error:
        return fail(f"{section}.port: {error}")
    return ok(f"{reader.port} opens. `croupier probe` shows what it reads.")


def _keeps_its_name(section: str, port: str, *, has_witness: bool) -> Iterator[Finding]:
    present = adapters()
    adapter = named_by(port, present)
    is_shared = (
        adapter
        and "/by-id/" in port
        and (twins(adapter, present) or (has_witness and not adapter.has_serial_number))
    )
    if is_numbered(port) or is_shared:
        name = stable_name(port)
        cure = f'set {section}.port = "{name}"' if name != port else "name it with a udev rule"
        other = "the other reader" if has_witness else "another device"
        yield warn(f"{port} may be {other} after a reboot: {cure}.")
    if adapter and adapter.is_keyboard and not port.startswith("/dev/croupier/"):
        yield warn(
            f"{port} types into the console while the table is stopped: "
            "give it a udev rule with `deploy/install table`."
        )


def ports(context: Context) -> Iterator[Finding]:
    if not context.is_running:
        yield from _free(context)
    elif not context.folder.addresses.exists():
        yield warn("The table is starting, or could not write addresses.json: run this again.")
    else:
        faults = [
            each for name in ("staff", "gateway", "operator") if (each := _ask(context, name))
        ]
        yield from faults or [ok("The table is running, and answers staff, players and operator.")]


def _free(context: Context) -> Iterator[Finding]:
    settings, faults = context.settings, []
    wanted = {
        "staff.listen": settings.staff.listen,
        "gateway.listen": settings.gateway.listen,
        "operator.listen": settings.operator.listen,
    }
    # Held all at once, as the table would, so that two settings cannot name one port.
    with contextlib.ExitStack() as stack:
        for setting, address in wanted.items():
            try:
                if address is not None:
                    stack.enter_context(preflight.listener(setting, Address.parse(address)))
            except CroupierError as error:
                faults.append(fail(str(error)))
    yield from faults or [ok("The table is not running, and its ports are free.")]


def _ask(context: Context, server: Literal["staff", "gateway", "operator"]) -> Finding | None:
    address = context.folder.address_of(server)
    silent = fail(f"Nothing answers at {server}.listen, {address}: the table's log says why.")
    if address is None:
        return silent
    if server == "staff":
        with contextlib.suppress(OSError), socket.create_connection(address, PATIENCE_S):
            return None
        return silent
    if (answer := get(address, "/readyz")) is None:
        return silent
    if answer[0] != 200:
        return fail(
            f"http://{address}/readyz says that the table is not ready ({answer[1].strip()}): "
            "make room on its disk if that is full, or else read its log."
        )
    return None
