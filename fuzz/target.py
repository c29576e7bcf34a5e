"""What a fuzzing target is, and a check that several share."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

LONGEST_MESSAGE: Final = 600


class Target(NamedTuple):
    check: Callable[[bytes], None]
    """Raises if a property does not hold for an input."""
    samples: Sequence[bytes]
    """Good inputs to start from. Their lines and words are also spliced into others."""


def check_message(message: str) -> None:
    """A refusal is one short line, which a terminal can show and cannot take for its own codes."""
    assert 0 < len(message) <= LONGEST_MESSAGE, message
    assert message.isprintable(), message
