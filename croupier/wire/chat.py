"""A player's line of chat: what it may hold, and how staff are shown it."""

import unicodedata
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from croupier.errors import RefusedError
from croupier.money.accounts import account_key

MAX_CHARACTERS: Final = 200
MAX_BYTES: Final = 6_000
"""In UTF-8. It allows 200 of a family's emoji, which is seven code points."""
MAX_MARKS: Final = 4
"""On one letter. More would be drawn over the lines above and below."""
BURST: Final = 5
EVERY_S: Final = 3.0
"""A player may write `BURST` lines at once, and then one in this time."""

TOO_FAST: Final = "You are writing too fast: wait a few seconds."
OFF: Final = "This table has no chat."
BUSY: Final = "Too many players are writing: try again in a moment."

_JOINER, _NON_JOINER = "\u200d", "\u200c"
_FILLERS: Final = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and symbols that draw nothing."""
_VIRAMA: Final = 9


class ChatLine(Struct, frozen=True, gc=False):
    """A later line has a higher `number`."""

    number: int
    at: str
    player: str
    casino: str | None
    currency: str | None
    text: str

    @property
    def account(self) -> str:
        return account_key(self.player, self.casino, self.currency)


class Erased(Struct, frozen=True):
    """How many lines of the player's there were."""

    erased: int


def plain_line(text: str) -> str:
    """On one line, with no control or direction characters. Raises RefusedError."""
    if len(text.encode()) <= MAX_BYTES:
        text = " ".join("".join(_legible(unicodedata.normalize("NFC", text))).split())
    if len(text.encode()) > MAX_BYTES or count_characters(text) > MAX_CHARACTERS:
        raise RefusedError("too_long", f"A line is at most {MAX_CHARACTERS} characters long.")
    if all(each == " " or _extends(each) for each in text):
        raise RefusedError("empty_text", "There is nothing to read in that line.")
    return text


def count_characters(text: str) -> int:
    """As a reader would: a letter with its accents is one, and so is a flag or a joined emoji."""
    count, last, is_half_flag = 0, " ", False
    for each in text:
        is_regional = "\U0001f1e6" <= each <= "\U0001f1ff"
        is_joined = (
            (is_regional and is_half_flag)
            or (last == _JOINER and unicodedata.category(each) == "So")
            or (unicodedata.combining(last) == _VIRAMA and each.isalpha())
        )
        count += not (is_joined or _extends(each))
        last, is_half_flag = each, is_regional and not is_half_flag
    return count


def _legible(text: str) -> Iterator[str]:
    marks = 0
    for each in text:
        if _extends(each):
            marks += not _is_tag(each)
            if marks <= MAX_MARKS:
                yield each
        elif each.isspace() or each in _FILLERS:
            marks = 0
            yield " "
        elif unicodedata.category(each) not in ("Cc", "Cf"):
            marks = 0
            yield each


def _extends(each: str) -> bool:
    """Whether it belongs to the character before it."""
    is_skin_tone = "\U0001f3fb" <= each <= "\U0001f3ff"
    is_mark = unicodedata.category(each).startswith("M")
    return is_mark or is_skin_tone or _is_tag(each) or each in (_JOINER, _NON_JOINER)


def _is_tag(each: str) -> bool:
    """These spell out the flag of a region, such as Scotland's."""
    return "\U000e0020" <= each <= "\U000e007f"
