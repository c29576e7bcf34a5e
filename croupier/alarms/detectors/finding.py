"""What a detector reports."""

from typing import Literal, TypeAlias

from msgspec import Struct

Kind: TypeAlias = Literal[
    "missing_cards",
    "extra_card",
    "factory_order",
    "repeated_shoe",
    "player_edge",
    "edge_follower",
    "failed_reads",
    "keyed_cards",
    "voids",
]


class Finding(Struct, frozen=True):
    kind: Kind
    key: str
    """Names this one occasion. The same play gives the same key, so a replay adds no alarm."""
    summary: str
    """One sentence of plain text."""
    evidence: dict[str, object]
    """The figures behind it, as JSON values."""
