"""What a scanned code means. Shared by the protocols that carry barcodes."""

import fnmatch
import re
import string
from typing import Final

from drivers import DriverError
from drivers.reading import CodecOptions, Reading

RANKS: Final = "A23456789TJQK"
DECK: Final = tuple(rank + suit for suit in "SHDC" for rank in RANKS)
CUT: Final = "CUT"
"""Stands for the cut card in a code map."""
MAX_CODE_BYTES: Final = 120
NO_READS: Final = frozenset({"NR", "NOREAD"})
"""No map may hold these. One may hold ERROR, which an earlier `probe` could learn as a card."""

TEXT_CODES: Final = {card: card for card in DECK} | {f"10{suit}": f"T{suit}" for suit in "SHDC"}
SRR0_CODES: Final = {
    f"{suit_number}{rank_number:02}0": rank + suit
    for suit_number, suit in enumerate("SHCD", 1)
    for rank_number, rank in enumerate(RANKS, 1)
}
_AIM_PREFIX: Final = re.compile(r"\A(\][A-Z][ -~] *)+")
_BYTE_GAP: Final = re.compile(r"[ :-]")
# Three bytes or more, so that no built-in code is made of pieces.
_TAG: Final = re.compile(r"[0-9A-F]{2}(?:(?: +|[:-])?[0-9A-F]{2}){2,}")
# Not `str.upper`, which makes ASCII of some other letters, and so could make a card of noise.
_ASCII_UPPER: Final = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def plain_code(code: str) -> str:
    """A code as it is compared: upper case, with no padding, AIM prefix or gaps between bytes."""
    text = _as_sent(code)
    return _BYTE_GAP.sub("", text) if _TAG.fullmatch(text) else text


def _as_sent(code: str) -> str:
    return _AIM_PREFIX.sub("", code.strip(" ").translate(_ASCII_UPPER))


class CodeBook:
    """The built-in codes, and a code map that goes before them.

    A map of a whole deck, or of unique codes, stands alone, so that a card from another deck is
    not taken for ours. A word for a failed read is never a card, whatever the map says.
    """

    def __init__(self, options: CodecOptions) -> None:
        self._mapped = {plain_code(code): card for code, card in options.code_map.items()}
        stands_alone = options.unique_codes or set(DECK) <= set(self._mapped.values())
        built_in = {} if stands_alone else TEXT_CODES | SRR0_CODES
        self._cards = built_in | self._mapped
        self._no_reads = NO_READS | {"ERROR", *map(plain_code, options.no_read)}
        if cards := sorted(self._no_reads & built_in.keys()):
            raise DriverError(f"no_read has {cards[0]}, which is the code of a card.")
        self._ignored = [self._pattern(each) for each in options.ignore]

    def mapped_cards(self) -> dict[str, str]:
        return {
            code: card
            for code, card in self._mapped.items()
            if card != CUT and code not in self._no_reads
        }

    def ignores(self, code: bytes) -> bool:
        text = code.decode("utf-8", errors="replace")
        forms = (_as_sent(text), plain_code(text))
        matches = any(pattern.match(form) for pattern in self._ignored for form in forms)
        return matches and _is_well_formed(text) and not self._means_something(forms[1])

    def read(self, code: bytes, raw: bytes) -> Reading:
        """The `card`, `cut`, `unread` or `corrupt` reading for a code that came as `raw`."""
        sent = code.decode("utf-8", errors="replace")
        text = plain_code(sent)
        card = self._cards.get(text)
        if text in self._no_reads or not text:
            doubt = f" The code map has {text} as {card}: make the map again." if card else ""
            return Reading("unread", raw=raw, detail=f"The reader could not read a card.{doubt}")
        if card == CUT:
            return Reading("cut", raw=raw, code=text)
        if card:
            return Reading("card", card, raw, code=text)
        if not _is_well_formed(sent):
            return Reading("corrupt", raw=raw, detail="The reader sent bytes that are not a code.")
        return Reading("unread", raw=raw, detail=self._why_unknown(text), code=text)

    def _means_something(self, code: str) -> bool:
        return not code or code in self._cards or code in self._no_reads

    def _pattern(self, wildcard: str) -> re.Pattern[str]:
        # Only * is special. fnmatch's expressions do not backtrack, however many there are.
        pattern = re.compile(fnmatch.translate(re.sub(r"([?\[])", r"[\1]", _as_sent(wildcard))))
        for code in (*self._cards, *sorted(self._no_reads)):
            if pattern.match(code) or code == plain_code(wildcard):
                meaning = "a failed read" if code in self._no_reads else self._cards[code]
                raise DriverError(
                    f'ignore has "{wildcard}", which would swallow {code}, the code for {meaning}.'
                )
        return pattern

    def _why_unknown(self, code: str) -> str:
        if (short := code.lstrip("0")) in self._mapped:
            return f"The code map has {short} but not {code}: its leading zeros were lost."
        if self._mapped:
            return f"The code {code} is not in the code map."
        return f"The code {code} is not a known card."


def _is_well_formed(code: str) -> bool:
    return len(code.encode()) <= MAX_CODE_BYTES and code.isprintable() and "\ufffd" not in code
