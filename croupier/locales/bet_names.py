"""The bets' names. Which bets there are, and in what order, is for the table's pay table to say."""

from typing import Final

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase

NAMES: Final = {
    "red": Phrase("Red"),
    "black": Phrase("Black"),
    "couleur": Phrase("Couleur"),
    "inverse": Phrase("Inverse"),
    "apres": Phrase("Après"),
    "exact": Phrase("Exact"),
}


def bet_name(on: str, language: str = ENGLISH) -> str:
    return NAMES[on](language) if on in NAMES else on.capitalize()
