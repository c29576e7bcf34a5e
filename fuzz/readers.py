"""The four codecs, as they are by default and under the settings that change how they read.

An input is what the reader sends, with two additions. A line `pause`, `wait`, `drop` or `restart`
is that happening. And `(…)` is sealed into a frame, since no fuzzer finds a checksum.
"""

import pickle
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from operator import xor
from random import Random
from typing import Final, NamedTuple

from drivers.angel_eye import AngelEyeCodec
from drivers.beetek import BeetekCodec
from drivers.codes import DECK
from drivers.line import LineCodec
from drivers.reading import Codec, CodecOptions, Reading
from drivers.ssi import SsiCodec
from drivers.ssi_packets import ACK
from fuzz.target import Target, check_message
from simulators.shoe.devices import make_device
from simulators.shoe.habits import Habits

MAX_STATE_BYTES: Final = 8_000
MAX_TAG_STATE_BYTES: Final = 100_000

_HAPPENING: Final = re.compile(rb"\n(pause|wait|drop|restart)(?=\n)\n?")
_SECONDS: Final = {b"pause": 0.3, b"wait": 10.0}
_UNSEALED: Final = re.compile(rb"\(([^()]{3,200})\)")
_FRAMING: Final = b" \t\r\n\x0b\x0c\x02\x03"
_TAGS: Final = {"04A23B1C": "7D", "04A23B1D": "7D", "04A23B1E": "QS", "04A23BFF": "CUT"}


class Protocol(NamedTuple):
    name: str
    codec: type[Codec]
    seal: Callable[[bytes], bytes]
    names: Callable[[bytes, str], bool]
    """Whether these bytes name this card, by a second and simpler reading of the protocol."""
    sample: bytes
    options: CodecOptions = CodecOptions()
    habits: Habits = Habits()


def check(protocol: Protocol, data: bytes) -> None:
    parts = _HAPPENING.split(data)
    sent = [_UNSEALED.sub(lambda found: protocol.seal(found[1]), part) for part in parts[::2]]
    readings = _decode(protocol, sent, parts[1::2], lambda whole: [whole] if whole else [])
    assert _decode(protocol, sent, parts[1::2], _in_pieces) == readings
    for reading in readings:
        assert bool(reading.card) == (reading.kind in ("card", "repeat")), reading
        if reading.card:
            assert reading.card in DECK, reading
            assert protocol.names(reading.raw, reading.card), reading
        elif reading.kind not in ("cut", "reply"):
            check_message(reading.detail)
    options = protocol.options
    if options.unique_codes:
        assert all(each.kind != "repeat" and (each.code or not each.card) for each in readings)
    if protocol.name in ("line", "beetek") and not (options.ignore or options.unique_codes):
        blank = _FRAMING + (bytes(0x80 | b for b in _FRAMING) if options.framing[0] == "7" else b"")
        evidence = b"".join(reading.raw for reading in readings)
        assert evidence.translate(None, blank) == b"".join(sent).translate(None, blank)


def _decode(
    protocol: Protocol,
    sent: list[bytes],
    happenings: list[bytes],
    cut: Callable[[bytes], Iterable[bytes]],
) -> list[Reading]:
    codec, now = protocol.codec(protocol.options), 0.0
    codec.opened(now)
    readings: list[Reading] = []
    for data, happening in zip(sent, [*happenings, b"wait"], strict=True):
        readings += [reading for piece in cut(data) for reading in codec.feed(piece, now)]
        most = MAX_TAG_STATE_BYTES if protocol.options.unique_codes else MAX_STATE_BYTES
        assert len(pickle.dumps(codec)) < most
        now += _SECONDS.get(happening, 0)
        readings += codec.tick(now) if happening in _SECONDS else codec.closed(now)
        if happening == b"restart":
            memories = ["", *(each.memory for each in readings if each.memory is not None)]
            codec = protocol.codec(replace(protocol.options, memory=memories[-1]))
    _check_it_recovers(protocol, codec, now)
    return readings


def _in_pieces(data: bytes) -> Iterable[bytes]:
    dice, at = Random(len(data)), 0
    while at < len(data):
        yield data[at : (at := at + dice.choice((1, 1, 2, 7, 60)))]


def _check_it_recovers(protocol: Protocol, codec: Codec, now: float) -> None:
    """Whatever came before, two cards after a silence are read. The first may only resemble it."""
    name = protocol.name
    device = make_device(name, 1, protocol.options.code_map, protocol.habits)
    for card in ("7D", "QS"):
        readings = codec.feed(b"".join(send.data for send in device.card(card)), now)
        readings += codec.tick(now := now + 1) if protocol.options.end_ms else []
        cards = [each.card for each in readings if each.kind == "card"]
        assert cards == [card] or (name, card, cards) == ("angel-eye", "7D", []), readings
        assert name != "ssi" or readings[-1].reply == ACK


def _spellings(card: str) -> tuple[str, ...]:
    number = f"{'SHCD'.index(card[1]) + 1}{'A23456789TJQK'.index(card[0]) + 1:02}0"
    return card, card.replace("T", "10"), number


def _code_names(code: bytes, card: str) -> bool:
    pattern = rf" *(\][a-z][ -~] *)*({'|'.join(_spellings(card))}) *"
    return bool(re.fullmatch(pattern.encode(), code, re.IGNORECASE))


def _seal_checked(code: bytes) -> bytes:
    return b"\x02%s\x03%c" % (code, reduce(xor, code, 3))


def _checked_names(raw: bytes, card: str) -> bool:
    message = raw.lstrip(b"\r\n\t")
    is_sound = message[-2] == 3 and reduce(xor, message) == 0
    return is_sound and _code_names(message[:-2].rstrip(b"\r\n\t"), card)


def _seven_bits_name(raw: bytes, card: str) -> bool:
    is_sound = raw.isascii() or not any(byte.bit_count() % 2 for byte in raw)
    return is_sound and _code_names(bytes(byte & 0x7F for byte in raw[:-1]), card)


def _tag_names(raw: bytes, card: str) -> bool:
    return any(tag.encode() in raw.upper().translate(None, b" :-") for tag in _tags_of(card))


def _tags_of(card: str) -> list[str]:
    return [tag for tag, its_card in _TAGS.items() if its_card == card]


def _beetek_names(raw: bytes, card: str) -> bool:
    name = raw.rpartition(b"<Card:")[2].removesuffix(b">")
    return name.strip().upper().decode() in _spellings(card)[:2]


def _seal_ssi(content: bytes) -> bytes:
    body = bytes([len(content) + 1]) + content
    return body + (-sum(body) % 0x10000).to_bytes(2, "big")


def _ssi_names(raw: bytes, card: str) -> bool:
    code = b""
    while raw:
        packet, raw = raw[: raw[0] + 2], raw[raw[0] + 2 :]
        if packet != _seal_ssi(packet[1:-2]) or packet[1:3] != b"\xf3\x00":
            return False
        code += packet[5:-2]
    return _code_names(code, card)


def _seal_angel_eye(content: bytes) -> bytes:
    return b"\x05%s\x03%02X" % (content, reduce(xor, content, 3))


def _angel_eye_names(raw: bytes, card: str) -> bool:
    byte = 0x80 + 16 * ("DCSH".index(card[1]) + 1) + "A23456789TJQK".index(card[0]) + 1
    return raw == _seal_angel_eye(raw[1:4] + bytes([byte])) and raw[2] in b"Dd"


_HAPPENINGS: Final = b"\npause\n\nwait\n\ndrop\n\nrestart\n"
_PROTOCOLS: Final = (
    Protocol(
        "line",
        LineCodec,
        lambda code: b"\x02%s\x03" % code,
        lambda raw, card: _code_names(raw[:-1], card),
        b"AS\r\n10h\t]C02100\n2100\rNoRead\n(4130)\n9990\n",
    ),
    Protocol(
        "beetek",
        BeetekCodec,
        lambda body: b" [Game]<%s> " % body,
        _beetek_names,
        b" [Manual Burn Cards]<Card:4S> \n(Card:10H)\n(Game)\n(Alarm:E3 Card Not Read)\n<W0x01>\n",
    ),
    Protocol(
        "ssi",
        SsiCodec,
        _seal_ssi,
        _ssi_names,
        b"(\xf3\0\0\x031010)(\xf3\0\x01\x031010)\n(\xf3\0\x02\x0321)(\xf3\0\x80\x0300)\n"
        b"(\xd0\0\x80)(\xd1\0\x80\x01)\n(\xf3\0\0\x03NR)\n",
    ),
    Protocol(
        "angel-eye",
        AngelEyeCodec,
        _seal_angel_eye,
        _angel_eye_names,
        b"(0S)(0S)\n(1D\xc0\xa2)(1D\xc0\xa2)\n(2d\x81\x80)\n(3I\x81\xb2)\n(4E\x81)(5e\x81)\n(6C)\n",
    ),
)
_LINE, _, _SSI, _ = _PROTOCOLS
_EVEN: Final = Habits("7E1")
_WORDS: Final = CodecOptions(no_read=("FAIL",), ignore=("MOTEVTHB:*", "*PING*"))
_WITH_SETTINGS: Final = {
    "line-7e1": _LINE._replace(
        seal=lambda code: _EVEN.on_the_wire(code + b"\r"),
        names=_seven_bits_name,
        sample=b"AS\r(1010)(]C0kh)(ERROR)\xb10\xb1\xb0\x8d",
        options=CodecOptions(framing="7E1"),
        habits=_EVEN,
    ),
    "line-xor": _LINE._replace(
        seal=_seal_checked,
        names=_checked_names,
        sample=b"(1010)(2100)\r\n(10h)\x02AS\x03?(ERROR)",
        options=CodecOptions(check="xor"),
        habits=Habits(has_check_byte=True),
    ),
    "line-end-ms": _LINE._replace(
        names=lambda raw, card: _code_names(raw.rstrip(b"\r\n\t\x03"), card),
        sample=b"1010\npause\nMOTEVTHB:001\npause\nFAIL\npause\nKH\rQH",
        options=replace(_WORDS, end_ms=50),
        habits=Habits(end_ms=50),
    ),
    "line-tags": _LINE._replace(
        names=_tag_names,
        sample=b"(04A23B1C)(04 a2 3b 1c)\npause\n(04:A2:3B:1E)(04A23BFF)(0BADC0DE)(0BADC0DE)",
        options=CodecOptions(_TAGS, unique_codes=True),
        habits=Habits(has_tags=True, spaces_bytes=True),
    ),
    "ssi-ignore": _SSI._replace(
        sample=_SSI.sample + b"(\xf3\0\0\x03MOTEVTHB:001)(\xf3\0\0\x03FAIL)", options=_WORDS
    ),
}
TARGETS: Final = {
    name: Target(partial(check, each), [each.sample, each.sample + _HAPPENINGS + each.sample])
    for name, each in ({each.name: each for each in _PROTOCOLS} | _WITH_SETTINGS).items()
}
