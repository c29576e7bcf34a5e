"""Sets three accounts of casinos' players side by side: the casino's, the table's, the model's."""

from collections import Counter
from typing import Final

from croupier.money.accounts import books_of
from croupier.server.core import Effects
from croupier.server.views import player_view
from croupier.table import events as ev
from croupier.table.state import State
from simulators.night.breach import require
from simulators.night.casinos import ACCOUNTS, HOUR_MS, UNITS, Casinos
from simulators.night.model import Model, price

DAY_MS: Final = 24 * HOUR_MS


def _name(key: str) -> str:
    casino, (player, currency) = ACCOUNTS[key]
    return f"{player} ({casino}, {currency})"


class Reconciler:
    def __init__(self, model: Model, casinos: Casinos, tally: Counter[str]) -> None:
        self._model, self._casinos, self._tally = model, casinos, tally
        self._awaited: set[tuple[str, str]] = set()
        self._answers: dict[tuple[str, str], object] = {}
        self._rounds: dict[str, tuple[str, int]] = {}
        """The player and the coup of each that is not a correction's."""
        self._debited: dict[str, set[str]] = {key: set() for key in ACCOUNTS}
        """The rounds of the coup in play."""
        self._played = Counter[tuple[str, int]]()
        self._ended_ms: dict[int, int] = {}
        self._paid, self._written_off = Counter[str](), Counter[str]()

    def hear_answers(self, effects: Effects) -> None:
        """Before the step's public events, since a slip is answered before its coup ends."""
        for event in effects.events:
            if isinstance(event, ev.SlipAwaited):
                self._awaited.add((event.player, event.id))
            elif isinstance(event, ev.PaymentsOrdered):
                for each in event.payments:
                    if each.is_stake:
                        self._rounds[each.round] = each.player, each.coup
                        self._debited[each.player].add(each.round)
        for answer, _, is_new in effects.final_answers:
            slip = answer.player, answer.id
            require(self._answers.setdefault(slip, answer) == answer, "one id got two answers")
            if is_new and isinstance(answer, ev.SlipAccepted):
                self._accept(answer)
            elif isinstance(answer, ev.SlipRefused):
                self._tally[f"casino slip {answer.code}"] += is_new
            self._awaited.discard(slip)

    def _accept(self, slip: ev.SlipAccepted) -> None:
        self._tally["casino slip accepted"] += 1
        require(slip.coup not in self._ended_ms, "a slip was accepted after its coup")
        rounds = self._casinos.wallets[ACCOUNTS[slip.player][0]].ledger.rounds
        its = (rounds[each] for each in self._debited[slip.player] if each in rounds)
        taken = sum(sum(each.bets.values()) for each in its)
        require(taken >= price(slip.bets), f"a slip of {_name(slip.player)} was not debited")
        self._model.slips[slip.player] = slip.bets

    def end_coup(self, coup: int, now: int, *, is_void: bool) -> None:
        """Just before the model settles it."""
        self._ended_ms[coup] = now
        for key, rounds in self._debited.items():
            self._played[key, coup] = 0 if is_void else price(self._model.slips.get(key, ()))
            rounds.clear()

    def check_step(self, state: State, effects: Effects, now: int) -> None:
        has_settled = False
        for event in effects.events:
            match event:
                case ev.PaymentMade():
                    self._paid[event.player] += event.payment.to_casino
                case ev.PaymentWrittenOff():
                    self._tally["write-off"] += 1
                    self._written_off[event.player] += event.payment.to_casino
                case ev.DifferenceNetted():
                    self._tally["difference netted"] += 1
                    self._written_off[event.player] += event.recovered
                case ev.PaymentRefused() if not event.payment.is_stake:
                    self._tally["debt" if event.payment.kind == "debit" else "credit refused"] += 1
                case ev.Surrendered():
                    is_due = state.closing or now >= self._ended_ms[event.up_to] + DAY_MS
                    require(is_due, "stakes were surrendered too soon")
                    self._tally["surrender"] += len(event.surrenders)
                    self._model.surrender(ACCOUNTS, event.up_to)
            has_settled |= isinstance(event, (ev.Settled, ev.Resettled, ev.Surrendered))
        for wallet in self._casinos.wallets.values():
            for breach in wallet.ledger.breaches:
                require(False, f"a casino says: {breach}")
        if has_settled:
            self._check_accounts(state)

    def _check_accounts(self, state: State) -> None:
        for key, (_, account) in ACCOUNTS.items():
            view, model = player_view(state, key), self._model
            ours = state.money.account(key).balance + self._paid[key] + self._written_off[key]
            expected = model.balance(key)
            require(ours == expected, f"{_name(key)} has gained {ours}, not {expected}")
            prison = [(each.on, each.stake) for each in view.prison]
            require(prison == model.in_prison(key), f"{_name(key)} has the wrong stakes in prison")
            cap = model.cap(key, 100 * UNITS[account.currency])
            require(view.cap == cap, f"{_name(key)} has the wrong doubling cap")

    def check_prison(self, state: State, now: int) -> None:
        for key in ACCOUNTS if state.stage != "dealing" else ():
            for each in state.money.prison.get(key, ()):
                require(now < self._ended_ms[each.coup] + DAY_MS, "a stake is a day in prison")

    def close_the_books(self, state: State) -> None:
        """Once the table has closed, the casinos have recovered and all is paid."""
        require(not self._awaited, "a slip never had its final answer")
        self._check_accounts(state)
        taken = Counter[tuple[str, int]]()
        for wallet in self._casinos.wallets.values():
            require(not wallet.ledger.breaches, f"a casino says: {wallet.ledger.breaches[:1]}")
            for round_ in wallet.ledger.rounds.values():
                require(round_.is_finished, f"round {round_.id} never ended")
                self._tally["casino round"] += 1
                if round_.id in self._rounds:
                    taken[self._rounds[round_.id]] += sum(round_.bets.values())
        for key, coup in taken | self._played:
            stakes = f"{taken[key, coup]} was taken and {self._played[key, coup]} played"
            are_equal = taken[key, coup] == self._played[key, coup]
            require(are_equal, f"of {_name(key)} in coup {coup}, {stakes}")
        by_books = Counter[str]()
        for key in ACCOUNTS:
            gain, due = self._casinos.gain(key), self._model.balance(key) - self._written_off[key]
            require(gain == due, f"the casino has {_name(key)} gaining {gain}, not {due}")
            require(not state.money.account(key).balance, f"{_name(key)} is still owed, or owes")
            by_books[books_of(key)] += gain
        for name, gain in by_books.items():
            books = state.money.books.get(name)
            ours = (books.cashier, -books.house, books.prison, books.stakes) if books else (0,) * 4
            require(ours == (gain, gain, 0, 0), "a casino's ledger and our books differ")
