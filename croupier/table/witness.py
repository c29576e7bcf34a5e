"""A second reader's list of the coup's cards, set against the table's. It adds no card."""

from typing import Literal, NamedTuple, TypeAlias

from croupier.game.cards import UNREAD, Card
from croupier.game.coup import Coup
from croupier.table.state import Witness

Agreement: TypeAlias = Literal["level", "behind", "ahead", "differs"]


class Comparison(NamedTuple):
    agreement: Agreement
    cards: tuple[Card, ...]
    """The witness's, as far as they are compared."""
    agreed: int
    """How many of the first cards are the same in both lists."""


def compare(witness: Witness, coup: Coup) -> Comparison:
    """A suspected repeat counts only where the table has that card twice. `??` matches nothing."""
    dealt, seen = coup.cards, list[Card]()
    for card, is_repeat in witness.cards:
        if not is_repeat or dealt[len(seen) : len(seen) + 1] == (card,):
            seen.append(card)
    if coup.is_complete:
        del seen[len(dealt) :]
    both = min(len(dealt), len(seen))
    agreed = next((n for n in range(both) if dealt[n] != seen[n]), both)
    agreement: Agreement = "differs"
    if agreed == both:
        agreement = "level" if len(dealt) == len(seen) else "ahead" if seen[both:] else "behind"
    return Comparison(agreement, tuple(seen), agreed)


def missed_by_the_shoe(comparison: Comparison, coup: Coup) -> Card | None:
    """The card that would bring the lists together, if it were keyed in where they part."""
    seen, dealt = comparison.cards[comparison.agreed :], coup.cards[comparison.agreed :]
    if not seen or seen[0] == UNREAD or (dealt and len(seen) == 1):
        return None
    return seen[0] if _starts_alike(seen[1:], dealt) else None


def is_the_witness_s_slip(comparison: Comparison, coup: Coup) -> bool:
    """Whether the lists are as if it had failed to read a card, missed one, or read one twice."""
    at, seen, dealt = comparison.agreed, comparison.cards, coup.cards
    if at == len(seen) or seen[at] == UNREAD:
        return True
    doubled = at > 0 and seen[at] == seen[at - 1] and _starts_alike(seen[at + 1 :], dealt[at:])
    shoe_doubled = 0 < at < len(dealt) and dealt[at] == dealt[at - 1]
    missed = len(dealt) > at + 1 and _starts_alike(seen[at:], dealt[at + 1 :])
    return doubled or (missed and not shoe_doubled)


def _starts_alike(one: tuple[Card, ...], other: tuple[Card, ...]) -> bool:
    return one[: len(other)] == other[: len(one)]
