"""The calls to one casino: how many at once, and whose turn it is.

Invariants:
- Each priority has calls of its own, so retries that hang hold up no stake and no fresh payment.
- Only so many players are in memory. The rest are found again by sweeping the outbox.
"""

import heapq
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

from croupier.journal.outbox import Outbox
from croupier.money.payments import Result, Unpaid
from croupier.wallets.health import Health
from croupier.wallets.interface import CredentialsError, DeclinedError, WalletError
from croupier.wallets.payer import BALANCE_ATTEMPTS, Call, Choice, Payer, Priority

Outcome: TypeAlias = int | WalletError | None
"""What a `Wallet` returned or raised."""

MOST_CALLS: Final[dict[Priority, int]] = {"stake": 192, "balance": 64, "fresh": 128, "retry": 64}
MOST_QUEUED: Final = 12_000
"""Players who wait for a first attempt. As many again may wait for a balance."""
MOST_BACKING_OFF: Final = 1_000
MOST_UNRECORDED: Final = 2_000
PLAYERS_A_PAGE: Final = 200
BETWEEN_SWEEPS_MS: Final = 1_000
DOWN_AFTER_CALLS: Final = 20
WHILE_DOWN_RETRY_EVERY_MS: Final = 20

_NEXT_PAGE: Final = ""
"""It takes its turn among the retries, like a player."""


class CasinoQueue:
    def __init__(self, casino: str, outbox: Outbox, jitter: Callable[[], float]) -> None:
        self.health = Health()
        self._casino, self._outbox, self._jitter = casino, outbox, jitter
        self._payers: dict[str, Payer] = {}
        self._queues = {priority: OrderedDict[str, None]() for priority in MOST_CALLS}
        self._calls: dict[Priority, dict[Call, None]] = {priority: {} for priority in MOST_CALLS}
        self._balances_wanted: dict[str, str | None] = {}
        self._wakes: list[tuple[int, str]] = []
        self._first_deadline_ms: int | None = None
        self._unrecorded = self._next_retry_ms = self._next_sweep_ms = 0
        self._sent_up_to = self._first_new = outbox.next_number()
        """Any payment below the first, and any stake below the second, may have been sent."""
        self._swept_to: str | None = None
        self._sweep_again = False
        self._sweep()

    def changed(self, player: str, now: int, *, hurried: bool = False) -> None:
        if hurried or player in self._payers:
            payer = self._payer(player)
            payer.is_stale = True
            if hurried:
                payer.hurry()
            self._review(player, now)
        else:
            self._enqueue("fresh", player)

    def recorded(self, player: str, payment_id: str, now: int) -> None:
        if (payer := self._payers.get(player)) and payer.reported == payment_id:
            payer.reported, payer.is_stale = None, True
            self._unrecorded -= 1
            self._review(player, now)

    def want_balance(self, player: str, session: str | None, now: int) -> None:
        self._want(player, session)
        if payer := self._payers.get(player):
            payer.ask_afresh()
            self._review(player, now)
        elif player in self._balances_wanted:
            self._enqueue("balance", player)

    def next_deadline(self) -> int | None:
        deadlines = [self._first_deadline_ms, self._wakes[0][0] if self._wakes else None]
        if self._queues["retry"] and self._has_room("retry"):
            deadlines.append(self._next_retry_ms)
        return min((each for each in deadlines if each is not None), default=None)

    def overdue(self, now: int) -> list[Call]:
        if self._first_deadline_ms is None or now < self._first_deadline_ms:
            return []
        calls = [call for some in self._calls.values() for call in some]
        later = (call.deadline_ms for call in calls if call.deadline_ms > now)
        self._first_deadline_ms = min(later, default=None)
        return [call for call in calls if call.deadline_ms <= now]

    def start_calls(self, now: int) -> Iterator[Call]:
        while self._wakes and self._wakes[0][0] <= now:
            wake_ms, player = heapq.heappop(self._wakes)
            if player == _NEXT_PAGE:
                self._queues["retry"][_NEXT_PAGE] = None
            elif (payer := self._payers.get(player)) and payer.wake_ms == wake_ms:
                payer.wake_ms = None
                self._review(player, now)
        while priority := self._next_priority(now):
            player, _ = self._queues[priority].popitem(last=False)
            if player == _NEXT_PAGE:
                self._read_a_page(now)
            elif choice := self._choose(player, now):
                # A first attempt may take a sweep's turn, or that of the balance which it brings.
                if priority == choice.priority or (
                    choice.priority == "fresh" and priority != "stake"
                ):
                    yield self._call(player, priority, choice.unpaid, now)
                else:
                    self._enqueue(choice.priority, player)

    def hear(self, call: Call, outcome: Outcome, now: int) -> Result | None:
        if call not in self._calls[call.priority]:
            return None
        del self._calls[call.priority][call]
        payer, payment, result = self._payers[call.player], call.payment, None
        payer.call = None
        if isinstance(outcome, WalletError) and not isinstance(outcome, DeclinedError):
            self.health.failed(outcome, now)
        else:
            self.health.answered(now - call.started_ms)
            self._next_retry_ms = 0
        if isinstance(outcome, CredentialsError) and payment and payment.is_stake:
            outcome = DeclinedError(str(outcome))
        if isinstance(outcome, WalletError) and payment and not payment.is_stake:
            self._sent_up_to = max(self._sent_up_to, call.number + 1)
        if isinstance(outcome, WalletError) and not isinstance(outcome, DeclinedError):
            self._unanswered(payer, call, now)
        else:
            payer.answered(call, now)
            result = self._answered(payer, call, outcome)
        if call.player in self._payers:
            self._review(call.player, now)
        return result

    def _answered(
        self, payer: Payer, call: Call, outcome: int | DeclinedError | None
    ) -> Result | None:
        refusal = outcome if isinstance(outcome, DeclinedError) else None
        balance = outcome.balance if isinstance(outcome, DeclinedError) else outcome
        if call.payment is None:
            return None if balance is None else Result(call.player, balance=balance)
        if call.is_repeat or balance is None:
            balance = None
            self._want(call.player, call.session)
        elif not payer.was_asked_in_mid_call:
            self._balances_wanted.pop(call.player, None)
        payer.reported = payment_id = call.payment.id
        self._unrecorded += 1
        if refusal is None:
            return Result(call.player, payment_id, balance=balance)
        return Result(call.player, payment_id, refusal.cause, str(refusal), call.is_repeat, balance)

    def _unanswered(self, payer: Payer, call: Call, now: int) -> None:
        payer.unanswered(call, now, self._jitter)
        is_crowded = len(self._wakes) + len(self._queues["retry"]) >= MOST_BACKING_OFF
        if call.payment is None:
            if not is_crowded and payer.failures(None) < BALANCE_ATTEMPTS:
                self._want(call.player, call.session)
        elif is_crowded and not (payer.stake or payer.is_stale):
            del self._payers[call.player]
            self._sweep()
            if call.player in self._balances_wanted:
                self._enqueue("balance", call.player)

    def _want(self, player: str, session: str | None) -> None:
        """What the table asked is kept, since it has the player's newest session."""
        if len(self._balances_wanted) < MOST_QUEUED:
            self._balances_wanted[player] = self._balances_wanted.get(player) or session

    def _payer(self, player: str) -> Payer:
        return self._payers.get(player) or self._payers.setdefault(player, Payer())

    def _review(self, player: str, now: int) -> None:
        if choice := self._choose(player, now):
            self._enqueue(choice.priority, player)

    def _choose(self, player: str, now: int) -> Choice | None:
        """If there is nothing to send now, this arranges what follows."""
        payer, wants_balance = self._payer(player), player in self._balances_wanted
        if payer.reported:
            return None
        if payer.is_stale:
            payer.read(self._outbox.sendable(player), now)
        if payer.call:
            payer.cut_short(payer.call, wants_balance=wants_balance)
            self._watch(payer.call)
            return None
        choice = payer.choose(now, wants_balance=wants_balance)
        if isinstance(choice, Choice):
            return choice
        if choice is None:
            del self._payers[player]
        elif choice != payer.wake_ms:
            payer.wake_ms = choice
            heapq.heappush(self._wakes, (choice, player))
        return None

    def _enqueue(self, priority: Priority, player: str) -> None:
        queue = self._queues[priority]
        if priority == "fresh" and len(queue) >= MOST_QUEUED and player not in self._payers:
            self._sweep()
        else:
            queue[player] = None

    def _has_room(self, priority: Priority) -> bool:
        is_held_back = self._unrecorded >= MOST_UNRECORDED and priority in ("fresh", "retry")
        return len(self._calls[priority]) < MOST_CALLS[priority] and not is_held_back

    def _next_priority(self, now: int) -> Priority | None:
        for priority, queue in self._queues.items():
            is_due = priority != "retry" or now >= self._next_retry_ms
            if queue and is_due and self._has_room(priority):
                return priority
        return None

    def _call(self, player: str, priority: Priority, unpaid: Unpaid | None, now: int) -> Call:
        payer = self._payers[player]
        payment, number = (unpaid.payment, unpaid.number) if unpaid else (None, 0)
        session = payment.session if payment else self._balances_wanted.pop(player)
        is_repeat = unpaid is not None and (bool(payer.failures(unpaid)) or self._was_sent(unpaid))
        times = now, now + payer.timeout_ms(unpaid, self.health.usual_ms)
        call = Call(self._casino, player, session, payment, number, priority, is_repeat, *times)
        payer.call, payer.was_asked_in_mid_call = call, False
        self._calls[priority][call] = None
        self._watch(call)
        if priority == "retry" and self.health.failures >= DOWN_AFTER_CALLS:
            self._next_retry_ms = now + WHILE_DOWN_RETRY_EVERY_MS
        return call

    def _was_sent(self, unpaid: Unpaid) -> bool:
        """Perhaps: by an earlier process, or by this one before it forgot the player."""
        payment = unpaid.payment
        if not payment.coup:  # Of a forgotten round, so the entries that were lost may have had it.
            return True
        return unpaid.number < (self._first_new if payment.is_stake else self._sent_up_to)

    def _watch(self, call: Call) -> None:
        self._first_deadline_ms = min(call.deadline_ms, self._first_deadline_ms or call.deadline_ms)

    def _sweep(self) -> None:
        if self._swept_to is None:
            self._swept_to, self._sweep_again = "", False
            heapq.heappush(self._wakes, (self._next_sweep_ms, _NEXT_PAGE))
        else:
            self._sweep_again = True

    def _read_a_page(self, now: int) -> None:
        assert self._swept_to is not None
        players = self._outbox.players(self._casino, self._swept_to, PLAYERS_A_PAGE)
        retries = self._queues["retry"]
        for player in players:
            if player not in self._payers and player not in self._queues["fresh"]:
                retries[player] = None
        if len(players) == PLAYERS_A_PAGE:
            self._swept_to, retries[_NEXT_PAGE] = players[-1], None
            return
        self._swept_to, self._next_sweep_ms = None, now + BETWEEN_SWEEPS_MS
        if self._sweep_again:
            self._sweep()
