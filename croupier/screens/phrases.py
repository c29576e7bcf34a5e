"""Text in both of the table's languages, kept side by side so that neither can be forgotten."""

from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.screens.link import Trouble

Language: TypeAlias = Literal["en", "fr"]


class Phrase(NamedTuple):
    en: str
    fr: str

    def __call__(self, language: Language, /, **values: object) -> str:
        return (self.fr if language == "fr" else self.en).format(**values)


TROUBLES: Final[dict[Trouble, Phrase]] = {
    "unreachable": Phrase(
        "No table answers at {address}. Trying again…",
        "Aucune table ne répond à {address}. Nouvel essai…",
    ),
    "silent": Phrase(
        "The table at {address} has gone silent. Trying again…",
        "La table à {address} ne répond plus. Nouvel essai…",
    ),
    "untrusted": Phrase(
        "The certificate of {address} is not trusted: name the right one with --trust.",
        "Le certificat de {address} n’est pas reconnu : indiquez le bon avec --trust.",
    ),
    "not_a_table": Phrase(
        "What answers at {address} is not a table’s staff link.",
        "Ce qui répond à {address} n’est pas la liaison d’une table.",
    ),
}
