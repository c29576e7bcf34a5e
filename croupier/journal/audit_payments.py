"""A second derivation, for `verify`, of the outbox and of what corrections owe or are owed.

It shares no code with `outbox.py` or `money/ordering.py`, so that a fault in those shows here.
"""

import sqlite3
from collections import deque

from msgspec.structs import replace

from croupier.journal.audit_faults import require
from croupier.journal.outbox import NUMBERS_AN_ENTRY
from croupier.money import events as money
from croupier.money import payments as ev
from croupier.money.accounts import is_at_casino
from croupier.money.payments import Payment, PaymentStatus, Unpaid


class UsedIds:
    """They are kept in a temporary file, since they grow with the history."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def use(self, name: str) -> None:
        is_new = self._database.execute("INSERT OR IGNORE INTO ids VALUES (?)", (name,)).rowcount
        require(is_new, "an id is used for two things")

    def close(self) -> None:
        self._database.close()


def _gain(payment: Payment) -> int:
    return -payment.cents if payment.kind == "debit" else payment.cents


class PaymentsAuditor:
    def __init__(self, ids: UsedIds) -> None:
        self.unpaid: dict[str, Unpaid] = {}
        """By id, in the order that they were ordered."""
        self._ids = ids
        self._differences: dict[str, deque[tuple[int, int]]] = {}
        self._corrections: dict[str, set[str]] = {}
        self._debts: dict[str, dict[str, int]] = {}
        self._written_off: dict[str, dict[int, int]] = {}

    def see(self, event: object, position: int, at_ms: int) -> None:
        match event:
            case ev.SlipAwaited():
                require(not (event.bets and event.player in self._debts), "its player is in debt")
            case ev.PaymentsOrdered():
                for number, payment in enumerate(event.payments, position * NUMBERS_AN_ENTRY):
                    self._order(Unpaid(number, at_ms, payment, "waiting", ""))
            case ev.PaymentRetried():
                self._mark(self._as_ordered(event.payment), "waiting")
            case ev.PaymentsHeld():
                for unpaid in self.unpaid.values():
                    self._mark(unpaid, "held", unpaid.message)
            case money.Resettled():
                for each in event.differences:
                    if each.cents and is_at_casino(each.player):
                        due = self._differences.setdefault(each.player, deque())
                        due.append((event.coup, each.cents))
            case ev.AccountChange():
                self._see_outcome(event)
                require(event.debts == self._debts.get(event.player, {}), "it has the wrong debts")
                written_off = {coup: cents for coup, cents in event.written_off.items() if cents}
                agrees = written_off == self._written_off.get(event.player, {})
                require(agrees, "it has the wrong sums written off")

    def _see_outcome(self, event: ev.AccountChange) -> None:
        if isinstance(event, ev.DifferenceNetted):
            self._net(event)
            return
        assert isinstance(event, (ev.PaymentMade, ev.PaymentRefused, ev.PaymentWrittenOff))
        payment, unpaid = event.payment, self._as_ordered(event.payment)
        require(event.player == payment.player, "it is another player's payment")
        if isinstance(event, ev.PaymentMade):
            require(unpaid.status != "refused", "it was refused, and not retried")
        elif isinstance(event, ev.PaymentWrittenOff):
            require(unpaid.status == "refused", "a payment of unknown outcome is written off")
            if payment.kind in ("debit", "credit"):
                self._write_off(payment.player, payment.coup, _gain(payment))
        else:
            require(unpaid.status == "waiting", "it had not been sent")
            if payment.kind == "debit" and payment.correction:
                self._debts.setdefault(payment.player, {})[payment.id] = payment.cents
            if payment.kind != "debit" or payment.correction:
                self._mark(unpaid, "refused", event.message)
                return
        self._remove(payment)

    def _as_ordered(self, payment: Payment) -> Unpaid:
        require(payment.id in self.unpaid, "that payment was never ordered, or is over")
        require(self.unpaid[payment.id].payment == payment, "that is not the payment as ordered")
        return self.unpaid[payment.id]

    def _mark(self, unpaid: Unpaid, status: PaymentStatus, message: str = "") -> None:
        self.unpaid[unpaid.payment.id] = replace(unpaid, status=status, message=message)

    def _order(self, unpaid: Unpaid) -> None:
        payment = unpaid.payment
        require(payment.id not in self.unpaid, "an id is used for two things")
        if payment.coup:  # A forgotten round may be entered again, and then repeats its rollbacks.
            self._ids.use(payment.id)
        self.unpaid[payment.id] = unpaid
        if not payment.correction:
            return
        coup, cents = self._take_difference(payment.player)
        is_it = payment.kind in ("debit", "credit") and payment.cents > 0
        require(
            is_it and (payment.coup, _gain(payment)) == (coup, cents), "it is not the difference"
        )
        require(payment.finished, "a correction leaves its round open")
        written_off = self._written_off.get(payment.player, {}).get(coup, 0)
        opposed = self._opposed(payment.player, coup, cents)
        require(not opposed and written_off * cents >= 0, "the difference was not netted")
        self._ids.use(payment.round)
        self._corrections.setdefault(payment.player, set()).add(payment.id)

    def _net(self, event: ev.DifferenceNetted) -> None:
        player = event.player
        coup, cents = self._take_difference(player)
        opposed = self._opposed(player, coup, cents)
        are_those = sorted(event.cancelled) == sorted(each.payment.id for each in opposed)
        require(are_those, "it cancels the wrong payments")
        for each in opposed:
            require(each.status == "refused", "it cancels a payment of unknown outcome")
            cents += _gain(each.payment)
            self._remove(each.payment)
        forgone = -self._written_off.get(player, {}).get(coup, 0)
        recovered = sorted((0, cents, forgone))[1]
        netted = coup, recovered, cents - recovered
        require((event.coup, event.recovered, event.cents) == netted, "it is netted wrongly")
        self._write_off(player, coup, recovered)
        if event.cents:
            self._differences.setdefault(player, deque()).appendleft((coup, event.cents))

    def _take_difference(self, player: str) -> tuple[int, int]:
        require(player in self._differences, "no correction calls for it")
        difference = self._differences[player].popleft()
        if not self._differences[player]:
            del self._differences[player]
        return difference

    def _opposed(self, player: str, coup: int, cents: int) -> list[Unpaid]:
        theirs = (self.unpaid[each] for each in self._corrections.get(player, ()))
        return [
            each for each in theirs if each.payment.coup == coup and _gain(each.payment) * cents < 0
        ]

    def _write_off(self, player: str, coup: int, cents: int) -> None:
        sums = self._written_off.pop(player, {})
        if total := sums.pop(coup, 0) + cents:
            sums[coup] = total
        if sums:
            self._written_off[player] = sums

    def _remove(self, payment: Payment) -> None:
        player = payment.player
        del self.unpaid[payment.id]
        if payment.correction:
            self._corrections[player].remove(payment.id)
            if not self._corrections[player]:
                del self._corrections[player]
        if self._debts.get(player, {}).pop(payment.id, None) and not self._debts[player]:
            del self._debts[player]
