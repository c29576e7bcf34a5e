"""Money, counts and dates, as each language writes them.

Babel is imported at its first use, so that a window in English opens without waiting for it.
"""

from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from croupier.locales import ENGLISH

if TYPE_CHECKING:
    from babel import Locale


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale

    return Locale.parse(language)


@cache
def language_name(language: str) -> str:
    """In that language."""
    name = _locale(language).display_name or language
    return name[0].upper() + name[1:]


@lru_cache(maxsize=256)
def format_count(count: int, language: str = ENGLISH) -> str:
    from babel.numbers import format_decimal

    return format_decimal(count, locale=_locale(language))


def format_units(cents: int, unit: int, language: str = ENGLISH) -> str:
    from babel.numbers import format_decimal

    figure = format_decimal(Decimal(abs(cents)) / unit, "#,##0.##", locale=_locale(language))
    return "−" * (cents < 0) + figure


# The console asks again for the same sums with every card.
@lru_cache(maxsize=256)
def format_money(
    cents: int, currency: str, language: str = ENGLISH, *, signed: bool = False, short: bool = False
) -> str:
    """`€1,234.50` or `1 234,50 €`. `signed` marks a gain with +, and `short` drops `.00`."""
    from babel.numbers import format_currency

    locale = _locale(language)
    pattern = locale.currency_formats["standard"].pattern
    if short and not cents % 100:
        pattern = pattern.replace(".00", "")
    if locale.currency_symbols.get(currency, currency)[-1].isalpha():
        pattern = pattern.replace("¤#", "¤\u00a0#")
    # The table counts hundredths of every currency, so the yen's must not be rounded away.
    amount = format_currency(
        Decimal(abs(cents)).scaleb(-2), currency, pattern, locale, currency_digits=False
    )
    return ("−" if cents < 0 else "+" if signed and cents else "") + amount


@lru_cache(maxsize=256)
def has_cents(currency: str) -> bool:
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency) > 0


@lru_cache(maxsize=1024)
def format_day(day: date, language: str = ENGLISH) -> str:
    """`5 Mar` or `5 mars`."""
    from babel.dates import format_skeleton

    locale = _locale("en_GB" if language == ENGLISH else language)
    return format_skeleton("MMMd", day, locale=locale)


def format_duration(ms: int) -> str:
    """`0:42` or `1:05:00`, in every language."""
    minutes, seconds = divmod(max(ms, 0) // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
