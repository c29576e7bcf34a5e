"""Every bound that a gateway sets on its clients. Each is well above real use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bounds:
    connections: int = 20_000
    hello_s: float = 10.0

    burst: int = 200
    messages_per_s: float = 50.0
    flood: int = 1_000
    """How many messages beyond its allowance a client may send before it is closed."""
    tabs: int = 16
    """A player's slips cost more of their allowance once they have more connections than this."""
    dispute_cost: int = 25
    """A dispute is recorded for good, so it counts as this many messages."""
    upkeep_cost: int = 20
    """Of a renewal, or of asking a casino for a balance, from an allowance apart from slips'."""
    balance_s: float = 1.0
    """How long a casino's player's first `state` waits for their balance."""

    queries_each: int = 4
    queries: int = 256
    """Under way at one table. Players' queries, their disputes and watchers' each have as many."""
    watcher_queries_per_s: float = 500.0
    """Taken from all of a gateway's watchers together."""
    watcher_wait_s: float = 10.0
    """How long a watcher's query waits to be taken, and then to be put to the table."""
    kept_answers: int = 128
    kept_answer_s: float = 5.0
    """An answer is kept no longer, even with no event, since a new gaming day comes with none."""

    chat_burst: int = 100
    chat_per_s: float = 10.0
    """Lines passed on to one table, from all its players together."""

    slips: int = 50_000
    """Sent to one table and not yet answered."""
    withdrawals: int = 20_000
    """Room beyond `slips` that only withdrawals may take."""
    pending_s: float = 5.0

    unsent_bytes: int = 1024 * 1024
    socket_bytes: int = 64 * 1024
    """The kernel's send buffer, which would otherwise grow to megabytes for a stalled client."""
    ping_s: float = 15.0
    silence_s: float = 40.0
    """How long a client may say nothing, or leave bytes waiting in the gateway."""
    closing_s: float = 5.0
