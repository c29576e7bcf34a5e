"""`croupier-sim trial`: a faulty shoe at a real table, and its journal against the true cards."""

import asyncio
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Final, NamedTuple, TypeAlias

import typer

from croupier.child import until_signalled
from croupier.cli.demos.children import Children
from croupier.cli.demos.folder import CROUPIER, SUPERVISOR, DemoTable, free_addresses, prepare
from croupier.errors import CroupierError
from croupier.game.cards import Card
from croupier.journal.audit import audit
from croupier.journal.reader import JournalReader
from croupier.settings import ShoeSettings, load_settings
from drivers.code_map import format_code_map
from simulators.dealer.duty import Duty, SignIn, on_duty
from simulators.dealer.shift import Dealt
from simulators.options import (
    CheckByte,
    EndMs,
    FaultKinds,
    FaultRate,
    Framing,
    Heartbeats,
    NoReads,
    Seed,
    UniqueCodes,
)
from simulators.shoe.devices import DEVICES, make_device
from simulators.shoe.faults import FaultDice
from simulators.shoe.habits import reader_settings, tagged_shoe

Rows: TypeAlias = tuple[int, tuple[Card, ...], tuple[Card, ...]]

ROUTINE: Final = frozenset({"new-shoe", "open", "close", "confirm", "count-repeat", "approve"})
"""All that a coup with no fault may take. At full speed, equal neighbours look like repeats."""
WITNESS_LAG_S: Final = 2


class Safeguards(NamedTuple):
    witness: str | None
    """Its protocol."""
    second_person: bool


def run(
    protocols: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PROTOCOL]...", help=f"Of {', '.join(DEVICES)}. All, if none."),
    ] = None,
    coups: Annotated[int, typer.Option(min=1, help="How many for each protocol.")] = 1000,
    seed: Seed = 1,
    fault_rate: FaultRate = 0.05,
    only: FaultKinds = None,
    framing: Framing = None,
    no_read: NoReads = None,
    ignore: Heartbeats = None,
    end_ms: EndMs = 0,
    check: CheckByte = None,
    unique_codes: UniqueCodes = False,
    witness: Annotated[
        str | None,
        typer.Option(metavar="PROTOCOL", help="Add a second reader, with faults of its own."),
    ] = None,
    second_person: Annotated[
        bool, typer.Option("--second-person", help="Have a supervisor approve each judgement.")
    ] = False,
) -> None:
    """Deal from a faulty shoe to a throwaway table, and check its journal against the true cards.

    The flags for a reader's habits set both the shoe and the table's settings.
    Prints a line of JSON for each protocol. Exits 1 at the first that fails.
    """
    habits = {
        "framing": framing,
        "no_read": no_read,
        "ignore": ignore,
        "end_ms": end_ms,
        "check": check,
        "unique_codes": unique_codes,
        "code_map": unique_codes and "tags.csv",
    }
    # What cannot be tried is refused before any is dealt.
    readers = [reader_settings(protocol=each, **habits) for each in protocols or DEVICES]
    for protocol in (*(reader.protocol for reader in readers), *filter(None, [witness])):
        make_device(protocol, seed)
    for reader in readers:
        protocol = reader.protocol
        dice = FaultDice(seed, fault_rate, only or ())
        truth, results = _try(reader, Safeguards(witness, second_person), coups, seed, dice)
        failures = list(find_failures(truth, results))
        print(json.dumps({"protocol": protocol, **_tally(truth), "failures": len(failures)}))
        sys.stdout.flush()
        if failures:
            raise CroupierError(failures[0])


def find_failures(truth: Sequence[Dealt], results: Sequence[Rows]) -> Iterator[str]:
    """The dealer mends whatever differs, so right results alone would not clear the driver."""
    for true, result in zip_longest((each[:3] for each in truth), results):
        if true != result:
            yield f"The table recorded {result}, where the shoe dealt {true}."
    # A fault on a coup's last card may only come to light in the next.
    follows_a_fault = False
    for dealt in truth:
        has_fault = bool(dealt.faults or dealt.witness_faults)
        if not (has_fault or follows_a_fault) and (cures := set(dealt.commands) - ROUTINE):
            yield f"Coup {dealt.coup} had no fault, yet needed {', '.join(sorted(cures))}."
        follows_a_fault = has_fault


def _try(
    reader: ShoeSettings, safeguards: Safeguards, coups: int, seed: int, dice: FaultDice
) -> tuple[list[Dealt], list[Rows]]:
    truth: list[Dealt] = []
    with tempfile.TemporaryDirectory(prefix="croupier-") as path:
        table = _prepare(Path(path), reader, safeguards, seed)
        duty = Duty(SignIn(CROUPIER, table.pin), SignIn(SUPERVISOR, table.pin), seed, dice, True)
        with Children(table.folder.path, {}) as children:
            children.start("table", "croupier", "serve", table.folder.path)
            asyncio.run(until_signalled(children.beside(_deal(table, duty, coups, truth))))
        if len(truth) < coups:
            raise KeyboardInterrupt
        return truth, _audited_results(table.folder.journal)


def _prepare(path: Path, reader: ShoeSettings, safeguards: Safeguards, seed: int) -> DemoTable:
    table = prepare(
        path, timed=False, full_speed=True, protocol=reader.protocol, repeat_ms=reader.repeat_ms
    )
    habits = reader.model_dump(exclude_defaults=True, exclude={"protocol"})
    lines = "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in habits.items())
    text = table.folder.settings.read_text("utf-8")
    if safeguards.second_person:
        text = text.replace("[table]\n", "[table]\nsecond_person = true\n")
    if safeguards.witness:
        is_box = table.shoe_port.startswith("socket://")
        port = f"socket://{free_addresses(1)[0]}" if is_box else str(table.folder.path / "witness")
        text += f"\n[witness]\nport = {json.dumps(port, ensure_ascii=False)}\n"
        text += f'protocol = "{safeguards.witness}"\nlag_s = {WITNESS_LAG_S}\n'
    table.folder.settings.write_text(text.replace("[shoe]\n", f"[shoe]\n{lines}"), "utf-8")
    if reader.code_map:
        table.folder.file(reader.code_map).write_text(format_code_map(tagged_shoe(seed)))
    return table


async def _deal(table: DemoTable, duty: Duty, coups: int, truth: list[Dealt]) -> None:
    await table.until_ready()
    async with on_duty(table.folder, load_settings(table.folder.settings), duty) as shift:
        for _ in range(coups):
            truth.append(await shift.deal_a_coup())


def _audited_results(path: Path) -> list[Rows]:
    with JournalReader.open(path) as journal:
        audit(journal)
        events = [json.loads(body) for _, body in journal.public(0, sys.maxsize)]
    results = (event for event in events if event["type"] == "result")
    return [(each["coup"], tuple(each["black"]), tuple(each["red"])) for each in results]


def _tally(truth: Sequence[Dealt]) -> dict[str, object]:
    return {
        "coups": len(truth),
        "cards": sum(len(each.black + each.red) for each in truth),
        "faults": dict(Counter(fault for each in truth for fault in each.faults).most_common()),
        "witness_faults": dict(
            Counter(fault for each in truth for fault in each.witness_faults).most_common()
        ),
        "commands": dict(Counter(name for each in truth for name in each.commands).most_common()),
        "by_eye": sum(each.by_eye for each in truth),
    }
