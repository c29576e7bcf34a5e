"""From the `player`, `casino` and `currency` of a query to the keys that the index has."""

from typing import Final, NamedTuple

from croupier.archive.queries.sources import bad_cursor
from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money.accounts import SEPARATOR, account_key, split_key
from croupier.table.commands import MAX_NAME
from croupier.wire.queries import OfBooks, Round

_AFTER_ANY_NAME: Final = "\U0010ffff" * (MAX_NAME + 1)


class Keys(NamedTuple):
    first: str
    last: str

    def hold(self, key: str) -> bool:
        return self.first <= key <= self.last


def one_account(query: OfBooks | Round, player: str) -> str:
    """With an empty name, it gives the name of the books."""
    if (query.casino is None) != (query.currency is None):
        raise RefusedError(
            "bad_account", Phrase("Name both the casino and the currency, or neither.")
        )
    return account_key(player, query.casino, query.currency and query.currency.upper())


def accounts_named(query: OfBooks, player: str | None = None) -> Keys:
    """One account, a casino's in one currency or in all, or with nothing named everyone's."""
    if player is not None:
        return Keys(key := one_account(query, player), key)
    whole_casino = query.casino is not None and query.currency is None
    start = f"{query.casino}{SEPARATOR}" if whole_casino else one_account(query, "")
    return Keys(start, start + _AFTER_ANY_NAME)


def cursor_of(key: str) -> str:
    return "/".join(split_key(key))


def key_in(cursor: str | None) -> str:
    if cursor is None:
        return ""
    if cursor.count("/") < 2:
        raise bad_cursor()
    casino, currency, player = cursor.split("/", 2)
    return account_key(player, casino, currency)
