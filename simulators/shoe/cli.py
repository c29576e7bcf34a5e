"""`croupier-sim shoe`."""

import asyncio
import itertools
import json
import os
import sys
import threading
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import Annotated

import typer

from croupier.child import until_signalled
from croupier.errors import CroupierError
from drivers.capture import Read, load_capture
from drivers.code_map import load_code_map
from drivers.text import decode_text
from simulators.options import (
    CheckByte,
    EndMs,
    Fast,
    FaultKinds,
    FaultRate,
    Framing,
    Heartbeats,
    NoReads,
    Seed,
    UniqueCodes,
)
from simulators.shoe.cable import Cable
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import Send, make_device
from simulators.shoe.faults import FaultDice, Pause, Scanner
from simulators.shoe.habits import Habits, reader_settings
from simulators.shoe.script import ScriptedShoe, Step, load_script, parse_line

BETWEEN_CARDS_S = 0.4


def run(
    port: Annotated[
        str | None,
        typer.Argument(help="A path to link to a new pty, or socket://HOST:PORT to listen on."),
    ] = None,
    protocol: Annotated[str, typer.Option(help="line, beetek, ssi or angel-eye.")] = "line",
    seed: Seed = 1,
    coups: Annotated[int | None, typer.Option(min=1, help="Deal this many coups.")] = None,
    script: Annotated[
        Path | None, typer.Option(help="Deal the cards and faults in a file.")
    ] = None,
    play: Annotated[Path | None, typer.Option(help="Play back a capture from a probe.")] = None,
    fault_rate: FaultRate = 0,
    only: FaultKinds = None,
    fast: Fast = False,
    baud: Annotated[int | None, typer.Option(min=50, help="If not the usual rate.")] = None,
    code_map: Annotated[Path | None, typer.Option(help="Send the codes of this map.")] = None,
    continuous: Annotated[
        bool, typer.Option("--continuous", help="Shuffle after every coup.")
    ] = False,
    framing: Framing = None,
    no_read: NoReads = None,
    ignore: Heartbeats = None,
    end_ms: EndMs = 0,
    check: CheckByte = None,
    unique_codes: UniqueCodes = False,
    spaced: Annotated[
        bool, typer.Option("--spaced", help="Put spaces between the bytes of a tag.")
    ] = False,
    sleeps: Annotated[
        bool, typer.Option("--sleeps", help="With ssi, lose the first byte of each request.")
    ] = False,
) -> None:
    """Be a card reader on a pty or a TCP port. Prints the port, then each true card, as JSON.

    It starts when a host opens the port.
    With nothing to deal it reads a script from standard input, where Enter draws a card.
    """
    if sum(source is not None for source in (coups, script, play)) > 1:
        raise typer.BadParameter("choose one of --coups, --script and --play")
    settings = reader_settings(
        protocol=protocol,
        code_map=code_map and str(code_map),
        framing=framing,
        no_read=no_read,
        ignore=ignore,
        end_ms=end_ms,
        check=check,
        unique_codes=unique_codes,
    )
    habits = Habits.of(settings)._replace(spaces_bytes=spaced, sleeps=sleeps)
    codes = load_code_map(code_map, pipe_ok=True) if code_map else None
    device = make_device(protocol, seed, codes, habits)
    scanner = Scanner(device, seed)
    dice = FaultDice(seed, fault_rate, only or ())
    shoe = ScriptedShoe(Shoe(seed), scanner, dice, continuous=continuous)
    capture = load_capture(play) if play else []
    pause_s = 0 if fast else BETWEEN_CARDS_S
    steps: Iterable[Step] = load_script(script) if script else ()
    if coups:
        steps = itertools.repeat(Step("coup"), coups)

    async def work() -> None:
        async with Cable(port, device, None if fast else baud or device.baud) as cable:
            _print(port=cable.outlet.name)
            await cable.outlet.host_present.wait()
            await _play_back(cable, capture)
            await _deal(cable, shoe, steps, pause_s)
            if not (coups or script or play):
                async for typed in _typed_steps():
                    await _deal(cable, shoe, typed, pause_s)
            await cable.perform(scanner.flush())

    asyncio.run(until_signalled(work()))


def _print(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


async def _play_back(cable: Cable, capture: list[Read]) -> None:
    for pause_s, data in capture:
        await cable.perform([Pause(pause_s), Send(data)])


async def _deal(cable: Cable, shoe: ScriptedShoe, steps: Iterable[Step], pause_s: float) -> None:
    for step in steps:
        for acts, card, fault in shoe.play(step):
            await cable.perform(acts)
            if card:
                _print(card=card, fault=fault)
                await asyncio.sleep(pause_s)
        await asyncio.sleep(step.seconds)


async def _typed_steps() -> AsyncIterator[list[Step]]:
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        # Unbuffered, since a thread that holds the buffer's lock aborts Python at its exit.
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0) as typed:
            for line in itertools.chain(typed, [b""]):
                if not loop.is_closed():
                    loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    for number in itertools.count(1):
        if not (line := await lines.get()):
            return
        try:
            yield parse_line(decode_text(line).strip() or "draw", number)
        except CroupierError as error:
            if not sys.stdin.isatty():
                raise
            print(error, file=sys.stderr)
