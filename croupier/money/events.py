"""What the journal records of money. `balance` is always the player's balance after the event."""

from typing import Final

from msgspec import Struct

from croupier.event import CoupEvent, Event
from croupier.game.bets import Bet, Payoff, PayTable
from croupier.money.prison import Prisoner

FORMAT_1_PAY_TABLE: Final = PayTable(
    (
        Payoff("red", 1, True, "red"),
        Payoff("black", 1, True, "black"),
        Payoff("couleur", 1, True, None, "couleur"),
        Payoff("inverse", 1, True, None, "inverse"),
        Payoff("apres", 8, False, "tie"),
        Payoff("exact", 39, False, "tie", None, True),
    ),
    1,
)
"""Format 1 recorded none, and priced every coup by this. It must never change."""


def slip_ref(player: str, slip_id: str) -> str:
    return f"slip {len(player)} {player} {slip_id}"


def transfer_ref(transfer_id: str) -> str:
    return f"transfer {transfer_id}"


def adjustment_ref(adjustment_id: str) -> str:
    return f"adjustment {adjustment_id}"


def pay_table_ref(number: int) -> str:
    return f"pay table {number}"


class PayTableSet(Event, tag="pay_table_set", frozen=True):
    """These are numbered from 1. Each prices the coups from `first_coup` on, for good."""

    number: int
    first_coup: int
    pay_table: PayTable

    @property
    def ref(self) -> str:
        return pay_table_ref(self.number)


class SlipAccepted(CoupEvent, tag="slip_accepted", frozen=True):
    """Of a player's slips for a coup, the last plays. One with no bets is a withdrawal."""

    player: str
    id: str
    bets: tuple[Bet, ...]
    cost: int
    balance: int
    refund: int = 0
    """The cost of the slip that it replaces."""
    previous: str | None = None
    """The player's slip in the last coup that they played before this one."""

    @property
    def ref(self) -> str:
        return slip_ref(self.player, self.id)


class SlipRefused(CoupEvent, tag="slip_refused", frozen=True):
    player: str
    id: str
    bets: tuple[Bet, ...]
    code: str
    message: str

    @property
    def ref(self) -> str:
        return slip_ref(self.player, self.id)


class Payout(Struct, frozen=True, omit_defaults=True, array_like=True, gc=False):
    player: str
    staked: int
    """This coup's stakes and premiums."""
    returned: int
    freed: int
    forfeited: int
    """`freed` and `forfeited` are stakes that were in prison from earlier coups."""
    imprisoned: tuple[Prisoner, ...]
    losses: tuple[int, ...]
    balance: int
    freed_from: dict[int, int] | None = None
    """For a casino's player: by the coup, and so the round, that each freed stake came from."""

    @property
    def net(self) -> int:
        return self.returned + self.freed - self.staked


class Settled(CoupEvent, tag="settled", frozen=True):
    """Follows `Confirmed` or `Voided` in the same transaction, as often as the players need."""

    payouts: tuple[Payout, ...]


class Difference(Struct, frozen=True, omit_defaults=True, gc=False):
    player: str
    cents: int
    balance: int
    nets: dict[int, int]
    """The net, as it now stands, of the revised coup and of each later one that it changed."""
    prison_cents: int = 0
    prison: tuple[Prisoner, ...] = ()
    losses: tuple[int, ...] = ()


class Resettled(CoupEvent, tag="resettled", frozen=True):
    """Follows `Revised` in the same transaction, as often as the players need."""

    revision: int
    differences: tuple[Difference, ...]


class Transferred(Event, tag="transferred", frozen=True):
    id: str
    player: str
    cents: int
    balance: int

    @property
    def ref(self) -> str:
        return transfer_ref(self.id)


class CashedOut(CoupEvent, tag="cashed_out", frozen=True):
    """`coup` is the last that had ended. Half of `surrendered` is part of the `cents` paid out."""

    id: str
    player: str
    cents: int
    surrendered: int = 0
    at_stake: int = 0

    @property
    def ref(self) -> str:
        return transfer_ref(self.id)


class PrisonCleared(CoupEvent, tag="prison_cleared", frozen=True):
    """Stakes had left prison in entries that a restore lost. `coup` is the last that had ended.

    They go to the house. An adjustment follows for what had been `returned` to the player.
    """

    player: str
    stakes: int
    returned: int
    balance: int
    reason: str


class Adjusted(Event, tag="adjusted", frozen=True):
    id: str
    player: str
    cents: int
    balance: int
    reason: str

    @property
    def ref(self) -> str:
        return adjustment_ref(self.id)


class TransferRefused(Event, tag="transfer_refused", frozen=True):
    id: str
    player: str
    cents: int | None
    """None for a cash-out."""
    code: str
    message: str

    @property
    def ref(self) -> str:
        return transfer_ref(self.id)


class NoticeSeen(Event, tag="notice_seen", frozen=True):
    player: str
    number: int
    id: str
    """As the player was shown it."""


class Muted(Event, tag="muted", frozen=True):
    player: str
    on: bool
    reason: str = ""


class Blocked(Event, tag="blocked", frozen=True):
    player: str
    on: bool
    reason: str = ""
