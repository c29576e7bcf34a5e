"""`croupier probe`: the technician's view of a card reader."""

import contextlib
import json
import queue
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from croupier.errors import CroupierError
from drivers import DriverError
from drivers.capture import Read, format_read
from drivers.code_map import format_code_map, load_code_map
from drivers.codes import CUT, DECK
from drivers.reading import CodecOptions, Reading

_SHOWN_BYTES = 32


def run(
    port: Annotated[
        str | None,
        typer.Argument(help="A device, COM3, socket://HOST:PORT or rfc2217://HOST:PORT."),
    ] = None,
    protocol: Annotated[
        str, typer.Option(help="line, beetek, ssi, angel-eye, or an installed driver.")
    ] = "line",
    baud: Annotated[
        int | None, typer.Option(min=50, max=4_000_000, help="If not the protocol's usual rate.")
    ] = None,
    code_map: Annotated[Path | None, typer.Option(help="A CSV file of codes and cards.")] = None,
    record: Annotated[
        Path | None, typer.Option(help="Save the bytes, for `croupier-sim shoe --play`.")
    ] = None,
    make_map: Annotated[
        Path | None, typer.Option(help="Write a code map, from one deck scanned in order.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Show what a card reader sends, until Ctrl-C. With no port, list this machine's ports."""
    if port is None:
        if record or make_map:
            raise typer.BadParameter("name the port to read", param_hint="PORT")
        _list_ports(as_json)
        return
    for path in (record, make_map):
        if path and path.exists():
            raise CroupierError(f"{path} exists already: move it, or choose another name.")
        if path and not path.parent.is_dir():
            raise CroupierError(f"There is no folder {path.parent} to write {path.name} in.")
    try:
        options = CodecOptions(load_code_map(code_map, pipe_ok=True) if code_map else {})
        with _listening(port, protocol, options, baud, record) as readings:
            if make_map:
                _make_map(readings, make_map)
            else:
                for reading in readings:
                    print(_as_json(reading) if as_json else _as_text(reading), flush=True)
    except DriverError as error:
        raise CroupierError(str(error)) from error


def _list_ports(as_json: bool) -> None:
    from drivers.adapters import adapters, stable_name

    found = adapters()
    for device, description, *_ in found:
        name = stable_name(device)
        if as_json:
            print(json.dumps({"port": name, "device": device, "description": description}))
        else:
            print(f"{device}  {description}" + (f"\n  lasting name: {name}" * (name != device)))
    if not found:
        print("This machine has no serial port: plug in the reader's adapter.", file=sys.stderr)


@contextlib.contextmanager
def _listening(
    port: str, protocol: str, options: CodecOptions, baud: int | None, record: Path | None
) -> Iterator[Iterator[Reading]]:
    """The reader's readings, until Ctrl-C or SIGTERM. Each is acknowledged once it is shown."""
    from drivers.link import SerialLink
    from drivers.probing import Tap
    from drivers.registry import make_codec

    codec = make_codec(protocol, options)
    inbox: queue.SimpleQueue[list[Reading] | Read | None] = queue.SimpleQueue()
    link = SerialLink(port, Tap(codec, protocol, baud or codec.baud, inbox.put), inbox.put)

    def readings(save: Callable[[Read], object]) -> Iterator[Reading]:
        for _ in ("until a signal", "until all that was read is shown"):
            while (item := inbox.get()) is not None:
                if isinstance(item, Read):
                    save(item)
                else:
                    yield from (reading for reading in item if reading.kind != "reply")
                    link.acknowledge(item)
            link.stop()
            inbox.put(None)

    with contextlib.ExitStack() as stack:
        capture = stack.enter_context(record.open("x", buffering=1)) if record else None
        for number in (signal.SIGINT, signal.SIGTERM):
            before = signal.signal(number, lambda *_: inbox.put(None))
            stack.callback(signal.signal, number, before)
        link.start()
        stack.callback(link.stop)
        yield readings(lambda read: capture and capture.write(format_read(read)))


def _as_json(reading: Reading) -> str:
    fields = {
        "kind": reading.kind,
        "card": reading.card,
        "detail": reading.detail,
        "raw": reading.raw.hex(" ").upper(),
    }
    return json.dumps({k: v for k, v in fields.items() if v}, separators=(",", ":"))


def _as_text(reading: Reading) -> str:
    parts = [f"{reading.kind:8}{reading.card or '':2}"]
    if raw := reading.raw[:_SHOWN_BYTES]:
        text = "".join(chr(byte) if 0x20 <= byte < 0x7F else "." for byte in raw)
        more = " ..." if len(reading.raw) > len(raw) else ""
        parts.append(f"{raw.hex(' ').upper()}{more}  |{text}|")
    return "  ".join([*parts, reading.detail]).rstrip()


def _make_map(readings: Iterator[Reading], path: Path) -> None:
    from drivers.probing import DeckScan

    scan = DeckScan()
    print("Scan one deck, ace to king of spades, then hearts, diamonds and clubs.", flush=True)
    for reading in readings:
        if reading.kind in ("online", "offline", "notice"):
            print(reading.detail)
        else:
            wanted = scan.wanted
            print(scan.take(reading) or f"{reading.code} is {wanted}.")
        if scan.has_whole_deck:
            path.write_text(format_code_map(scan.code_map), encoding="utf-8")
        if scan.wanted is None:
            break
        cut_card = "the cut card, or press Ctrl-C if it has no code"
        print(f"Scan {cut_card if scan.wanted == CUT else scan.wanted}.", flush=True)
    if not scan.has_whole_deck:
        raise CroupierError(
            f"Only {len(scan.code_map)} of {len(DECK)} cards were scanned, so no map was written."
        )
    print(f"Wrote {len(scan.code_map)} codes to {path}.")
