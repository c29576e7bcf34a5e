"""What a detector reports."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

Kind: TypeAlias = Literal[
    "missing_cards",
    "extra_card",
    "factory_order",
    "repeated_shoe",
    "player_edge",
    "edge_staked",
    "edge_follower",
    "failed_reads",
    "keyed_cards",
    "voids",
    "corrections",
]


class Finding(Struct, frozen=True):
    kind: Kind
    key: str
    """Names this one occasion. The same play gives the same key, so a replay adds no alarm."""
    evidence: dict[str, Any]
    """The figures behind it, as JSON values."""
