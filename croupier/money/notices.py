"""The notices that an account keeps until its player has seen them.

Each only points to an entry of the journal, so that accounts and snapshots stay small.
"""

from typing import Final

from msgspec import Struct

MOST_NOTICES: Final = 20


class KeptNotice(Struct, frozen=True, omit_defaults=True, array_like=True, gc=False):
    number: int
    """Of the event that gave it, among all those that give notices."""
    coup: int
    revision: int = 0
    """Of a correction or a void. It is 1 for a void of the coup in play."""
    cents: int = 0
    query: int = 0
    """Of an answer: the position of the last query that it answers."""
    count: int = 1
    """If more than 1, it stands for so many: `cents` is their sum, and the rest the newest's."""


def with_notice(kept: tuple[KeptNotice, ...], new: KeptNotice) -> tuple[KeptNotice, ...]:
    """Beyond the bound the oldest are added together, so no cent goes untold."""
    if len(kept) <= MOST_NOTICES:
        return (*kept, new)
    oldest, then = kept[0], kept[1]
    cents, count = oldest.cents + then.cents, oldest.count + 1
    merged = KeptNotice(then.number, then.coup, then.revision, cents, then.query, count)
    return (merged, *kept[2:], new)
