"""Reading the list of cards that `replay` and `odds` are given."""

import sys
from pathlib import Path

from croupier.game.card_list import parse_card_list
from croupier.game.cards import Card
from drivers.text import decode_text, read_stream, read_text


def read_cards(path: Path) -> tuple[Card, ...]:
    """The cards in a file, or on standard input if the path is `-`."""
    if str(path) == "-":
        text = decode_text(read_stream(sys.stdin.buffer, "Standard input"), "Standard input")
    else:
        text = read_text(path, pipe_ok=True)
    cards, titles = parse_card_list(text)
    for number, title in titles.items():
        print(f"Line {number} was taken for a header: {title[:60]!r}.", file=sys.stderr)
    return cards
