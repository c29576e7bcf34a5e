"""A second derivation, for `verify`, of what each round at a casino must debit and credit.

It shares no code with `money/ordering.py`, `money/rounds.py` or `table/casino_slips.py`, so that a
fault in those shows here. It forgets a round once that has ended.
"""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Final

from croupier.journal.audit_faults import require
from croupier.journal.audit_payments import UsedIds
from croupier.money.accounts import is_at_casino
from croupier.money.payments import Payment
from croupier.money.prison import Prisoner
from croupier.table import events as ev

_GRACE_MS: Final = 2_000


@dataclass(slots=True)
class _Round:
    id: str | None = None
    """Set once the casino may have heard of it."""
    cost: int = 0
    """Of the slip that stands."""
    debits: dict[str, int] = field(default_factory=dict)
    """Made, and not rolled back."""
    due: int = 0
    is_void: bool = False


class RoundsAuditor:
    def __init__(self, ids: UsedIds) -> None:
        self._ids = ids
        self._rounds: dict[tuple[str, int], _Round] = {}
        self._awaited: dict[str, deque[ev.SlipAwaited]] = {}
        self._asked: dict[str, Payment] = {}
        """Each player's debit that has no answer yet."""
        self._refused: ev.PaymentRefused | None = None
        """The last stake's debit to be refused, until it is rolled back."""
        self._left_open: Payment | None = None
        """It would have ended its round, but has just been written off."""
        self._prison: dict[str, Counter[int]] = {}
        self._coup = 0
        """The one in play, if any."""
        self._closed_ms: int | None = None
        self._cards_seen = self._restored = False

    def see(self, event: ev.Event, at_ms: int) -> None:
        self._follow_the_coup(event, at_ms)
        match event:
            case ev.SlipAwaited():
                require(is_at_casino(event.player), "its player is at no casino")
                self._awaited.setdefault(event.player, deque()).append(event)
            case ev.SlipAccepted() if is_at_casino(event.player):
                self._accept(event)
            case ev.SlipRefused():
                self._answer(event.player, event.id)
            case ev.PaymentsOrdered():
                for payment in event.payments:
                    self._order(payment)
            case ev.PaymentMade() if event.payment == self._asked.get(event.player):
                self._debit(self._asked.pop(event.player), at_ms)
            case ev.PaymentRefused() if event.payment == self._asked.get(event.player):
                self.finish()
                self._refused = event
                del self._asked[event.player]
            case ev.PaymentWrittenOff(payment=payment) if payment.finished:
                self.finish()
                if not payment.correction and payment.kind != "finish":
                    self._left_open = payment
            case ev.Settled():
                for payout in event.payouts:
                    self._settle(event.coup, payout)
            case ev.Resettled():
                for difference in event.differences:
                    self._prison.pop(difference.player, None)
                    self._imprison(difference.player, difference.prison)
            case ev.Surrendered():
                self._surrender(event)

    def finish(self) -> None:
        is_in_doubt = self._refused and self._refused.cause == "unanswered"
        require(not is_in_doubt, "a debit that went unanswered was not rolled back")
        require(not self._left_open, "a write-off left its round open")

    def _follow_the_coup(self, event: ev.Event, at_ms: int) -> None:
        match event:
            case ev.Opened():
                self._coup, self._closed_ms, self._cards_seen = event.coup, None, False
            case ev.Closed():
                self._closed_ms = at_ms
            case ev.ClockStepped() if self._closed_ms is not None:
                self._closed_ms += event.by_ms
            case ev.CardRead() | ev.CardDrawn() | ev.CardKeyed() | ev.FeltCorrected():
                self._cards_seen |= self._closed_ms is not None
            case ev.Ended():
                self._coup = 0
                self.finish()
                for (_, coup), round_ in self._rounds.items():
                    if coup == event.coup:
                        round_.is_void = isinstance(event, ev.Voided)
                        are_equal = sum(round_.debits.values()) == round_.cost
                        require(are_equal, "a round's debits are not the cost of its slip")
            case ev.Restored():
                self._restored = True

    def _answer(self, player: str, slip_id: str) -> ev.SlipAwaited | None:
        slips = self._awaited.get(player)
        if not slips or slips[0].id != slip_id:
            return None
        require(player not in self._asked, "a slip was answered before its debit")
        if len(slips) == 1:
            del self._awaited[player]
        return slips.popleft()

    def _accept(self, slip: ev.SlipAccepted) -> None:
        sent = self._answer(slip.player, slip.id)
        is_as_sent = sent and (sent.coup, sent.bets) == (self._coup, slip.bets)
        require(is_as_sent, "that slip was not recorded while betting was open")
        round_ = self._rounds.get((slip.player, slip.coup), _Round())
        require(sum(round_.debits.values()) >= slip.cost, "a slip was accepted and not debited")
        round_.cost = slip.cost

    def _debit(self, debit: Payment, at_ms: int) -> None:
        in_time = self._closed_ms is None or at_ms <= self._closed_ms + _GRACE_MS
        require(in_time and debit.coup == self._coup, "a stake was confirmed too late to play")
        require(not self._cards_seen, "a stake was confirmed after the coup's first card")
        self._round_of(debit).debits[debit.id] = debit.cents

    def _round_of(self, payment: Payment) -> _Round:
        round_ = self._rounds.setdefault((payment.player, payment.coup), _Round())
        if round_.id is None:
            self._ids.use(payment.round)
            round_.id = payment.round
        require(round_.id == payment.round, "one round has two ids")
        return round_

    def _order(self, payment: Payment) -> None:
        if payment.correction:
            return
        if left := self._left_open:
            its = left.player, left.round, "finish", 0
            is_its = (payment.player, payment.round, payment.kind, payment.cents) == its
            require(is_its, "a write-off left its round open")
            self._left_open = None
        elif not payment.coup:
            is_forgotten = self._restored and (payment.kind, payment.cents) == ("rollback", 0)
            require(is_forgotten, "it pays for no coup")
        elif payment.kind == "debit":
            slips = self._awaited.get(payment.player)
            is_called_for = slips and slips[0].coup == payment.coup and not payment.finished
            require(is_called_for and payment.cents > 0, "no slip calls for that debit")
            require(payment.player not in self._asked, "a slip is debited twice")
            self._asked[payment.player] = payment
        else:
            self._give_back(payment)

    def _give_back(self, payment: Payment) -> None:
        key, refused = (payment.player, payment.coup), self._refused and self._refused.payment
        if payment.kind == "rollback" and refused and refused.id == payment.original:
            is_its_own = (refused.player, refused.round, 0) == (
                key[0],
                payment.round,
                payment.cents,
            )
            require(is_its_own, "a rollback differs from its debit")
            self._refused = None
            self._round_of(payment)
        else:
            require(key in self._rounds, "that round is not open")
            self._take_from(self._round_of(payment), payment)
        if payment.finished:
            self._end(self._rounds.pop(key), payment)

    def _take_from(self, round_: _Round, payment: Payment) -> None:
        if payment.kind == "rollback":
            cents = round_.debits.pop(payment.original or "", None)
            require(cents == payment.cents, "a rollback differs from every debit that stands")
            is_played = payment.coup != self._coup and not round_.is_void
            require(not is_played, "a stake that played is rolled back")
        elif payment.kind == "credit":
            require(not round_.is_void, "a stake comes back as a win")
            require(0 < payment.cents == round_.due, "a credit is not what its round came to")
            round_.due = 0
        else:
            require(payment.finished and not payment.cents, "a round's finish moves money")

    def _end(self, round_: _Round, payment: Payment) -> None:
        if payment.coup == self._coup:
            is_empty = self._closed_ms is not None and not round_.debits
            require(is_empty, "a round is finished while it is in play")
        require(not (round_.is_void and round_.debits), "a void coup's stake is kept")
        require(not round_.due, "a round is finished and not paid")
        is_held = payment.coup in self._prison.get(payment.player, ())
        require(not is_held, "a round is finished with a stake in prison")

    def _owe(self, player: str, coup: int, cents: int) -> None:
        """A correction can put in prison a stake whose round has ended. It then has another."""
        if cents:
            self._rounds.setdefault((player, coup), _Round()).due += cents

    def _imprison(self, player: str, prisoners: tuple[Prisoner, ...]) -> None:
        for each in prisoners if is_at_casino(player) else ():
            self._prison.setdefault(player, Counter())[each.coup] += each.stake

    def _settle(self, coup: int, payout: ev.Payout) -> None:
        if not is_at_casino(player := payout.player):
            return
        round_ = self._rounds.get((player, coup), _Round())
        require(round_.cost == payout.staked, "a slip played that was not debited")
        self._owe(player, coup, 0 if round_.is_void else payout.returned)
        if payout.freed or payout.forfeited:
            held, freed = self._prison.pop(player), Counter(payout.freed_from)
            require(freed <= held and freed.total() == payout.freed, "it frees the wrong stakes")
            for sent_by, cents in freed.items():
                self._owe(player, sent_by, cents)
        self._imprison(player, payout.imprisoned)

    def _surrender(self, event: ev.Surrendered) -> None:
        is_dealing = self._coup and self._closed_ms is not None
        require(not is_dealing, "stakes were surrendered while the cards could be seen")
        for each in event.surrenders:
            held = self._prison.pop(each.player, Counter())
            due = {coup: held.pop(coup) for coup in list(held) if coup <= event.up_to}
            require(each.stakes == due, "those are not the stakes that were in prison")
            for coup, stake in due.items():
                self._owe(each.player, coup, stake // 2)
            if held:
                self._prison[each.player] = held
