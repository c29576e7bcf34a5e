"""An event as plain data, with each casino's player named by `player`, `casino` and `currency`."""

from typing import Any, Final

import msgspec

from croupier.money.accounts import account_key, books_of, is_at_casino, split_key
from croupier.table import events as ev
from croupier.wire.accounts import account_fields

_LINES: Final = ("payouts", "differences", "payments", "surrenders")


def details_of(event: ev.Event) -> dict[str, Any]:
    details: dict[str, Any] = _plain(event)
    if "payment" in details:
        details["payment"] = _plain(getattr(event, "payment", None))
    for name in details.keys() & _LINES:
        details[name] = [_plain(line) for line in getattr(event, name)]
    return details


def books_concerned(entry: ev.Entry) -> str:
    """The casino's books that all of an entry's players are in. Otherwise, the empty name."""
    event = entry.event
    if isinstance(event, ev.CasinoReported):
        return account_key("", event.casino, "")
    parts = [getattr(event, "payment", event)]
    parts += (line for name in _LINES for line in getattr(event, name, ()))
    books = {books_of(part.player) for part in parts if hasattr(part, "player")}
    return books.pop() if len(books) == 1 else books_of(entry.actor)


def _plain(part: Any) -> Any:
    plain = msgspec.to_builtins(part, str_keys=True)
    if not is_at_casino(getattr(part, "player", "")):
        return plain
    if isinstance(plain, dict):
        return plain | account_fields(part.player)
    casino, currency, player = split_key(part.player)
    rest = msgspec.to_builtins(msgspec.structs.astuple(part)[1:], str_keys=True)
    return [player, *rest, casino, currency]
