"""The `[shoe]` block that fits what `probe` saw."""

import contextlib
import json
import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from croupier.settings import ShoeSettings
from drivers.adapters import is_keyboard, is_numbered, stable_name
from drivers.diagnosis import Diagnosis
from drivers.port_options import Layout


def shoe_block(shoe: ShoeSettings, seen: Diagnosis, layouts: list[tuple[Layout, ...]]) -> str:
    """Valid whatever was seen. What no setting is known to cure is left as a comment."""
    keys = shoe.model_dump(exclude_defaults=True)
    notes = []
    if shoe.code_map and Path(shoe.code_map).is_file():
        keys["code_map"] = str(Path(shoe.code_map).resolve())
    elif shoe.code_map:
        keys = {k: v for k, v in keys.items() if k not in ("code_map", "unique_codes")}
        notes.append(
            "Add code_map, once it is in a file." + " Then unique_codes." * shoe.unique_codes
        )
    agreed = (
        [each for each in layouts[0] if all(each in told for told in layouts)] if layouts else []
    )
    if agreed and _is_valid(keys | {"keyboard": agreed[0]}):
        keys["keyboard"] = agreed[0]
        notes += ['If the scanner is set to German, make that keyboard = "de".'] * (len(agreed) > 1)
    elif is_keyboard(shoe.port) and not shoe.keyboard:
        notes.append(
            'If a card is unread, add keyboard = "us", "fr" or "de", as the scanner is set.'
        )
    for text, changes in seen.advice:
        wanted = keys | {k: list(v) if isinstance(v, tuple) else v for k, v in changes.items()}
        if changes and _is_valid(wanted):
            keys = wanted
        else:
            notes.append(text)
    port = _lasting(shoe.port)
    keys = {"port": port, "protocol": shoe.protocol} | keys | {"port": port}
    # JSON's strings, numbers and lists are TOML's too.
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
    comments = [f"# {line}" for note in notes for line in textwrap.wrap(note, 96)]
    return "\n".join(["[shoe]", *lines, *comments, *_doubts(seen, keys)])


def _lasting(port: str) -> str:
    if is_numbered(port) or "/by-id/" in port:
        return stable_name(port)
    return str(Path(port).absolute()) if Path(port).exists() else port


def _is_valid(keys: dict[str, Any]) -> bool:
    with contextlib.suppress(ValidationError):
        return bool(ShoeSettings.model_validate(keys))
    return False


def _doubts(seen: Diagnosis, keys: dict[str, Any]) -> Iterator[str]:
    unknown = [each.code for each in seen.readings if each.kind == "unread" and each.code]
    if unknown:
        command = ["croupier", "probe", keys["port"], *_flags(keys), "--make-map", "deck.csv"]
        yield f"# {unknown[-1]} is no known card. If it is one of your deck's codes, make a map:"
        yield f"#   {shlex.join(command)}"
    elif not any(each.card for each in seen.readings):
        yield "# No card was read, so these settings are untried."


def _flags(keys: dict[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        name = key.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        elif key not in ("port", "code_map"):
            yield from (f"--{name}={each}" for each in (value if type(value) is list else [value]))
