"""What the journal records of casinos' wallets.

A casino's player has an account here too. Its balance is what the table owes them and has not yet
paid to their casino. So it is soon nothing again, unless a payment is stuck or they are in debt.
"""

from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType, field

from croupier.event import CoupEvent, Event
from croupier.game.bets import Bet

PaymentKind: TypeAlias = Literal["debit", "credit", "rollback", "finish"]
PaymentStatus: TypeAlias = Literal["waiting", "refused", "held"]
"""Only one that is `waiting` may be sent. One is `held` after a restore."""
Cause: TypeAlias = Literal["funds", "limit", "not_allowed", "other", "unanswered"]
"""Why a casino did not make a payment."""


class Payment(Struct, frozen=True, omit_defaults=True, gc=False):
    """One call to a casino's wallet. However often it is sent, it is the same."""

    id: str
    player: str
    round: str
    coup: int
    kind: PaymentKind
    cents: int = 0
    """For a rollback, nothing unless the debit is known to have been made."""
    finished: bool = False
    """It ends its round."""
    original: str | None = None
    """The debit that a rollback undoes."""
    session: str | None = None
    correction: bool = False

    @property
    def is_stake(self) -> bool:
        return self.kind == "debit" and not self.correction

    @property
    def to_casino(self) -> int:
        """What it adds to the player's balance there."""
        return -self.cents if self.kind == "debit" else self.cents


class Unpaid(Struct, frozen=True, gc=False):
    """A payment in the outbox."""

    number: int
    """It rises in the order that they were ordered."""
    ordered_ms: int
    payment: Payment
    status: PaymentStatus
    message: str
    """The casino's refusal, if there was one."""


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a casino said: of a payment if there is an `id`, and otherwise of a balance alone."""

    player: str
    id: str | None = None
    refusal: Cause | None = None
    message: str = ""
    doubtful: bool = False
    """It was refused, but an earlier attempt went unanswered, and so may have been made."""
    balance: int | None = None
    """Only if it is the balance now."""


class IdsSeeded(Event, tag="ids_seeded", frozen=True):
    """Ids derive from this, which is new at each start. So no copy of a journal can repeat one."""

    seed: str


class SlipAwaited(CoupEvent, tag="slip_awaited", frozen=True):
    """A casino's player sent this while betting was open. It is later accepted or refused."""

    player: str
    id: str
    bets: tuple[Bet, ...]
    replaces: str | UnsetType | None = UNSET
    session: str | None = None


class PaymentsOrdered(Event, tag="payments_ordered", frozen=True):
    payments: tuple[Payment, ...]


class PaymentsHeld(Event, tag="payments_held", frozen=True):
    """After a restore, each payment in the outbox waits for a supervisor."""


class AccountChange(Event, frozen=True, kw_only=True):
    """It gives the account as it is afterwards."""

    player: str
    balance: int
    debts: dict[str, int] = field(default_factory=dict)
    written_off: dict[int, int] = field(default_factory=dict)


class PaymentMade(AccountChange, tag="payment_made", frozen=True, kw_only=True):
    payment: Payment


class PaymentRefused(AccountChange, tag="payment_refused", frozen=True, kw_only=True):
    """A stake's debit leaves the outbox. Any other payment waits there for a supervisor."""

    payment: Payment
    cause: Cause
    message: str


class PaymentWrittenOff(AccountChange, tag="payment_written_off", frozen=True, kw_only=True):
    payment: Payment
    reason: str


class DifferenceNetted(AccountChange, tag="difference_netted", frozen=True, kw_only=True):
    """A player's next difference was set against what an earlier one of that coup never moved."""

    coup: int
    cancelled: tuple[str, ...]
    """Refused payments, which leave the outbox."""
    recovered: int
    """What the player gives up, or if negative gets back, of what had been written off."""
    cents: int
    """What is left of the difference."""


class PaymentRetried(Event, tag="payment_retried", frozen=True):
    payment: Payment


class CasinoReported(Event, tag="casino_reported", frozen=True):
    """A casino's wallet has begun to fail, or with no fault has recovered."""

    casino: str
    fault: str | None = None


class Surrender(Struct, frozen=True, array_like=True, gc=False):
    player: str
    stakes: dict[int, int]
    """By the coup that sent them to prison."""
    balance: int


class Surrendered(CoupEvent, tag="surrendered", frozen=True):
    """All casinos' players gave up, for half, the stakes that they had in prison from the coups
    `up_to` one. It is recorded even if there were none, since a correction may make some."""

    up_to: int
    surrenders: tuple[Surrender, ...]
