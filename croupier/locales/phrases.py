"""Text that is declared in English, and looked up in a language's catalogue when it is shown."""

import gettext
import io
from dataclasses import dataclass
from functools import cache

from croupier.locales import ENGLISH, LANGUAGES, read_catalogue
from croupier.locales.formats import format_count


@dataclass(frozen=True)
class Phrase:
    text: str

    def __call__(self, language: str, /, **values: object) -> str:
        return _translations(language).gettext(self.text).format(**values)


@dataclass(frozen=True)
class Plural(Phrase):
    """Its form follows the value `count`."""

    many: str

    def __call__(self, language: str, /, **values: object) -> str:
        count = values.pop("count")
        assert isinstance(count, int)
        form = _translations(language).ngettext(self.text, self.many, count)
        return form.format(count=format_count(count, language), **values)


@cache
def _translations(language: str) -> gettext.NullTranslations:
    """Compiled in memory, so that no .mo file can fall behind its source."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, read_catalogue("staff", language))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def next_language(language: str) -> str:
    return LANGUAGES[(LANGUAGES.index(language) + 1) % len(LANGUAGES)]
