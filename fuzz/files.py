"""Files that people write: settings, card lists, code maps, captures and shoe scripts."""

import contextlib
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Final, TypeVar

from croupier.errors import CroupierError
from croupier.game.card_list import parse_card_list
from croupier.game.cards import DECK, DECKS, parse_card
from croupier.game.coup import split_coups
from croupier.settings import load_settings
from drivers import DriverError
from drivers.capture import format_read, load_capture
from drivers.code_map import format_code_map, load_code_map
from drivers.codes import CUT
from drivers.line import LineCodec
from drivers.reading import CodecOptions
from drivers.text import decode_text, read_text
from fuzz.target import Target, check_message
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import DEVICES, make_device
from simulators.shoe.faults import Fault, FaultDice, Scanner
from simulators.shoe.script import WORDS, ScriptedShoe, load_script

T = TypeVar("T")


def _load(loader: Callable[[Path], T], data: bytes) -> T | None:
    """What a file holds, or None if it is plainly refused."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        try:
            return loader(Path(file.name))
        except (CroupierError, DriverError, OSError) as refusal:
            check_message(str(refusal))
            return None


def _load_however_saved(loader: Callable[[Path], T], data: bytes) -> T | None:
    loaded = _load(loader, data)
    if loaded is not None and "\x1a" not in (text := decode_text(data)):
        assert _load(loader, re.sub(r"\r\n?|\n", "\r\n", text).encode("utf-16")) == loaded
    return loaded


def check_card_list(data: bytes) -> None:
    loaded = _load_however_saved(lambda path: parse_card_list(read_text(path)), data)
    if loaded is None:
        return
    copies = Counter(loaded.cards)
    assert copies.keys() <= set(DECK)
    assert max(copies.values(), default=0) <= DECKS
    assert parse_card_list(" ".join(loaded.cards)).cards == loaded.cards
    coups, left_over = split_coups(loaded.cards)
    assert (*(card for coup in coups for card in coup.cards), *left_over) == loaded.cards
    # No card is passed over in silence, unless it is in a remark.
    for number, line in enumerate(re.split(r"\r\n?|\n", decode_text(data)), 1):
        for word in re.split(r"[ ,;]", line) if "#" not in line else ():
            with contextlib.suppress(ValueError):
                copies[parse_card(word)] -= number not in loaded.titles
    assert min(copies.values(), default=0) >= 0


def check_code_map(data: bytes) -> None:
    if (code_map := _load_however_saved(load_code_map, data)) is None:
        return
    assert _load(load_code_map, format_code_map(code_map).encode()) == code_map
    scanner = LineCodec(CodecOptions(code_map, repeat_ms=0))
    for code, card in code_map.items():
        assert card in (*DECK, CUT)
        readings = scanner.feed(f"{code}\r".encode(), 0)
        assert [each.card or each.kind.upper() for each in readings] == [card], (code, readings)


def check_capture(data: bytes) -> None:
    if (reads := _load_however_saved(load_capture, data)) is None:
        return
    assert all(read.data and read.pause_s >= 0 for read in reads)
    again = _load(load_capture, "".join(map(format_read, reads)).encode())
    assert again is not None
    for read, copy in zip(reads, again, strict=True):
        assert copy.data == read.data
        assert abs(copy.pause_s - read.pause_s) < 0.001


def check_script(data: bytes) -> None:
    if (steps := _load_however_saved(load_script, data)) is None:
        return
    protocol = sorted(DEVICES)[len(data) % len(DEVICES)]
    scanner = Scanner(make_device(protocol, 1), 1)
    shoe = ScriptedShoe(Shoe(1), scanner, FaultDice(1), continuous=False)
    for step in steps:
        assert step.word in (*WORDS, "wait", *DECK), step
        assert 0 <= step.seconds < 100_000
        dealt = [(drawn.card, drawn.fault) for drawn in shoe.play(step) if drawn.card]
        if step.word in DECK:
            assert dealt == [(step.word, step.fault)]
        else:
            assert bool(dealt) == (step.word in ("draw", "coup"))


def check_settings(data: bytes) -> None:
    if (settings := _load(load_settings, data)) is not None:
        assert settings.for_the_record()["table.id"] == f'"{settings.rules.table}"'


TARGETS: Final = {
    "settings": Target(
        check_settings,
        [b'table.cut = 0x20 # [\n[[publish]]\nkind = """a"""\nb = {c = [1.5, \'d\']}\n'],
    ),
    "card-list": Target(
        check_card_list,
        [
            "Shoe of Friday\ncard\nKS QH JD AC\n# a remark\n10h,TS;9♣\n2d\n".encode(),
            b'sep=;\r\n"AS";"AS";"AS"\r\n',
            "AS\tKH\n".encode("utf-16"),
        ],
    ),
    "code-map": Target(
        check_code_map,
        [
            "Blue deck\ncode,card\n0417,AS\n0418,10♥\n\n0999,cut\n".encode(),
            b'card;code;note\nks;\'7;x\nqh;="08";y\njd;]C0A1;z\n',
            '"A1"\t"KD"\r\n'.encode("utf-16"),
        ],
    ),
    "capture": Target(check_capture, [b"# +1.250\n41 53 0D\n# a note\n# +0.001\n0530 # seq\n"]),
    "script": Target(
        check_script,
        [f"KS, 10♥; wait 1.5 # a note\n{' '.join(WORDS)}\n{' AS '.join(Fault)}\n".encode()],
    ),
}
