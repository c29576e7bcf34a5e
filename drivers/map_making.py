"""Learning a code map from cards scanned in order, and checking it by a second pass."""

from collections.abc import Mapping
from typing import Final

from drivers.codes import CUT, DECK
from drivers.diagnosis import is_no_card
from drivers.reading import Reading

DECKS_IN_A_SHOE: Final = 6


class MapMaker:
    """Each deck goes from A♠ to K♠, then ♥, ♦ and ♣. The cut card comes last, if it has a code."""

    def __init__(self, *, unique_codes: bool, learned: Mapping[str, str]) -> None:
        self.code_map = dict(learned)
        self.cards = DECK * (DECKS_IN_A_SHOE if unique_codes else 1)
        self.checked: set[str] = set()
        self.is_checking = False
        self.mismatch = ""
        """The last code of the second pass, if the map has it as another card than was wanted."""
        self._unique_codes = unique_codes
        self._passed_over: set[str] = set()
        """Codes that were answered since the last card was taken, and may still be in the field."""

    @property
    def is_whole(self) -> bool:
        return len(self.code_map) >= len(self.cards)

    @property
    def position(self) -> int:
        return len(self.checked if self.is_checking else self.code_map)

    @property
    def wanted(self) -> str | None:
        if self.position < len(self.cards):
            return self.cards[self.position]
        return None if self.is_checking else CUT

    def take(self, reading: Reading) -> str | None:
        """What to say of a reading, before asking for the card that is now wanted. None if it is
        only a tag that lingers."""
        code = reading.code
        if not code:
            return reading.detail or "This reader names its cards itself, and needs no code map."
        if is_no_card(code):
            return f"{code} is no card's code."
        if self._unique_codes:
            if code in self._passed_over or (reading.lingering and code in self.code_map):
                return None
            self._passed_over.add(code)
        if self.wanted == CUT and code == next(iter(self.code_map)):
            self.is_checking = True
        return self._check(code) if self.is_checking else self._learn(code)

    def _learn(self, code: str) -> str:
        if code in self.code_map:
            return f"The code {code} is {self.code_map[code]}, already scanned."
        self.code_map[code] = card = self.wanted or CUT
        self.is_checking = card == CUT
        self._passed_over = {code}
        return f"{code} is {card}."

    def _check(self, code: str) -> str:
        card = self.code_map.get(code)
        if code in self.checked or card == CUT:
            return f"The code {code} is {card}, already scanned."
        if card != self.wanted:
            has = f"has {code} as {card}" if card else f"does not have {code}"
            self.mismatch = f"The map {has}, where {self.wanted} was asked for."
            return f"{self.mismatch} If it was {self.wanted}, press Ctrl-C and make the map again."
        self.checked.add(code)
        self.mismatch, self._passed_over = "", {code}
        return f"{code} is {card}, as in the map."
