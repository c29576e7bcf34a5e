"""The page's gettext catalogues, as the script that its lib/language.js imports."""

import gettext
import json
from collections.abc import Sequence

from croupier.locales import LANGUAGES, catalogue_path, read_catalogue


def catalogues_script() -> bytes:
    catalogues = {
        language.replace("_", "-"): _catalogue(language)
        for language in LANGUAGES
        if catalogue_path("page", language).exists()
    }
    return f"export default {json.dumps(catalogues, ensure_ascii=False)};\n".encode()


def _catalogue(language: str) -> dict[str, object]:
    """The forms of each English text, and for each plural form a count that takes it."""
    catalogue = read_catalogue("page", language)
    words = {}
    for message in catalogue:
        forms = _forms(message.string or "")
        if message.id and all(forms) and not message.fuzzy:
            words[_forms(message.id)[0]] = forms
    form_of = gettext.c2py(catalogue.plural_expr)
    counts = {form_of(count): count for count in (1_000_000, *range(200, -1, -1))}
    return {"words": words, "counts": [counts.get(n, 0) for n in range(catalogue.num_plurals)]}


def _forms(text: str | Sequence[str]) -> Sequence[str]:
    return [text] if isinstance(text, str) else text
