"""A list of cards from one shoe, as people type it or a spreadsheet saves it."""

import csv
import re
from collections import Counter
from itertools import product, takewhile
from typing import Final, NamedTuple

from croupier.errors import CroupierError
from croupier.game.cards import DECKS, Card, parse_card

_LINE_BREAK: Final = re.compile(r"\r\n?|\n")
_TOKEN: Final = re.compile(r"""[^\s,;|"'“”‘’\[\]\ufeff\u200b\x1a]+""")
_REMARK: Final = re.compile(r"""[\s"]*(#\s|#$|sep=.?"?$)""")
_LONG_WORD: Final = re.compile(r"[^\W\d_]{4,}")
_HEADING: Final = re.compile(
    r"\W*(([a-z]+[_-])?(card|carte|carta|karte|shoe|sabot)[\w-]*|code|dealt|header|name|value)\W*",
    re.IGNORECASE,
)
_COLUMN_OF_CARDS: Final = re.compile(r"\s*(card|carte)s?\s*", re.IGNORECASE)
_LOWEST_HEADER: Final = 20
_LONGEST_WORD: Final = 100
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
    titles: dict[int, str]
    """The lines above the cards that were passed over, by number, but for a plain `card`."""


def parse_card_list(text: str) -> CardList:
    """Read the cards in order. An unknown card or a seventh copy is an error with its line."""
    lines = [
        (number, tokens)
        for number, line in enumerate(_only_the_card_column(_LINE_BREAK.split(text)), start=1)
        if not _REMARK.match(line) and (tokens := _TOKEN.findall(line))
    ]
    start = _header_length([tokens for _, tokens in lines])
    cards: list[Card] = []
    copies: Counter[Card] = Counter()
    for number, tokens in lines[start:]:
        for token in tokens:
            card = _card_on_line(token, number)
            copies[card] += 1
            if copies[card] > DECKS:
                raise CroupierError(
                    f"On line {number}, {card} appears for the seventh time, but a shoe holds six."
                )
            cards.append(card)
    titles = {number: " ".join(words) for number, words in lines[:start] if not _is_heading(words)}
    return CardList(tuple(cards), titles)


def _only_the_card_column(lines: list[str]) -> list[str]:
    """A sheet with one column headed `card` may have others, if nothing in them is like a card."""
    for (top, line), delimiter in product(enumerate(lines[:_LOWEST_HEADER]), ",;\t"):
        header = _cells(line, delimiter)
        headed = [at for at, cell in enumerate(header) if _COLUMN_OF_CARDS.fullmatch(cell)]
        if len(header) > 1 and len(headed) == 1:
            at, rows = headed[0], [_cells(each, delimiter) for each in lines[top + 1 :]]
            others = " ".join(cell for row in (header, *rows) for cell in row[:at] + row[at + 1 :])
            if any(map(_is_like_a_card, _TOKEN.findall(others))):
                break
            # A row with no card in it is kept whole, to be refused.
            cards = ("".join(row[at : at + 1]).strip() or " ".join(row) for row in rows)
            return [*lines[:top], "card", *cards]
    return lines


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter), [])
    except csv.Error:
        return [line]


def _header_length(lines: list[list[str]]) -> int:
    """How many lines come before the cards. Skipping a mistyped card would shift every coup."""
    length = 0
    for count, tokens in enumerate(takewhile(_is_prose, lines), start=1):
        if _is_heading(tokens):
            return count
        # One strange word just above the cards may be the first of them.
        if len(tokens) > 1:
            length = count
    return length


def _is_heading(tokens: list[str]) -> bool:
    return len(tokens) == 1 and bool(_HEADING.fullmatch(tokens[0]))


def _is_prose(tokens: list[str]) -> bool:
    return not any(map(_is_like_a_card, tokens)) and any(map(_LONG_WORD.search, tokens))


def _is_like_a_card(token: str) -> bool:
    return len(token) > _LONGEST_WORD or bool(_ATTEMPTED_CARD.fullmatch(token))


def _card_on_line(token: str, number: int) -> Card:
    try:
        return parse_card(token)
    except ValueError as error:
        raise CroupierError(f"On line {number}, {error}.") from None
