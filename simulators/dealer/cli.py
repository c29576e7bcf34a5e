"""`croupier-sim dealer`."""

import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from croupier.child import until_signalled
from croupier.cli.pin import read_pin
from croupier.client.staff import Staff, signed_in
from croupier.client.target import Target, find_table
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import load_settings
from drivers.code_map import load_code_map
from simulators.dealer.hands import Hands
from simulators.dealer.shift import FULL_SPEED, HUMAN, Shift
from simulators.options import Fast, FaultKinds, FaultRate, Seed
from simulators.shoe.cable import Cable
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import make_device
from simulators.shoe.faults import FaultDice, Scanner

SUPERVISOR_PIN = "CROUPIER_SUPERVISOR_PIN"
ONLINE_PATIENCE_S = 15


def run(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A running table's folder.")],
    name: Annotated[str, typer.Option("--as", help="The croupier. The PIN is as for `ctl`.")],
    supervisor: Annotated[
        str | None,
        typer.Option(help=f"Who corrects a misread card. The same PIN, or ${SUPERVISOR_PIN}."),
    ] = None,
    coups: Annotated[int | None, typer.Option(min=1, help="Stop after this many results.")] = None,
    seed: Seed = 1,
    fault_rate: FaultRate = 0,
    only: FaultKinds = None,
    fast: Fast = False,
) -> None:
    """Deal at a table, from a simulated shoe on the port that its table.toml names.

    Prints the true cards of each confirmed coup, as JSON.
    """
    folder = Folder.existing(directory)
    settings = load_settings(folder.settings)
    if settings.table.mode == "timed":
        raise CroupierError("A timed table deals by itself, and needs no dealer.")
    shoe = settings.shoe
    code_map = load_code_map(folder.file(shoe.code_map)) if shoe.code_map else None
    device = make_device(shoe.protocol, seed, code_map)
    dice = FaultDice(seed, fault_rate, only or ())
    hands = Hands(Shoe(seed), Scanner(device, seed), dice, continuous=settings.table.continuous)
    target, pin = find_table(str(directory)), read_pin()

    async def work() -> None:
        async with contextlib.AsyncExitStack() as stack:
            croupier = await stack.enter_async_context(signed_in(target, name, pin))
            cable = Cable(shoe.port, device, None if fast else shoe.baud or device.baud)
            await stack.enter_async_context(cable)
            await _await_table(cable)
            on_call = _OnCall(stack, target, supervisor, os.environ.get(SUPERVISOR_PIN) or pin)
            shift = Shift(croupier, on_call.fetch, hands, cable, FULL_SPEED if fast else HUMAN)
            await _print_coups(shift, coups or sys.maxsize)

    asyncio.run(until_signalled(work()))


class _OnCall:
    """A supervisor, who signs in when first needed."""

    def __init__(
        self, stack: contextlib.AsyncExitStack, target: Target, name: str | None, pin: str
    ) -> None:
        self._stack = stack
        self._session = signed_in(target, name, pin) if name else None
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


async def _print_coups(shift: Shift, count: int) -> None:
    for left in reversed(range(count)):
        print(json.dumps((await shift.deal_a_coup())._asdict()), flush=True)
        if left:
            await shift.show_the_result()
