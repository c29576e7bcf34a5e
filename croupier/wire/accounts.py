"""An account's key never leaves the table. These are the ways that it is written outside."""

from typing import Any

from croupier.money.accounts import split_key


def books_fields(key: str) -> dict[str, Any]:
    """`casino` and `currency`, which are null for the table's own accounts."""
    casino, currency, _ = split_key(key)
    return {"casino": casino or None, "currency": currency or None}


def account_fields(key: str) -> dict[str, Any]:
    return {"player": split_key(key).player, **books_fields(key)}


def in_words(key: str) -> str:
    casino, currency, player = split_key(key)
    return f"{player} ({casino}, {currency})" if casino else player
