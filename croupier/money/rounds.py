"""The rounds that are open at casinos, and how events change them.

A round is one player's play in one coup. It opens with its first debit, and leaves here once the
payment that ends it has been ordered. Payments that are not yet made are in the journal's outbox.
"""

from msgspec import Struct, field

from croupier.money import payments as ev
from croupier.money.payments import Payment


class Round(Struct, omit_defaults=True, gc=False):
    id: str | None = None
    """None until a payment names it."""
    session: str | None = None
    debits: dict[str, int] = {}
    """Those that were made and stand. They add up to the cost of the slip that stands."""
    is_known: bool = False
    """The casino may have heard of it, so it must be ended."""
    owed: int = 0
    """Due to the player, with no payment ordered yet."""


class Rounds(Struct):
    seed: str = ""
    ordered: int = 0
    """How many payments there have been."""
    open: dict[str, dict[int, Round]] = field(default_factory=dict)
    """By player, and then by coup."""
    awaited: dict[str, list[ev.SlipAwaited]] = field(default_factory=dict)
    """Each player's slips with no answer yet, which take turns."""
    debits: dict[str, Payment] = field(default_factory=dict)
    """For the first of those slips, once ordered."""
    differences: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    """The coup and the cents of each correction with no payment ordered yet."""

    def round(self, player: str, coup: int) -> Round:
        rounds = self.open.get(player) or self.open.setdefault(player, {})
        return rounds.get(coup) or rounds.setdefault(coup, Round())

    def owe(self, player: str, by_coup: dict[int, int]) -> None:
        for coup, cents in by_coup.items():
            if cents:
                self.round(player, coup).owed += cents

    def answered(self, player: str, slip_id: str) -> bool:
        """Whether that slip was awaited."""
        slips = self.awaited.get(player)
        if not slips or slips[0].id != slip_id:
            return False
        del slips[0]
        if not slips:
            del self.awaited[player]
        return True

    def order(self, payment: Payment) -> None:
        self.ordered += 1
        if payment.correction:
            self.restate_difference(payment.player, 0)
        elif payment.coup and not self._has_left(payment):
            round_ = self.round(payment.player, payment.coup)
            round_.id, round_.session = payment.round, payment.session
            if payment.kind == "debit":
                self.debits[payment.player] = payment
            elif payment.kind == "credit":
                round_.owed -= payment.cents
            round_.debits.pop(payment.original or "", None)
            round_.is_known |= payment.kind != "debit"
            if payment.finished:
                self._close(payment)

    def end_debit(self, payment: Payment, *, made: bool) -> None:
        del self.debits[payment.player]
        round_ = self.open[payment.player][payment.coup]
        if made:
            round_.debits[payment.id], round_.is_known = payment.cents, True
        elif not round_.is_known:
            self._close(payment)

    def restate_difference(self, player: str, cents: int) -> None:
        """What is left of the player's first."""
        differences = self.differences[player]
        differences[:1] = [(differences[0][0], cents)] if cents else []
        if not differences:
            del self.differences[player]

    def _has_left(self, payment: Payment) -> bool:
        """Whether it finishes a round whose last payment was ordered, and then written off."""
        if payment.kind != "finish":
            return False
        round_ = self.open.get(payment.player, {}).get(payment.coup)
        return round_ is None or round_.id != payment.round

    def _close(self, payment: Payment) -> None:
        del self.open[payment.player][payment.coup]
        if not self.open[payment.player]:
            del self.open[payment.player]
