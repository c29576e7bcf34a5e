"""The strip of black and white bars along the foot of each frame, for a program to read back.

It has 64 bars of equal width, white for 1. Each field has its highest bit on the left.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

WIDTHS: Final = (42, 8, 6, 8)
"""Of `Stamp`'s fields, and then of their check."""
COUNT: Final = sum(WIDTHS)


class Stamp(NamedTuple):
    at_ms: int
    """When the frame was made, in Unix time."""
    coup: int
    """The bars hold only its last 8 bits."""
    cards: int
    """How many the frame shows."""

    @property
    def check(self) -> int:
        return (sum(self) + 1) % 251


def to_bars(stamp: Stamp) -> list[bool]:
    stamp = stamp._replace(coup=stamp.coup % 256)
    fields = zip((*stamp, stamp.check), WIDTHS, strict=True)
    return [bool(value >> bit & 1) for value, width in fields for bit in reversed(range(width))]


def from_bars(bars: Sequence[bool]) -> Stamp | None:
    """None if they fail their check."""
    bits = iter(bars)
    *fields, check = (sum(next(bits) << bit for bit in reversed(range(each))) for each in WIDTHS)
    stamp = Stamp(*fields)
    return stamp if stamp.check == check else None
