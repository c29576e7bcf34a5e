"""Figures and proofs in words, as the alarms and the log share them."""

from decimal import Decimal

from babel.numbers import format_decimal

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.table.state import Proof


def money(cents: int, language: str = ENGLISH) -> str:
    return format_decimal(Decimal(cents).scaleb(-2), "#,##0.00", locale=language)


def percent(fraction: float, places: int, language: str) -> str:
    figure = format_decimal(100 * fraction, f"0.{'0' * places}".rstrip("."), locale=language)
    return Phrase("{figure}%")(language, figure=figure)


def labelled(label: Phrase, value: str, language: str) -> str:
    return Phrase("{label}: {value}.")(language, label=label(language), value=value)


def proof_in_words(proof: Proof, language: str = ENGLISH) -> list[str]:
    if proof.scope == "full":
        scanned = Phrase("A proof of the whole shoe scanned {cards} cards.")
    else:
        scanned = Phrase("A proof of the rest of the shoe scanned {cards} cards.")
    tags = ", ".join(f"{tag} ({card})" for tag, card in proof.missing_tags.items())
    faults = (
        (Phrase("Missing: {list}."), " ".join(proof.missing)),
        (Phrase("Extra: {list}."), " ".join(proof.extra)),
        (Phrase("Their codes: {list}."), tags),
        (Phrase("Codes that do not belong: {list}."), ", ".join(proof.foreign_tags)),
        (Phrase("Never identified: {list}."), proof.unknown),
    )
    found = [phrase(language, list=these) for phrase, these in faults if these]
    none = Phrase("None was missing or extra.")
    return [scanned(language, cards=proof.scanned), *(found or [none(language)])]
