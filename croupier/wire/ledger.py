"""What a publisher with `events = "ledger"` carries: each movement of one player's money."""

from typing import TypeAlias

from msgspec import UNSET, Struct, UnsetType

from croupier.game.bets import Bet
from croupier.money.payments import PaymentKind
from croupier.wire.views import InPrison


class Posting(Struct, frozen=True, gc=False, rename={"source": "from", "target": "to"}):
    """`cents`, always more than 0, leave one account for another.

    The accounts are `player` (this player's balance), `stakes`, `prison`, `house` and `cashier`.
    """

    reason: str
    source: str
    target: str
    cents: int


class LedgerEntry(Struct, tag_field="type", kw_only=True, gc=False):
    """`seq` rises by one with each entry, apart from the `seq` of the public events.

    `cents` is the change to the balance, and `balance` what it then was. `position` is the place
    in the journal, as on a statement.

    Only a casino's player has `casino` and `currency`. Their `balance` is not the casino's: it is
    what the table owes them and has not yet paid there.
    """

    id: str
    table: str
    epoch: int
    seq: int
    at: str
    position: int
    player: str
    cents: int
    balance: int
    postings: tuple[Posting, ...]
    casino: str | UnsetType = UNSET
    currency: str | UnsetType = UNSET


class Stake(LedgerEntry, tag="stake"):
    """A slip was accepted, in place of any earlier one for that coup. With no bets it withdraws."""

    coup: int
    slip: str
    bets: tuple[Bet, ...]


class Settlement(LedgerEntry, tag="settlement"):
    """A coup was confirmed or voided. `net` is `returned` and `freed`, less `staked`."""

    coup: int
    staked: int
    returned: int
    freed: int
    forfeited: int
    imprisoned: tuple[InPrison, ...]
    net: int


class Correction(LedgerEntry, tag="correction"):
    """A coup that was over was corrected or voided. `nets` is each changed coup's net as it is."""

    coup: int
    revision: int
    nets: dict[int, int]


class Transfer(LedgerEntry, tag="transfer"):
    """`reference` is the id that its sender gave it, here and below."""

    reference: str


class CashOut(LedgerEntry, tag="cash_out"):
    """`paid` went to the cashier. Half of `surrendered`, which was in prison, is part of it."""

    reference: str
    paid: int
    surrendered: int


class Adjustment(LedgerEntry, tag="adjustment"):
    """A supervisor moved money between the house and the player."""

    reference: str
    reason: str


class _OfPayment(LedgerEntry):
    """`reference` and `round` are the ids that the casino was sent."""

    reference: str
    round: str
    coup: int | None
    kind: PaymentKind
    amount: int
    original: str | None
    finished: bool
    correction: bool


class Payment(_OfPayment, tag="payment"):
    """A casino confirmed a call to its wallet. One that moved nothing has no postings."""


class WriteOff(_OfPayment, tag="write_off"):
    """A supervisor gave up a payment that the casino had refused."""

    reason: str


class Netting(LedgerEntry, tag="netting"):
    """A correction was set against an earlier one that never reached the casino."""

    coup: int
    cancelled: tuple[str, ...]


class Surrender(LedgerEntry, tag="surrender"):
    """`stakes`, by the coup that sent them to prison, were given up for half."""

    stakes: dict[int, int]


class PrisonCleared(LedgerEntry, tag="prison_cleared"):
    """`stakes` had left prison in play that a restore lost. An adjustment pays the `returned`."""

    stakes: int
    returned: int
    reason: str


AnyLedgerEntry: TypeAlias = (
    Stake
    | Settlement
    | Correction
    | Transfer
    | CashOut
    | Adjustment
    | Payment
    | WriteOff
    | Netting
    | Surrender
    | PrisonCleared
)
