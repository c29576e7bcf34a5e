"""The staff, as a supervisor is shown them. No PIN or hash is ever sent."""

from typing import Final, Literal

from msgspec import Struct

from croupier.table.state import StaffRole

STUDIO_SENDER: Final = "[studio]"
"""What the sharing with a studio is called among the publishers, none of which can be so named."""


class Listed(Struct, frozen=True):
    name: str
    role: StaffRole
    status: Literal["active", "locked", "disabled"]
    locked_until: str | None = None
    signed_in: bool = False


class StaffList(Struct, frozen=True):
    """The reply to each command about the staff."""

    staff: tuple[Listed, ...]
