"""What both screens say of their link, and of a scanner that types."""

from typing import Final

from croupier import __version__
from croupier.locales.phrases import Phrase
from croupier.screens.link import TableLink, Trouble

SCANNER_TYPING: Final = Phrase("A scanner is typing into this screen. Its keys are ignored.")
TROUBLES: Final[dict[Trouble, Phrase]] = {
    "unreachable": Phrase("No table answers at {address}. Trying again…"),
    "silent": Phrase("The table at {address} has gone silent. Trying again…"),
    "untrusted": Phrase(
        "The certificate of {address} is not trusted: name the right one with --trust."
    ),
    "not_a_table": Phrase("What answers at {address} is not a table’s staff link."),
    "other_release": Phrase(
        "The table at {address} needs a screen of Croupier {release}. This one is {own}."
    ),
}


def trouble_text(link: TableLink, language: str) -> str:
    """Empty while there is none."""
    if link.trouble is None:
        return ""
    words = TROUBLES[link.trouble]
    return words(language, address=link.target.address, release=link.table_release, own=__version__)
