"""What a scanned code means. Shared by the protocols that carry barcodes."""

import re
import string
from collections.abc import Mapping
from typing import Final

from drivers.reading import Reading

RANKS: Final = "A23456789TJQK"
DECK: Final = tuple(rank + suit for suit in "SHDC" for rank in RANKS)
CUT: Final = "CUT"
"""Stands for the cut card in a code map."""
MAX_CODE_BYTES: Final = 120
NO_READS: Final = frozenset({"NR", "NOREAD"})

TEXT_CODES: Final = {card: card for card in DECK} | {f"10{suit}": f"T{suit}" for suit in "SHDC"}
SRR0_CODES: Final = {
    f"{suit_number}{rank_number:02}0": rank + suit
    for suit_number, suit in enumerate("SHCD", 1)
    for rank_number, rank in enumerate(RANKS, 1)
}
_AIM_PREFIX: Final = re.compile(r"\A(\][A-Z][ -~] *)+")
# Not `str.upper`, which makes ASCII of some other letters, and so could make a card of noise.
_ASCII_UPPER: Final = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def plain_code(code: str) -> str:
    """A code as it is compared: upper case, with no padding and no AIM prefix."""
    return _AIM_PREFIX.sub("", code.strip(" ").translate(_ASCII_UPPER))


class CodeBook:
    """The built-in codes, and a code map that goes before them.

    A map of a whole deck stands alone, so that a card from another deck is not taken for ours.
    """

    def __init__(self, code_map: Mapping[str, str]) -> None:
        self._mapped = {plain_code(code): card for code, card in code_map.items()}
        whole_deck = set(DECK) <= set(code_map.values())
        self._cards = self._mapped if whole_deck else TEXT_CODES | SRR0_CODES | self._mapped

    def read(self, code: bytes, raw: bytes) -> Reading:
        """The `card`, `cut`, `unread` or `corrupt` reading for a code that came as `raw`."""
        text = plain_code(code.decode("utf-8", errors="replace"))
        card = self._cards.get(text)
        if card == CUT:
            return Reading("cut", raw=raw, code=text)
        if card:
            return Reading("card", card, raw, code=text)
        if text in NO_READS or not text:
            return Reading("unread", raw=raw, detail="The reader could not read a card.")
        if len(code) > MAX_CODE_BYTES or not text.isprintable() or "\ufffd" in text:
            return Reading("corrupt", raw=raw, detail="The reader sent bytes that are not a code.")
        return Reading("unread", raw=raw, detail=self._why_unknown(text), code=text)

    def _why_unknown(self, code: str) -> str:
        if (short := code.lstrip("0")) in self._mapped:
            return f"The code map has {short} but not {code}: its leading zeros were lost."
        if self._mapped:
            return f"The code {code} is not in the code map."
        return f"The code {code} is not a known card."
