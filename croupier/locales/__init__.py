"""The gettext catalogues, as `LANGUAGE/DOMAIN.po`. English is the source text, and has none.

The table's process imports this for `LANGUAGES`, so Babel is loaded only to read a catalogue.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER: Final = Path(__file__).parent
ENGLISH: Final = "en"
LANGUAGES: Final = (ENGLISH, *sorted({path.parent.name for path in FOLDER.glob("*/*.po")}))


def catalogue_path(domain: str, language: str) -> Path:
    return FOLDER / language / f"{domain}.po"


def read_catalogue(domain: str, language: str) -> "Catalog":
    """Empty if there is no such file, so that the text stays in English."""
    from babel.messages import Catalog
    from babel.messages.pofile import read_po

    path = catalogue_path(domain, language)
    if not path.exists():
        return Catalog(language, domain, fuzzy=False)
    with path.open("rb") as file:
        return read_po(file, language, domain, abort_invalid=True)
