"""A demo's folder: an ordinary table, with a simulated shoe and its staff."""

import asyncio
import contextlib
import json
import random
import secrets
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from croupier.admin.new_table import make_table
from croupier.auth.roster import Roster
from croupier.cli.demos.video import DemoVideo
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.table.state import StaffRole
from croupier.wire.address import Address

TABLE_ID: Final = "demo"
CROUPIER: Final[StaffRole] = "croupier"
SUPERVISOR: Final[StaffRole] = "supervisor"
START_PATIENCE_S: Final = 120

_MARK: Final = "# Written by `croupier demo`, each time that it runs here."
_QUICK_CYCLE: Final = "\n[timed]\nbetting_s = 0.01\npause_s = 0\ndraw_s = 0.02\n"
_handed_out: Final[set[Address]] = set()


class Wallet(NamedTuple):
    casino: str
    address: Address
    secret: str

    @property
    def settings(self) -> str:
        return (
            f'\n[[casino]]\nid = "{self.casino}"\nurl = "http://{self.address}/wallet"\n'
            f'secret = "{self.secret}"\n\n[currencies]\nJPY = 100\n'
        )


class DemoTable(NamedTuple):
    id: str
    folder: Folder
    pin: str
    shoe_port: str
    gateway: Address
    operator: Address
    video: DemoVideo | None

    async def until_ready(self) -> None:
        try:
            async with asyncio.timeout(START_PATIENCE_S):
                while not self.folder.addresses.exists():  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise CroupierError("The table did not start in two minutes.") from None


def prepare(
    path: Path,
    *,
    timed: bool,
    full_speed: bool,
    protocol: str = "line",
    repeat_ms: int = 0,
    table_id: str = TABLE_ID,
    wallet: Wallet | None = None,
    studio: Address | None = None,
    croupiers: Sequence[str] = (CROUPIER,),
    filmed: bool = False,
) -> DemoTable:
    """Make a table, or take up that of an earlier demo. A real table is never touched."""
    folder = Folder(path.absolute())
    if not folder.settings.exists():
        make_table(path)
    elif not folder.settings.read_bytes().startswith(_MARK.encode()):
        raise CroupierError(f"{path} holds a table that is not a demo's: name another folder.")
    elif _answers(folder.address_of("staff")):
        raise CroupierError(f"The table in {path} is running: stop it, or name another folder.")
    gateway, staff, operator, box = free_addresses(4)
    port = f"socket://{box}" if sys.platform == "win32" else str(folder.path / "shoe")
    video = DemoVideo(folder, table_id, *free_addresses(6)) if filmed else None
    framing = f'frame_origins = ["http://{wallet.address}"]\n' if wallet else ""
    folder.settings.write_text(
        f"{_MARK}\n\n"
        f'[table]\nid = "{table_id}"\nmode = "{"timed" if timed else "live"}"\n\n'
        f'[shoe]\nport = {json.dumps(port, ensure_ascii=False)}\nprotocol = "{protocol}"\n'
        f"repeat_ms = {repeat_ms}\n\n"
        f'[gateway]\nlisten = "{gateway}"\n{framing}\n'
        f'[staff]\nlisten = "{staff}"\n\n'
        f'[operator]\nlisten = "{operator}"\n'
        + (_QUICK_CYCLE if timed and full_speed else "")
        + (wallet.settings if wallet else "")
        + (video.settings if video else "")
        + (f'\n[studio]\nurl = "nats://{studio}"\n' if studio else ""),
        encoding="utf-8",
    )
    # A demo that was killed leaves these, and its pty's number may be another's by now.
    folder.addresses.unlink(missing_ok=True)
    if (folder.path / "shoe").is_symlink():
        (folder.path / "shoe").unlink()
    pin = _enrol_staff(Roster(folder.staff), croupiers)
    return DemoTable(table_id, folder, pin, port, gateway, operator, video)


def _enrol_staff(roster: Roster, croupiers: Sequence[str]) -> str:
    pin = f"{secrets.randbelow(10**6):06}"
    for name, role in (dict.fromkeys(croupiers, CROUPIER) | {SUPERVISOR: SUPERVISOR}).items():
        if roster.find(name):
            roster.set_pin(name, pin)
        else:
            roster.add(name, role, pin)
    return pin


def _answers(address: Address | None) -> bool:
    if address is not None:
        with contextlib.suppress(OSError), socket.create_connection(address, timeout=2):
            return True
    return False


def free_addresses(count: int) -> list[Address]:
    """Away from a real table's ports, and below those that the system hands to clients."""
    free: set[Address] = set()
    for _ in range(1000):
        address = Address("127.0.0.1", random.SystemRandom().randrange(20_000, 32_000))
        with contextlib.suppress(OSError), socket.socket() as trial:
            trial.bind(address)
            free |= {address} - _handed_out
        if len(free) == count:
            _handed_out.update(free)
            return sorted(free)
    raise CroupierError("The demo cannot listen on 127.0.0.1: check the loopback interface.")
