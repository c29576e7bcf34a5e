"""What a kind of wallet must provide. Ids, order, retries and time-outs are done for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

DeclinedCause: TypeAlias = Literal["funds", "limit", "not_allowed", "other"]


@dataclass(frozen=True, slots=True)
class WalletOptions:
    table: str
    casino: str
    folder: Path
    """The table's folder, to which a file named in the settings is relative."""
    secret: str = field(repr=False)
    settings: Mapping[str, Any] = field(repr=False)
    """The keys of the `[[casino]]` block, other than `id`, `wallet` and the secret's."""


@dataclass(frozen=True, slots=True)
class WalletAccount:
    player: str
    """The casino's own id for them."""
    currency: str
    session: str | None = None
    """The casino's, which may have ended."""


@dataclass(frozen=True, slots=True)
class Transaction:
    id: str
    """The same on every attempt. The casino must apply it only once."""
    kind: Literal["debit", "credit", "rollback", "finish"]
    round: str
    cents: int = 0
    """Of a debit or a credit: hundredths of the currency's main unit, and never zero."""
    finished: bool = False
    """It ends its round."""
    original: str | None = None
    """The debit that a rollback undoes, which the casino may never have had."""


class WalletError(Exception):
    """Nothing says whether money moved. Staff see the text, so it must hold no secret."""


class CredentialsError(WalletError):
    """The casino does not accept our secret, and did nothing."""


class DeclinedError(WalletError):
    """The casino's final refusal. It did nothing."""

    def __init__(
        self, reason: str, cause: DeclinedCause = "other", balance: int | None = None
    ) -> None:
        super().__init__(reason)
        self.cause, self.balance = cause, balance


class Wallet(Protocol):
    """Many calls run at once, on a loop that all casinos share. One that is slow is cancelled.

    A balance is in cents, rounded down. Any other exception counts as a WalletError.
    """

    def __init__(self, options: WalletOptions) -> None:
        """Check the settings, and raise ValueError if they are wrong. Connect to nothing yet."""

    async def balance(self, account: WalletAccount) -> int: ...

    async def transact(self, account: WalletAccount, transaction: Transaction) -> int | None:
        """Return once the casino has made it, with the balance if the casino gives one."""

    async def close(self) -> None: ...
