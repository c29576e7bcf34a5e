"""Telling from a reader's bytes that the protocol or the baud rate is set wrong."""

import contextlib
from typing import Final

from drivers import DriverError
from drivers.reading import CodecOptions
from drivers.registry import make_codec, protocols

MIN_SAMPLE_BYTES: Final = 8

_TEXT: Final = bytes(range(0x20, 0x7F)) + b"\r\n\t\x02\x03"
_USUAL_BAUDS: Final = (4800, 9600, 19200, 38400, 115200)


def diagnose(sample: bytes, protocol: str, baud: int) -> str | None:
    """One sentence of advice, or None if the settings look right or it is too early to say."""
    if _speaks(protocol, sample):
        return None
    for other in protocols():
        if _speaks(other, sample):
            return f"These bytes look like the {other} protocol: try --protocol {other}."
    # A frame at the wrong speed comes out as zeros and high bytes, with no good checksum.
    if len(sample) >= MIN_SAMPLE_BYTES and len(sample.translate(None, _TEXT)) > len(sample) / 4:
        others = ", ".join(str(usual) for usual in _USUAL_BAUDS if usual != baud)
        return f"These bytes look like the wrong baud rate: try --baud with one of {others}."
    return None


def _speaks(protocol: str, sample: bytes) -> bool:
    """Whether the protocol finds a card, or a frame so sound that it wants to remember it."""
    with contextlib.suppress(DriverError):
        codec = make_codec(protocol, CodecOptions())
        readings = codec.feed(sample, 0) + codec.closed(0)
        return any(each.card or (each.memory and each.kind != "corrupt") for each in readings)
    return False
