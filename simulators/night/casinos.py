"""Two casinos whose wallets fail in every way, and the money that their players keep there."""

import random
from collections import Counter
from typing import Final

from croupier.money.accounts import account_key
from simulators.casino.faults import Fault, Switch
from simulators.casino.ledger import Account, Code
from simulators.casino.wallet import Wallet

HOUR_MS: Final = 3_600_000
UNITS: Final = {"EUR": 1, "JPY": 100}
ACCOUNTS: Final = {
    account_key(player, casino, currency): (casino, Account(player, currency))
    for casino, player, currency in (
        ("acme", "ada", "EUR"),
        ("acme", "ada", "JPY"),
        ("bell", "ada", "EUR"),
        ("bell", "eve", "JPY"),
    )
}
"""One name is used four times, with the table's own `ada`, so that any confusion shows."""
CASINOS: Final = ("acme", "bell")

_TROUBLES: Final[tuple[Fault | Code, ...]] = (
    *Fault,
    *Fault,
    *(code for code in Code if code is not Code.ROLLED_BACK),
)


class Casinos:
    def __init__(self, seed: int, tally: Counter[str]) -> None:
        self.wallets = {name: Wallet(f"{name}'s secret", seed) for name in CASINOS}
        self._dice, self._tally = random.Random(f"casinos {seed}"), tally
        self._spell_ends = dict.fromkeys(CASINOS, 0)
        self._have_recovered = False
        for key in ACCOUNTS:
            self._deposit(key, 200_00)

    def balance(self, key: str) -> int:
        casino, account = ACCOUNTS[key]
        return self.wallets[casino].ledger.balances[account]

    def gain(self, key: str) -> int:
        """What the table's payments have added to it."""
        casino, account = ACCOUNTS[key]
        return self.balance(key) - self.wallets[casino].ledger.deposited[account]

    def wallet(self, casino: str, now_ms: int) -> Wallet:
        """As it behaves just now."""
        if now_ms >= self._spell_ends[casino] and not self._have_recovered:
            self.wallets[casino].switches.on, lasts_ms = self._spell()
            self._spell_ends[casino] = now_ms + lasts_ms
        return self.wallets[casino]

    def visit_the_cashier(self) -> None:
        """A player tops up, or spends all elsewhere, so that a correction finds nothing."""
        key = self._dice.choice(list(ACCOUNTS))
        self._deposit(key, -(10**12) if self._dice.random() < 0.15 else 150_00)

    def recover(self) -> None:
        self._have_recovered = True
        for wallet in self.wallets.values():
            wallet.switches.on.clear()
        for key in ACCOUNTS:
            self._deposit(key, 100_000_00)

    def _deposit(self, key: str, cents: int) -> None:
        casino, account = ACCOUNTS[key]
        self.wallets[casino].ledger.deposit(*account, cents * UNITS[account.currency])

    def _spell(self) -> tuple[list[Switch], int]:
        dice, chance = self._dice, self._dice.random()
        if chance < 0.001:
            self._tally["casino gone for an hour"] += 1
            return [Switch(dice.choice((Fault.GONE, Fault.TIMEOUT_BEFORE)))], HOUR_MS
        rate = 0.3 if chance < 0.3 else 0.01
        switches = [
            Switch(trouble, rate=rate, delay_s=dice.choice((0.5, 1.5, 2.5, 7, 40)))
            for trouble in dice.sample(_TROUBLES, 3)
        ]
        return switches, dice.randint(5_000, 60_000)
