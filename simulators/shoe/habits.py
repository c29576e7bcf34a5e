"""The ways in which scanners differ as they leave the factory."""

import random
from typing import NamedTuple, Self

from pydantic import ValidationError

from croupier.errors import CroupierError
from croupier.game.cards import DECK, DECKS
from croupier.settings import ShoeSettings, explain


class Habits(NamedTuple):
    framing: str = "8N1"
    no_read: tuple[str, ...] = ()
    heartbeats: tuple[str, ...] = ()
    """A * stands for a counter."""
    end_ms: int = 0
    has_check_byte: bool = False
    has_tags: bool = False
    spaces_bytes: bool = False
    sleeps: bool = False

    @classmethod
    def of(cls, settings: ShoeSettings) -> Self:
        """Those of a reader that needs these settings."""
        return cls(
            settings.framing,
            tuple(settings.no_read),
            tuple(settings.ignore),
            settings.end_ms,
            has_check_byte=settings.check == "xor",
            has_tags=settings.unique_codes,
        )

    def on_the_wire(self, text: bytes) -> bytes:
        """As a port of eight bits sees it: after seven data bits comes parity, or a stop bit."""
        data_bits, parity, _ = tuple(self.framing)
        if data_bits == "8":
            return text
        eighth = {"E": (0, 0x80), "O": (0x80, 0), "N": (0x80, 0x80)}[parity]
        return bytes(byte & 0x7F | eighth[(byte & 0x7F).bit_count() % 2] for byte in text)


def reader_settings(**flags: object) -> ShoeSettings:
    """The flags that were given, checked as the keys of `[shoe]` would be."""
    try:
        return ShoeSettings.model_validate({key: value for key, value in flags.items() if value})
    except ValidationError as error:
        raise CroupierError(f"As settings, {explain(error).removeprefix(' is wrong: ')}.") from None


def tagged_shoe(seed: int) -> dict[str, str]:
    """A code map with a tag of its own for each card of six decks."""
    cards = DECK * DECKS
    numbers = random.Random(f"tags {seed}").sample(range(1 << 24), len(cards))
    return {f"04{number:06X}": card for number, card in zip(numbers, cards, strict=True)}
