"""Reading the list of cards that `replay` and `odds` are given."""

import sys
from pathlib import Path
from typing import Final

from croupier.errors import CroupierError
from croupier.game.card_list import parse_card_list
from croupier.game.cards import Card
from drivers.text import decode_text

MAX_BYTES: Final = 1024 * 1024


def read_cards(path: Path) -> tuple[Card, ...]:
    """The cards in a file, or on standard input if the path is `-`."""
    if str(path) == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise CroupierError("The list is over 1 MiB, far more than the cards of one shoe.")
    cards, titles = parse_card_list(decode_text(data))
    for number, title in titles.items():
        print(f"Line {number} was taken for a header: {title[:60]!r}.", file=sys.stderr)
    return cards
