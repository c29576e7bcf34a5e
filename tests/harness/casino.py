"""A table in memory with a casino's players, and a casino that answers when the test says so."""

from collections import Counter

from msgspec import UNSET

from croupier.game.bets import Bet
from croupier.journal import outbox
from croupier.money.accounts import account_key
from croupier.money.payments import Result
from croupier.table.commands import PlaceSlip
from tests.harness.in_memory import Table

SECTIONS = {
    "casino": [{"id": name, "secret": "s", "url": "http://127.0.0.1:1"} for name in ("acme", "b")],
    "currencies": {"JPY": 100},
}
ADA = account_key("ada", "acme", "EUR")


class CasinoTable(Table):
    def __init__(self, *arguments, **settings):
        self.answers, self.calls, self.at_casino = {}, [], Counter()
        super().__init__(*arguments, sections=SECTIONS, **settings)

    def step(self, **inputs):
        effects = super().step(**inputs)
        self.answers |= {each.answer.id: each.answer for each in effects.final_answers}
        return effects

    def place(self, player, *bets, id=None, replaces=UNSET, **plain):
        """Gives the slip's id."""
        if self.state.stage == "idle":
            self.do("open")
        placed = (*bets, *(Bet(on, stake) for on, stake in plain.items()))
        id = id or f"s{next(self._ids)}"
        self.step(slips=[(0, PlaceSlip(player, id, self.state.coup, placed, replaces, "visit"))])
        return id

    def play(self, player, *bets, **plain):
        """Place a slip, with a casino that says yes to everything. Gives the answer."""
        id = self.place(player, *bets, **plain)
        self.pay()
        return self.answers[id]

    def unpaid(self, status="waiting"):
        while self.core.has_work:
            self.step()
        return [each.payment for each in outbox.select(self.journal.database, "status = ?", status)]

    def answer(self, payment, refusal=None, **more):
        if refusal is None:
            self.at_casino[payment.player] += payment.to_casino
            self.calls.append(payment)
        self.step(results=[Result(payment.player, payment.id, refusal, **more)])

    def pay(self):
        """Make every payment that is due. Gives the kind, cents and `finished` of each."""
        before = len(self.calls)
        while payments := self.unpaid():
            self.answer(payments[0])
        return [(each.kind, each.cents, each.finished) for each in self.calls[before:]]
