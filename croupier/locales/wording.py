"""A phrase and its values, which one process can send for another to put in its own language."""

from typing import TypeAlias

from msgspec import Struct

from croupier.locales.phrases import Phrase, Plural


class Wording(Struct, frozen=True, omit_defaults=True):
    """`text` is the phrase in English, and `many` its plural if it has one."""

    text: str
    values: dict[str, "str | int | Wording"] = {}
    many: str = ""

    def __call__(self, language: str) -> str:
        phrase = Plural(self.text, self.many) if self.many else Phrase(self.text)
        values = {
            name: value(language) if isinstance(value, Wording) else value
            for name, value in self.values.items()
        }
        return phrase(language, **values)


Value: TypeAlias = str | int | Wording


def wording_of(phrase: Phrase, /, **values: Value | Phrase) -> Wording:
    """A value that is itself a phrase is translated too."""
    worded = {name: _worded(value) for name, value in values.items()}
    return Wording(phrase.text, worded, phrase.many if isinstance(phrase, Plural) else "")


def visible(text: str) -> str:
    """With escapes for unseen characters: one may be the very fault, and a terminal obeys some."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _worded(value: Value | Phrase) -> Value:
    if isinstance(value, Phrase):
        return wording_of(value)
    return visible(value) if isinstance(value, str) else value
