"""Cents and counts as people read them."""

from typing import Final

from croupier.screens.phrases import Language

_SIGNS: Final = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥"}
_FRENCH: Final = str.maketrans(",.", "\u00a0,")


def format_count(count: int, language: Language = "en") -> str:
    return f"{count:,}".translate(_FRENCH if language == "fr" else {})


def format_money(
    cents: int,
    currency: str = "",
    language: Language = "en",
    *,
    signed: bool = False,
    short: bool = False,
) -> str:
    """`€1,234.50` or `1 234,50 €`. `signed` marks a gain with +, and `short` drops `.00`."""
    units, rest = divmod(abs(cents), 100)
    number = f"{units:,}" if short and not rest else f"{units:,}.{rest:02}"
    sign = "−" if cents < 0 else "+" if signed and cents else ""
    symbol = _SIGNS.get(currency, currency)
    if language == "fr":
        number = number.translate(_FRENCH)
    elif currency in _SIGNS:
        return f"{sign}{symbol}{number}"
    return f"{sign}{number}\u00a0{symbol}" if symbol else f"{sign}{number}"
