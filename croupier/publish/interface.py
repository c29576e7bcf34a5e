"""What a kind of publisher must provide. Order, retries and cursors are done for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol


@dataclass(frozen=True, slots=True)
class Message:
    """A public event, or one player's entry in the ledger."""

    id: str
    """The same on every attempt, and never that of another message, even after a restore."""
    epoch: int
    seq: int
    body: bytes
    """One JSON object, in UTF-8."""


@dataclass(frozen=True, slots=True)
class PublisherOptions:
    table: str
    events: Literal["public", "ledger"]
    folder: Path
    """The table's folder, to which a file named in the settings is relative."""
    settings: Mapping[str, Any] = field(repr=False)
    """The keys of the `[[publish]]` block, other than `kind`, `name` and `events`."""


class DeliveryError(Exception):
    """A message was not delivered. Staff see the text, so it must hold no secret."""

    def __init__(self, reason: str, *, retry_after_s: float = 0) -> None:
        super().__init__(reason)
        self.retry_after_s = retry_after_s


class GoneError(DeliveryError):
    """The destination wants no more. The publisher stops, keeping its place, until resumed."""


class GapError(Exception):
    """The destination has lost messages that it had acknowledged: all after `seq`."""

    def __init__(self, seq: int) -> None:
        super().__init__(f"the destination has nothing after {seq}")
        self.seq = seq


class Publisher(Protocol):
    """Each publisher has a thread and an event loop to itself."""

    destination: str
    """Where messages go, with no credentials. The cursor is kept under it, and it is not shown."""

    def __init__(self, options: PublisherOptions) -> None:
        """Check the settings, and raise ValueError if they are wrong. Connect to nothing yet."""

    async def send(self, message: Message) -> None:
        """Return once the destination has the message. After any exception it is sent again."""

    async def close(self) -> None: ...
