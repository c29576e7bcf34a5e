"""Telling from a reader's bytes which of its settings are wrong, and what they should be."""

import contextlib
import functools
import itertools
import math
import operator
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple

from drivers import DriverError
from drivers.capture import Read
from drivers.codes import CUT, DECK
from drivers.framing import TEXT_PATIENCE_S
from drivers.port_options import USUAL_FRAMING
from drivers.reading import CodecOptions, Reading
from drivers.registry import make_codec, protocols

MIN_SAMPLE_BYTES: Final = 8
BETWEEN_CODES_S: Final = 0.2
"""A pause this long is between two codes, and a shorter one may be within a code."""
USUAL_END_MS: Final = 50
LINGERING_READS: Final = 4
STEADY_BEATS: Final = 4

_TEXT: Final = bytes(range(0x20, 0x7F)) + b"\r\n\t\x02\x03"
_SEVEN_BITS: Final = bytes(byte & 0x7F for byte in range(256))
_USUAL_BAUDS: Final = (4800, 9600, 19200, 38400, 115200)
_AFTER_ETX: Final = re.compile(rb"([ -~]+\x03)(.)", re.DOTALL)
_HEARTBEAT: Final = re.compile(r"(MOTEVTHB:|HEART ?BEAT|KEEP ?ALIVE|PING)[ :\d]*")
_FAILED_READ: Final = re.compile(r"FAIL(ED|URE)?|(NO|BAD)[ _-]?(READ|CODE|DATA|TAG)|ERR|NG|\?+")


class Advice(NamedTuple):
    text: str
    changes: Mapping[str, Any] = {}
    """Keys of [shoe], with their right values. Empty if no setting is known to be the cure."""


class Diagnosis(NamedTuple):
    advice: list[Advice]
    readings: list[Reading]
    """What the bytes come to, once that advice is taken."""


def examine(
    reads: Sequence[Read], silent_s: float, protocol: str, baud: int, options: CodecOptions
) -> Diagnosis:
    """Each cure is applied before the next fault is looked for, since one hides another."""
    advice = []
    if options.framing == USUAL_FRAMING and (framing := _framing(_joined(reads))):
        text = f"These bytes look like {framing} on an 8N1 port: try --framing {framing}."
        advice.append(Advice(text, {"framing": framing}))
        options = replace(options, framing=framing)
    bits = _SEVEN_BITS if options.framing.startswith("7") else None
    plain = [Read(pause_s, data.translate(bits)) for pause_s, data in reads]
    if not any(each.card for _, each in _replay(reads, protocol, options)):
        sample = _joined(plain)
        if other := _other_protocol(sample, protocol):
            advice.append(_try_protocol(other))
            protocol = other
        elif doubt := diagnose(_AFTER_ETX.sub(rb"\1", sample), protocol, baud):
            advice.append(Advice(doubt))
    if protocol == "line":
        for each in _endings(plain, silent_s, options):
            advice.append(each)
            options = replace(options, **each.changes)
    heard = _replay(reads, protocol, options)
    if strays := list(_strays(heard, options)):
        advice += strays
        for each in strays:
            options = replace(options, **each.changes)
        heard = _replay(reads, protocol, options)
    if not options.unique_codes:
        advice += _lingering(heard, options)
    return Diagnosis(advice, [reading for _, reading in heard])


def diagnose(sample: bytes, protocol: str, baud: int) -> str | None:
    """Advice on the protocol or the baud rate. None if they look right, or it is too early."""
    if _speaks(protocol, sample):
        return None
    if other := _other_protocol(sample, protocol):
        return _try_protocol(other).text
    # A frame at the wrong speed comes out as zeros and high bytes, with no good checksum.
    if len(sample) >= MIN_SAMPLE_BYTES and len(sample.translate(None, _TEXT)) > len(sample) / 4:
        others = ", ".join(str(usual) for usual in _USUAL_BAUDS if usual != baud)
        return f"These bytes look like the wrong baud rate: try --baud with one of {others}."
    return None


def is_no_card(code: str) -> bool:
    """Whether it is a word that readers use for a heartbeat or a failed read."""
    return bool(_HEARTBEAT.fullmatch(code) or _FAILED_READ.fullmatch(code))


def _joined(reads: Sequence[Read]) -> bytes:
    return b"".join(read.data for read in reads)


def _try_protocol(other: str) -> Advice:
    text = f"These bytes look like the {other} protocol: try --protocol {other}."
    return Advice(text, {"protocol": other})


def _other_protocol(sample: bytes, protocol: str) -> str | None:
    if _speaks(protocol, sample):
        return None
    return next((other for other in protocols() if _speaks(other, sample)), None)


def _speaks(protocol: str, sample: bytes) -> bool:
    """Whether the protocol finds a card, or a frame so sound that it wants to remember it."""
    readings = _replay([Read(0, sample)] if sample else [], protocol, CodecOptions())
    return any(each.card or (each.memory and each.kind != "corrupt") for _, each in readings)


def _replay(
    reads: Sequence[Read], protocol: str, options: CodecOptions
) -> list[tuple[float, Reading]]:
    heard, now = [], 0.0
    with contextlib.suppress(DriverError):
        codec = make_codec(protocol, options)
        for pause_s, data in reads:
            heard += [(now, each) for each in codec.tick(now + pause_s)]
            now += pause_s
            heard += [(now, each) for each in codec.feed(data, now)]
        end = now + TEXT_PATIENCE_S + options.end_ms / 1000
        heard += [(now, each) for each in codec.tick(end) + codec.closed(end)]
    return heard


def _framing(sample: bytes) -> str | None:
    """Seven data bits leave the parity, or a second stop bit, in bit 7."""
    text = _AFTER_ETX.sub(rb"\1", sample.translate(_SEVEN_BITS))
    enough = 0.9  # Plugging in often makes a stray byte.
    is_text = len(text) - len(text.translate(None, _TEXT)) >= enough * len(text)
    if sample.isascii() or not is_text or not re.search(rb"[0-9A-Za-z]{2}", text):
        return None
    fits = {
        "7E1": sum(byte.bit_count() % 2 == 0 for byte in sample),
        "7O1": sum(byte.bit_count() % 2 == 1 for byte in sample),
        "7N2": sum(byte >= 0x80 for byte in sample),
    }
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= enough * len(sample) else None


def _endings(reads: Sequence[Read], silent_s: float, options: CodecOptions) -> Iterator[Advice]:
    sample = _joined(reads)
    frames = _AFTER_ETX.findall(sample)
    checks = [last for code, last in frames if functools.reduce(operator.xor, code) == last[0]]
    # The STX of the next code, or a line ending, may be the XOR by chance.
    is_checked = len(checks) > len(frames) / 2 and b"".join(checks).strip(b"\x02\r\n")
    if is_checked and options.check == "none":
        yield Advice("A check byte follows each ETX: try --check xor.", {"check": "xor"})
    pauses = [read.pause_s for read in reads[1:]]
    has_stopped = max([silent_s, *pauses]) >= TEXT_PATIENCE_S
    if has_stopped and not options.end_ms and re.fullmatch(rb"[ -~]{2,}", sample):
        within_s = max((each for each in pauses if each < BETWEEN_CODES_S / 2), default=0)
        end_ms = USUAL_END_MS * max(1, math.ceil(2000 * within_s / USUAL_END_MS))
        yield Advice(f"The codes have no ending: try --end-ms {end_ms}.", {"end_ms": end_ms})


def _strays(heard: list[tuple[float, Reading]], options: CodecOptions) -> Iterator[Advice]:
    """Messages that are no card's code."""
    times = defaultdict(list)
    for at, reading in heard:
        if reading.kind == "unread" and reading.code:
            times[reading.code].append(at)
    ignore, no_read = options.ignore, options.no_read
    for pattern in _heartbeats(times, knows_cards=any(each.card for _, each in heard)):
        ignore += (pattern,)
        text = f"{pattern} looks like a heartbeat: try --ignore {shlex.quote(pattern)}."
        yield Advice(text, {"ignore": ignore})
    for word in filter(_FAILED_READ.fullmatch, times):
        no_read += (word,)
        text = f"{word} looks like a failed read: try --no-read {shlex.quote(word)}."
        yield Advice(text, {"no_read": no_read})


def _heartbeats(times: Mapping[str, list[float]], *, knows_cards: bool) -> Iterator[str]:
    """A known word, or one that comes more steadily than a hand could bring it."""
    beats, named = defaultdict[str, list[float]](list), set()
    for code, ats in times.items():
        if known := _HEARTBEAT.fullmatch(code):
            named.add(f"{known[1]}*")
        elif not is_no_card(code) and (word := re.fullmatch(r"([A-Z][A-Z :_#=-]+)(\d*)", code)):
            # Until a card is read, CARD01 and CARD02 may be the deck's own codes.
            beats[f"{word[1]}*" if word[2] and knows_cards else code] += ats
    yield from sorted(named)
    for pattern, ats in beats.items():
        gaps = [later - earlier for earlier, later in itertools.pairwise(sorted(ats))]
        if len(ats) >= STEADY_BEATS and min(gaps) >= max(0.95 * max(gaps), 2 * BETWEEN_CODES_S):
            yield pattern


def _lingering(heard: list[tuple[float, Reading]], options: CodecOptions) -> Iterator[Advice]:
    run, last_at, last_code = 0, 0.0, ""
    for at, reading in (each for each in heard if each[1].code):
        run = run + 1 if reading.code == last_code and at - last_at < BETWEEN_CODES_S else 1
        last_at, last_code = at, reading.code
        if run < LINGERING_READS:
            continue
        cards = sorted(card for card in options.code_map.values() if card != CUT)
        fault = "One code comes again and again while its card is near"
        if not reading.card:
            yield Advice(f"{fault}: if each card has its own, try --unique-codes --make-map FILE.")
        elif cards and cards != sorted(DECK):
            yield Advice(f"{fault}: try --unique-codes.", {"unique_codes": True})
        else:
            yield Advice(f"{fault}: set the scanner to send each code once.")
        return
