"""What the studio keeps: an entry for each member of staff, and for each player ever blocked."""

import hashlib
from typing import Annotated, Self, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from croupier.auth.roster import is_fit_name
from croupier.money.accounts import SEPARATOR
from croupier.table.commands import AccountKey, Text
from croupier.table.staff import name_key
from croupier.table.state import StaffRole


class Member(Struct, frozen=True, tag="member"):
    name: str
    role: StaffRole
    pin_hash: Annotated[str, Meta(max_length=500)]
    enabled: bool

    def __post_init__(self) -> None:
        if not is_fit_name(self.name):
            raise ValueError("no member of staff can have that name")

    @property
    def key(self) -> str:
        return _key("staff", name_key(self.name))

    @property
    def is_barred(self) -> bool:
        return not self.enabled

    def barred_as(self, _: Self) -> Self:
        return replace(self, enabled=False)


class Block(Struct, frozen=True, tag="block"):
    account: AccountKey
    on: bool
    reason: Text = ""

    def __post_init__(self) -> None:
        parts = self.account.split(SEPARATOR)
        if len(parts) not in (1, 3) or not all(parts):
            raise ValueError("that is not an account")

    @property
    def key(self) -> str:
        return _key("block", self.account)

    @property
    def is_barred(self) -> bool:
        return self.on

    def barred_as(self, other: Self) -> Self:
        return other


Entry: TypeAlias = Member | Block


def _key(kind: str, name: str) -> str:
    """A key in NATS is short and has few characters, and it shows in the server's logs."""
    return f"{kind}.{hashlib.sha256(name.encode()).hexdigest()}"
