"""What is to be sent next for one player, and when.

Invariants:
- A player has one call at a time, so an older balance never follows a newer one.
- Payments go in order. Only a stake overtakes, and only what has just been tried again in vain.
- Once a payment is reported, nothing more is sent until the table has recorded it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.money.payments import Payment, Unpaid
from drivers.backoff import Backoff

Priority: TypeAlias = Literal["stake", "balance", "fresh", "retry"]

FIRST_RETRY_S: Final = 0.07
LONGEST_STAKE_RETRY_S: Final = 0.4
LONGEST_RETRY_S: Final = 15.0
FIRST_BALANCE_RETRY_S: Final = 1.0
BALANCE_ATTEMPTS: Final = 5

HURRIED_TIMEOUT_MS: Final = 1_000
"""Of a stake's first attempt, and of any call that a stake waits for."""
LONGEST_STAKE_TIMEOUT_MS: Final = 3_000
BALANCE_TIMEOUT_MS: Final = 5_000
FIRST_TIMEOUT_MS: Final = 5_000
LONGEST_TIMEOUT_MS: Final = 15_000
LONGEST_YIELD_MS: Final = 3_000
"""However many payments are before a stake, it goes after this."""

_BALANCE: Final = ""


@dataclass(slots=True, eq=False)
class Call:
    """One attempt at a payment or, with none, at a balance."""

    casino: str
    player: str
    """The account's key."""
    session: str | None
    payment: Payment | None
    number: int
    priority: Priority
    is_repeat: bool
    """The casino may have had this id before."""
    started_ms: int
    deadline_ms: int


class Choice(NamedTuple):
    priority: Priority
    unpaid: Unpaid | None


@dataclass(slots=True)
class _Attempts:
    backoff: Backoff
    failed: int = 0
    next_ms: int = 0


class Payer:
    __slots__ = (
        "_attempts",
        "_first",
        "_overtakes",
        "_stake_seen_ms",
        "call",
        "is_stale",
        "reported",
        "stake",
        "wake_ms",
        "was_asked_in_mid_call",
    )

    def __init__(self) -> None:
        self.call: Call | None = None
        self.reported: str | None = None
        """The id of a payment whose result is not yet recorded."""
        self.is_stale = True
        """The outbox has changed since it was read."""
        self.stake: Unpaid | None = None
        self.wake_ms: int | None = None
        self.was_asked_in_mid_call = False
        """For the balance, so the one that this call brings may be too old."""
        self._first: Unpaid | None = None
        self._attempts: dict[str, _Attempts] = {}
        self._stake_seen_ms, self._overtakes = 0, False

    def read(self, sendable: list[Unpaid], now: int) -> None:
        stake = next((each for each in sendable if each.payment.is_stake), None)
        if stake != self.stake:
            self._stake_seen_ms, self._overtakes = now, False
        self._first, self.stake, self.is_stale = next(iter(sendable), None), stake, False
        if self._attempts:
            kept = {_BALANCE, *(each.payment.id for each in sendable)}
            self._attempts = {key: its for key, its in self._attempts.items() if key in kept}

    def hurry(self) -> None:
        for attempts in self._attempts.values():
            attempts.next_ms = 0
            attempts.backoff.reset()

    def failures(self, unpaid: Unpaid | None) -> int:
        attempts = self._attempts.get(unpaid.payment.id if unpaid else _BALANCE)
        return attempts.failed if attempts else 0

    def choose(self, now: int, *, wants_balance: bool) -> Choice | int | None:
        """The next call, or else when there will be one, if ever."""
        stake, first = self.stake, self._first
        if stake and first is not stake and not self._overtakes:
            return Choice("stake", first)
        choices = []
        if stake:
            choices.append(Choice("stake", stake))
        elif first:
            choices.append(Choice("retry" if self.failures(first) else "fresh", first))
        # A stake's first retry must not find the player's one call taken.
        if wants_balance and not (stake and self.failures(stake) < 2):
            before_a_retry = bool(choices) and choices[0].priority == "retry"
            choices.insert(0 if before_a_retry else 1, Choice("balance", None))
        soonest = None
        for choice in choices:
            attempts = self._attempts.get(choice.unpaid.payment.id if choice.unpaid else _BALANCE)
            if attempts is None or attempts.next_ms <= now:
                return choice
            soonest = min(attempts.next_ms, soonest or attempts.next_ms)
        return soonest

    def timeout_ms(self, unpaid: Unpaid | None, usual_ms: int) -> int:
        """They grow, so that a lost answer is soon asked for again and a slow one is still had."""
        attempt = 1 + self.failures(unpaid)
        if self.stake and unpaid is self.stake:
            # A casino that is slow from its load is not helped by having each stake twice.
            return max(min(attempt * HURRIED_TIMEOUT_MS, LONGEST_STAKE_TIMEOUT_MS), 2 * usual_ms)
        if self.stake:
            return HURRIED_TIMEOUT_MS
        return min(attempt * FIRST_TIMEOUT_MS, LONGEST_TIMEOUT_MS) if unpaid else BALANCE_TIMEOUT_MS

    def cut_short(self, call: Call, *, wants_balance: bool) -> None:
        """A call that hangs holds up neither a stake nor, if it is a repeat, a balance."""
        if call.payment and call.payment.is_stake:
            is_in_the_way = not self.stake or self.stake.payment.id != call.payment.id
        else:
            is_in_the_way = bool(self.stake) or (wants_balance and call.is_repeat)
        if is_in_the_way:
            call.deadline_ms = min(call.deadline_ms, call.started_ms + HURRIED_TIMEOUT_MS)

    def answered(self, call: Call, now: int) -> None:
        self._attempts.pop(call.payment.id if call.payment else _BALANCE, None)
        self._overtakes |= now - self._stake_seen_ms >= LONGEST_YIELD_MS and bool(call.payment)

    def unanswered(self, call: Call, now: int, jitter: Callable[[], float]) -> None:
        payment = call.payment
        if (key := payment.id if payment else _BALANCE) not in self._attempts:
            first_s = FIRST_RETRY_S if payment else FIRST_BALANCE_RETRY_S
            longest_s = LONGEST_STAKE_RETRY_S if payment and payment.is_stake else LONGEST_RETRY_S
            self._attempts[key] = _Attempts(Backoff(first_s, longest_s, jitter))
        attempts = self._attempts[key]
        attempts.failed += 1
        attempts.next_ms = now + round(1000 * attempts.backoff.next_s())
        if payment and not payment.is_stake:
            has_waited = now - self._stake_seen_ms >= HURRIED_TIMEOUT_MS // 2
            self._overtakes |= call.priority == "stake" or has_waited

    def ask_afresh(self) -> None:
        self.was_asked_in_mid_call = True
        self._attempts.pop(_BALANCE, None)
