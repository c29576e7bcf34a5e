"""`croupier-sim dealer`."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from croupier.child import until_signalled
from croupier.cli.pin import read_pin
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import Settings, load_settings
from simulators.dealer.duty import Duty, SignIn, on_duty
from simulators.options import Fast, FaultKinds, FaultRate, Seed
from simulators.shoe.faults import FaultDice

SUPERVISOR_PIN = "CROUPIER_SUPERVISOR_PIN"


def run(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A running table's folder.")],
    name: Annotated[str, typer.Option("--as", help="The croupier. The PIN is as for `ctl`.")],
    supervisor: Annotated[
        str | None,
        typer.Option(help=f"Who corrects and approves. The same PIN, or ${SUPERVISOR_PIN}."),
    ] = None,
    relief: Annotated[
        list[str] | None,
        typer.Option(
            help="A croupier to go on as, when the table is handed over to them. The same PIN."
        ),
    ] = None,
    coups: Annotated[int | None, typer.Option(min=1, help="Stop after this many results.")] = None,
    seed: Seed = 1,
    fault_rate: FaultRate = 0,
    only: FaultKinds = None,
    fast: Fast = False,
) -> None:
    """Deal at a table, from a simulated shoe on the port that its table.toml names.

    If it has a witness, that is simulated too, with faults of its own.
    Prints the true cards of each confirmed coup, as JSON.
    """
    folder = Folder.existing(directory)
    settings = load_settings(folder.settings)
    if settings.table.mode == "timed":
        raise CroupierError("A timed table deals by itself, and needs no dealer.")
    pin = read_pin()
    on_call = SignIn(supervisor, os.environ.get(SUPERVISOR_PIN) or pin) if supervisor else None
    duty = Duty(
        SignIn(name, pin),
        on_call,
        seed,
        FaultDice(seed, fault_rate, only or ()),
        fast,
        [SignIn(each, pin) for each in relief or ()],
    )
    asyncio.run(until_signalled(_print_coups(folder, settings, duty, coups or sys.maxsize)))


async def _print_coups(folder: Folder, settings: Settings, duty: Duty, count: int) -> None:
    async with on_duty(folder, settings, duty) as shift:
        for left in reversed(range(count)):
            print(json.dumps((await shift.deal_a_coup())._asdict()), flush=True)
            if left:
                await shift.show_the_result()
