"""What a card reader tells the table, and the interface of a protocol."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

Kind: TypeAlias = Literal[
    "card", "unread", "repeat", "corrupt", "cut", "notice", "online", "offline", "reply"
]


@dataclass(frozen=True, slots=True)
class Reading:
    """One thing that the reader said, or that happened to its link.

    `card` is set for the kinds `card` and `repeat`. `corrupt` means that a card may have been
    lost. The kind `reply` has nothing to record: it only carries `reply` or `memory`, in order.
    """

    kind: Kind
    card: str | None = None
    raw: bytes = b""
    detail: str = ""
    reply: bytes = b""
    """Sent to the reader once this reading, and all before it, are durable."""
    memory: str | None = None
    """Stored with the reading, and given back to the codec after a restart. None keeps the last."""
    code: str = ""
    """The barcode that was scanned, known or not, for building a code map."""


@dataclass(frozen=True, slots=True)
class CodecOptions:
    code_map: Mapping[str, str] = field(default_factory=dict)
    repeat_ms: int = 250
    memory: str = ""


class Codec(Protocol):
    """A protocol, with no I/O. `now` is in seconds, on a clock that never goes back."""

    baud: int

    def __init__(self, options: CodecOptions) -> None: ...

    def opened(self, now: float) -> bytes:
        """The port has opened. Returns what to send first."""

    def feed(self, data: bytes, now: float) -> list[Reading]:
        """`data` is never empty."""

    def tick(self, now: float) -> list[Reading]:
        """Time has passed with no bytes."""

    def closed(self, now: float) -> list[Reading]:
        """The link has dropped. Reports any part of a frame that was left."""
