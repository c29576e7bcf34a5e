"""Putting the simulated dealer on duty at a running table, with a reader on each of its ports."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Final, NamedTuple

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link.staff import Staff, signed_in
from croupier.link.target import Target, find_table
from croupier.settings import Settings, ShoeSettings
from drivers.code_map import load_code_map
from simulators.dealer.hands import Hands
from simulators.dealer.shift import FULL_SPEED, HUMAN, Shift
from simulators.dealer.witness import Witness
from simulators.shoe.cable import Cable
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import make_device
from simulators.shoe.faults import FaultDice, Scanner
from simulators.shoe.habits import Habits

ONLINE_PATIENCE_S: Final = 15


class SignIn(NamedTuple):
    name: str
    pin: str


class Duty(NamedTuple):
    croupier: SignIn
    supervisor: SignIn | None
    seed: int
    dice: FaultDice
    fast: bool
    relief: Sequence[SignIn] = ()


@contextlib.asynccontextmanager
async def on_duty(folder: Folder, settings: Settings, duty: Duty) -> AsyncIterator[Shift]:
    scanner, cable = _reader(folder, settings.shoe, duty.seed, fast=duty.fast)
    hands = Hands(Shoe(duty.seed), scanner, duty.dice, continuous=settings.table.continuous)
    cables, witness = [cable], None
    if settings.witness:
        its_scanner, its_cable = _reader(folder, settings.witness, ~duty.seed, fast=duty.fast)
        witness = Witness(its_scanner, duty.dice.for_the_witness(), its_cable)
        cables.append(its_cable)
    target = find_table(str(folder.path))
    async with contextlib.AsyncExitStack() as stack:
        crew = {
            who.name: _OnCall(stack, target, who).fetch for who in (duty.croupier, *duty.relief)
        }
        croupier = await crew[duty.croupier.name]()
        for each in cables:
            await stack.enter_async_context(each)
        for each in cables:
            await _await_table(each)
        on_call = _OnCall(stack, target, duty.supervisor)
        pace = FULL_SPEED if duty.fast else HUMAN
        yield Shift(croupier, on_call.fetch, hands, cable, pace, witness, crew)


def _reader(
    folder: Folder, section: ShoeSettings, seed: int, *, fast: bool
) -> tuple[Scanner, Cable]:
    code_map = load_code_map(folder.file(section.code_map)) if section.code_map else None
    device = make_device(section.protocol, seed, code_map, Habits.of(section))
    baud = None if fast else section.baud or device.baud
    return Scanner(device, seed), Cable(section.port, device, baud)


class _OnCall:
    """A member of staff, who signs in when first needed."""

    def __init__(self, stack: contextlib.AsyncExitStack, target: Target, who: SignIn | None):
        self._stack = stack
        self._session = signed_in(target, *who) if who else None
        self._staff: Staff | None = None

    async def fetch(self) -> Staff:
        if self._session is None:
            raise CroupierError("This coup needs a supervisor: name one with --supervisor.")
        self._staff = self._staff or await self._stack.enter_async_context(self._session)
        return self._staff


async def _await_table(cable: Cable) -> None:
    try:
        await asyncio.wait_for(cable.outlet.host_present.wait(), ONLINE_PATIENCE_S)
    except TimeoutError:
        raise CroupierError(
            f"The table did not open {cable.outlet.name}: restart it if its port was changed."
        ) from None
