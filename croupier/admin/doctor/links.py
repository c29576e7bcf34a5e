"""The reader's port, and the ports on which the table listens."""

import contextlib
import re
import socket
from collections.abc import Iterator
from typing import Literal

from croupier.admin.doctor.context import PATIENCE_S, Context, Finding, fail, get, ok, warn
from croupier.errors import CroupierError
from croupier.server import preflight
from croupier.wire.address import Address
from drivers import DriverError
from drivers.ports import Port, stable_name


def reader(context: Context) -> Iterator[Finding]:
    shoe = context.settings.shoe
    codec = preflight.reader_codec(context.settings, context.folder)
    if context.settings.table.mode == "timed":
        yield ok("A timed table has no reader.")
        return
    if context.is_running:
        # The port is left alone: a second opening could take a card, or cut the table off.
        if not context.state.shoe_online:
            yield fail(context.state.reader_note or f"The table cannot read {shoe.port}.")
            return
        yield ok(f"The table is reading {shoe.port}.")
    else:
        try:
            Port(shoe.port).open(shoe.baud or codec.baud).close()
        except DriverError as error:
            raise CroupierError(f"shoe.port: {error}") from None
        yield ok(f"{shoe.port} opens. `croupier probe` shows what it reads.")
    if re.fullmatch(r"/dev/tty(USB|ACM)\d+", shoe.port):
        name = stable_name(shoe.port)
        cure = f'set shoe.port = "{name}"' if name != shoe.port else "name it with a udev rule"
        yield warn(f"{shoe.port} may be another device after a reboot: {cure}.")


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
