"""`croupier probe`: the technician's view of a card reader."""

import json
import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from croupier.errors import CroupierError
from drivers import DriverError
from drivers.code_map import load_code_map
from drivers.reading import Reading

if TYPE_CHECKING:
    from croupier.settings import ShoeSettings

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
    repeat_ms: Annotated[
        int | None, typer.Option(help="The same code again within this is a suspected repeat.")
    ] = None,
    framing: Annotated[
        str | None, typer.Option(help="Data bits, parity and stop bits, such as 7E1.")
    ] = None,
    flow: Annotated[str | None, typer.Option(help="none or rtscts.")] = None,
    rts: Annotated[
        bool | None, typer.Option("--rts/--no-rts", help="Hold RTS high or low.")
    ] = None,
    dtr: Annotated[
        bool | None, typer.Option("--dtr/--no-dtr", help="Hold DTR high or low.")
    ] = None,
    no_read: Annotated[
        list[str] | None, typer.Option(help="A word for a failed read. May be repeated.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(help="A message that is no card; * is any text. Likewise.")
    ] = None,
    end_ms: Annotated[int | None, typer.Option(help="This much silence ends a code.")] = None,
    check: Annotated[str | None, typer.Option(help="xor, for a check byte after ETX.")] = None,
    unique_codes: Annotated[
        bool, typer.Option("--unique-codes", help="Each physical card has a code of its own.")
    ] = False,
    keyboard: Annotated[
        str | None, typer.Option(help="us, fr or de: the layout of a scanner in keyboard mode.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(help="Save the bytes, for `croupier-sim shoe --play`.")
    ] = None,
    make_map: Annotated[
        Path | None, typer.Option(help="Write a code map, from cards scanned in order.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with a map that was left unfinished.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Show what a card reader sends, until Ctrl-C. With no port, list this machine's ports.

    It ends by printing the [shoe] block that fits what it saw.
    """
    if resume and not make_map:
        raise typer.BadParameter("name the map with --make-map", param_hint="--resume")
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
    # With no map, unique codes can still be watched: the block then says that it lacks one.
    map_name = make_map or code_map or (os.devnull if unique_codes else None)
    shoe = _settings(
        port=port,
        protocol=protocol,
        baud=baud,
        code_map=map_name and str(map_name),
        repeat_ms=repeat_ms,
        framing=framing,
        flow=flow,
        rts=rts,
        dtr=dtr,
        no_read=no_read,
        ignore=ignore,
        end_ms=end_ms,
        check=check,
        unique_codes=unique_codes,
        keyboard=keyboard,
    )
    try:
        codes = load_code_map(code_map, pipe_ok=True) if code_map else {}
        _probe(shoe, codes, record, make_map, resume=resume, as_json=as_json)
    except DriverError as error:
        raise CroupierError(str(error)) from error


def _settings(**given: Any) -> "ShoeSettings":
    """Checked as `serve` would check them."""
    from pydantic import ValidationError

    from croupier.settings import ShoeSettings, explain

    try:
        return ShoeSettings.model_validate({k: v for k, v in given.items() if v is not None})
    except ValidationError as error:
        key = error.errors()[0]["loc"][:1]
        flag = f"--{key[0]}".replace("_", "-").replace("--port", "PORT") if key else None
        message = re.sub(r"^\S* is wrong: ", "", explain(error))
        raise typer.BadParameter(message, param_hint=flag) from None


def _probe(
    shoe: "ShoeSettings",
    codes: dict[str, str],
    record: Path | None,
    map_path: Path | None,
    *,
    resume: bool,
    as_json: bool,
) -> None:
    from croupier.cli.probe.block import shoe_block
    from croupier.cli.probe.mapping import make_map, start_map
    from croupier.cli.probe.session import Session
    from drivers.probing import once_each

    say = partial(print, flush=True)
    maker = map_path and start_map(map_path, unique_codes=shoe.unique_codes, resume=resume)
    with Session(shoe, shoe.codec_options(codes), record, every_code=bool(maker)) as session:
        try:
            if map_path and maker:
                make_map(session, maker, map_path, say)
            else:
                readings = session.readings()
                for reading in once_each(readings) if shoe.unique_codes else readings:
                    say(_as_json(reading) if as_json else _as_text(reading))
        finally:
            session.stop()
            seen = session.tap.diagnosis(code_map=maker.code_map if maker else None)
            block = shoe_block(shoe, seen, session.layouts)
            heading = "For table.toml, going by what was seen:"
            notice = {"kind": "notice", "detail": heading, "settings": block}
            say(_json(notice) if as_json else f"\n# {heading}\n{block}")


def _list_ports(as_json: bool) -> None:
    from drivers.adapters import adapters, stable_name, twins

    found = adapters()
    for each in found:
        name = stable_name(each.device)
        if as_json:
            port = {"port": name, "device": each.device, "description": each.description}
            print(json.dumps(port | {"keyboard": each.is_keyboard}))
            continue
        print(f"{each.device}  {each.description}" + "  (a keyboard)" * each.is_keyboard)
        if name != each.device:
            print(f"  lasting name: {name}")
        if others := twins(each, found):
            print(f"  only its USB socket tells it from {others[0].device}: keep it in that one")
    if not found:
        print("This machine has no serial port or keyboard: plug the reader in.", file=sys.stderr)


def _json(fields: dict[str, Any]) -> str:
    return json.dumps({k: v for k, v in fields.items() if v}, separators=(",", ":"))


def _as_json(reading: Reading) -> str:
    fields = {
        "kind": reading.kind,
        "card": reading.card,
        "detail": reading.detail,
        "raw": reading.raw.hex(" ").upper(),
    }
    return _json(fields)


def _as_text(reading: Reading) -> str:
    parts = [f"{reading.kind:8}{reading.card or '':2}"]
    if raw := reading.raw[:_SHOWN_BYTES]:
        text = "".join(chr(byte) if 0x20 <= byte < 0x7F else "." for byte in raw)
        more = " ..." if len(reading.raw) > len(raw) else ""
        parts.append(f"{raw.hex(' ').upper()}{more}  |{text}|")
    return "  ".join([*parts, reading.detail]).rstrip()
