"""Telling French from words that never went through the catalogue."""

import re
from functools import cache

from croupier.locales import read_catalogue


def words_in(text):
    return set(re.findall(r"\b[^\W\d]{3,}\b", text.lower()))


@cache
def french_words():
    """Every word that the catalogue has in French."""
    catalogue = read_catalogue("staff", "fr")
    forms = (each.string if each.pluralizable else [each.string] for each in catalogue if each.id)
    return words_in(re.sub(r"\{.*?\}", "", " ".join(text for each in forms for text in each)))
