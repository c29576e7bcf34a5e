"""What the table tells one player.

For a casino's player, `balance` is the casino's, and is null while that is not known.
"""

from msgspec import UNSET, Struct, UnsetType

from croupier.game.bets import Bet
from croupier.wire.views import AnyNotice, InPrison


class Private(Struct, tag_field="type", gc=False): ...


class Accepted(Private, tag="accepted"):
    """The slip is durable, and plays unless replaced. A resent id gets this same answer again."""

    id: str
    coup: int
    balance: int | None


class Refused(Private, tag="refused"):
    """The slip moved no money. An earlier slip still stands."""

    id: str | None
    code: str
    message: str


class Pending(Private, tag="pending"):
    """The slip may or may not stand. Send it again, with the same id, to learn which."""

    id: str


class SlipChanged(Private, tag="slip"):
    """Another of this player's connections placed or withdrew a slip."""

    id: str
    coup: int
    bets: tuple[Bet, ...]
    balance: int | None


class BalanceChanged(Private, tag="balance"):
    """After a transfer, a cash-out, an adjustment or a block, or on news from their casino."""

    balance: int | None
    prison: tuple[InPrison, ...]
    blocked: bool
    debt: int | UnsetType = UNSET


class Settled(Private, tag="settled", omit_defaults=True):
    """`net` is what this coup, as it now stands, did to the balance, its stakes included.

    `prison` is all that the player now has in prison, and `cap` their doubling cap, if any,
    with the three `cap_stakes` that led to it.
    After a correction, `difference` is what was posted, with its effects on later coups.
    """

    coup: int
    revision: int
    net: int
    balance: int | None
    prison: tuple[InPrison, ...] = ()
    cap: int | None = None
    difference: int | None = None
    cap_stakes: tuple[int, ...] = ()


class NoticeGiven(Private, tag="notice"):
    """It is in every `state` from now on, until the player has `seen` it."""

    notice: AnyNotice


class NoticeSeen(Private, tag="notice_seen"):
    """The notice is no longer kept: the player has seen it, here or on another connection."""

    id: str


class Muted(Private, tag="muted"):
    """A supervisor has muted the player, or let them write again."""

    on: bool
