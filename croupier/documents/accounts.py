"""Whose money it is. Two casinos may each have an ada, so a name alone never says."""

from typing import Any, Final, NamedTuple, Protocol

from croupier.locales.phrases import Phrase
from croupier.table import commands
from croupier.wire.queries.replies import Step


class InBooks(Protocol):
    """Any record of money. The table's own accounts have neither a casino nor a currency."""

    @property
    def casino(self) -> str | None: ...
    @property
    def currency(self) -> str | None: ...


class Books(NamedTuple):
    casino: str | None = None
    currency: str | None = None


class Who(NamedTuple):
    player: str
    casino: str | None = None
    currency: str | None = None

    def __str__(self) -> str:
        return f"{self.player} ({self.casino}, {self.currency})" if self.casino else self.player


OWN_BOOKS: Final = Phrase("The table's own")
_NOT_PEOPLE: Final = {
    commands.SYSTEM.name: Phrase("(table)"),
    commands.READER.name: Phrase("(reader)"),
    commands.WITNESS.name: Phrase("(witness)"),
    commands.WALLET.name: Phrase("(wallet)"),
    commands.OPERATOR.name: Phrase("(operator)"),
    commands.STUDIO.name: Phrase("(studio)"),
}


def books_of(record: InBooks) -> Books:
    return Books(record.casino, record.currency)


def who(player: str, record: InBooks) -> Who:
    return Who(player, record.casino, record.currency)


def actor_of(step: Step) -> Who:
    return who(step.actor, step)


def actor_name(actor: Who | str, language: str) -> str:
    name = str(actor)
    return _NOT_PEOPLE[name](language) if name in _NOT_PEOPLE else name


def fields_of(player: Who | None) -> dict[str, Any]:
    """For a query that may name a player."""
    return player._asdict() if player else {}


def books_name(record: InBooks) -> str:
    """Nothing for the table's own."""
    if record.casino and record.currency:
        return f"{record.casino} ({record.currency})"
    return record.casino or ""
