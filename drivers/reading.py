"""What a card reader tells the table, and the interface of a protocol."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from drivers.port_options import USUAL_FRAMING, Flow

Check: TypeAlias = Literal["none", "xor"]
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
    """The code that was scanned, known or not, in the form that a code map is keyed by."""
    lingering: bool = False
    """With unique codes: the tag has not left the reader's field since it was last heard."""
    just_opened: bool = False
    """It lingers only in that it was there as the link opened, so it may be a new card."""


@dataclass(frozen=True, slots=True)
class CodecOptions:
    """The reader's settings of the same names, and the last `memory` that was recorded."""

    code_map: Mapping[str, str] = field(default_factory=dict)
    repeat_ms: int = 250
    memory: str = ""
    framing: str = USUAL_FRAMING
    flow: Flow = "none"
    no_read: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    end_ms: int = 0
    check: Check = "none"
    unique_codes: bool = False


class Codec(Protocol):
    """A protocol, with no I/O. `now` is in seconds, on a clock that never goes back.

    It may also have `rts = False`, for a reader that wants RTS to rest low; `end_s`, to be ticked
    that long after each read; and `wakeup`, bytes that are followed by a pause when sent first.
    """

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
