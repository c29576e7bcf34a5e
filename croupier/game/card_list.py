"""A list of cards from one shoe, as people type it or a spreadsheet saves it."""

import re
from collections import Counter
from typing import Final, NamedTuple

from croupier.errors import CroupierError
from croupier.game.cards import DECKS, Card, parse_card

_LINE_BREAK: Final = re.compile(r"\r\n?|\n")
_TOKEN: Final = re.compile(r"""[^\s,;|"'“”‘’\[\]\ufeff\u200b\x1a]+""")
_REMARK: Final = re.compile(r"""[\s"]*(#\s|#$|sep=.?"?$)""")
_LONG_WORD: Final = re.compile(r"[^\W\d_]{4,}")
_ATTEMPTED_CARD: Final = re.compile(
    r"""
      \W* \d{1,2} [^\W\d] \W*                       # 1H, 11S, 7X
    | \W* [AKQJT] [^\W_O] \W*                       # KX, A5
    | [\dAKQJTSHDC]* [AKQJT\d] [SHDC]+ [\dAKQJT]?   # KSS, ASKH
    | .* [♠♤♥♡♦♢♣♧?] .*
    | .* (?<![a-z]) (ace|king|queen|jack|joker|spade|heart|diamond|club) s? (?![a-z]) .*
    | (two|three|four|five|six|seven|eight|nine|ten) [SHDC]?
    """,
    re.IGNORECASE | re.VERBOSE,
)


class CardList(NamedTuple):
    cards: tuple[Card, ...]
    headers: dict[int, str]
    """The lines above the first card that were passed over, by line number."""


def parse_card_list(text: str) -> CardList:
    """Read the cards in order. An unknown card or a seventh copy is an error with its line."""
    cards: list[Card] = []
    headers = {}
    copies: Counter[Card] = Counter()
    for number, line in enumerate(_LINE_BREAK.split(text), start=1):
        if _REMARK.match(line):
            continue
        tokens = _TOKEN.findall(line)
        if not cards and _is_header(tokens):
            headers[number] = " ".join(tokens)
            continue
        for token in tokens:
            card = _card_on_line(token, number)
            copies[card] += 1
            if copies[card] > DECKS:
                raise CroupierError(
                    f"On line {number}, {card} appears for the seventh time, but a shoe holds six."
                )
            cards.append(card)
    return CardList(tuple(cards), headers)


def _is_header(tokens: list[str]) -> bool:
    # Skipping a mistyped card would shift every coup, so anything like one is not a header.
    if any(_ATTEMPTED_CARD.fullmatch(token) for token in tokens):
        return False
    return any(_LONG_WORD.search(token) for token in tokens)


def _card_on_line(token: str, number: int) -> Card:
    try:
        return parse_card(token)
    except ValueError as error:
        raise CroupierError(f"On line {number}, {error}.") from None
