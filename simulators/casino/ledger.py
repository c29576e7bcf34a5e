"""A casino's books. They refuse what real wallets let pass, and list it among the `breaches`."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple, NoReturn, TypeAlias

Kind: TypeAlias = Literal["bet", "win", "rollback"]


class Code(IntEnum):
    FUNDS = 100
    UNKNOWN_PLAYER = 101
    LIMIT = 105
    BET_TOO_HIGH = 106
    GAME_FORBIDDEN = 107
    PLAYER_DISABLED = 110
    COUNTRY = 153
    CURRENCY = 154
    BAD_REQUEST = 400
    SIGNATURE = 403
    ROLLED_BACK = 409


class Refusal(Exception):
    def __init__(self, code: Code, message: str = "") -> None:
        super().__init__(message or code.name.replace("_", " ").capitalize())
        self.code = code


class Account(NamedTuple):
    player: str
    currency: str


class Transaction(NamedTuple):
    id: str
    kind: Kind
    cents: int = 0
    original: str | None = None
    """The bet that a rollback undoes."""


@dataclass(slots=True)
class Round:
    id: str
    account: Account
    bets: dict[str, int] = field(default_factory=dict)
    """Those that stand."""
    won: int = 0
    is_finished: bool = False


class _Call(NamedTuple):
    account: Account
    round: str
    transactions: tuple[Transaction, ...]
    finished: bool


class Ledger:
    def __init__(self) -> None:
        self.balances: dict[Account, int] = {}
        self.deposited = Counter[Account]()
        self.rounds: dict[str, Round] = {}
        self.breaches: list[str] = []
        self._calls: dict[str, _Call] = {}
        """What each id was first used for, even if that was refused."""
        self._first_balances: dict[str, int] = {}
        self._rollbacks: dict[str, str] = {}

    def deposit(self, player: str, currency: str, cents: int) -> None:
        """Opens the account if it is new. A negative sum is spent elsewhere, as far as it goes."""
        account = Account(player, currency)
        cents = max(cents, -self.balances.setdefault(account, 0))
        self.balances[account] += cents
        self.deposited[account] += cents

    def balance(self, player: str, currency: str) -> int:
        if (cents := self.balances.get(Account(player, currency))) is None:
            is_known = any(account.player == player for account in self.balances)
            raise Refusal(Code.CURRENCY if is_known else Code.UNKNOWN_PLAYER)
        return cents

    def open_rounds(self) -> list[Round]:
        return [round_ for round_ in self.rounds.values() if not round_.is_finished]

    def has_made(self, transaction_id: str) -> bool:
        return transaction_id in self._first_balances

    def breach(self, what: str, code: Code = Code.BAD_REQUEST) -> NoReturn:
        self.breaches.append(what)
        raise Refusal(code, what)

    def transact(
        self, account: Account, round_id: str, transactions: Sequence[Transaction], finished: bool
    ) -> int:
        """All or nothing. Gives the balance after it, which for a repeat is as it was then."""
        balance = self.balance(*account)
        call = _Call(account, round_id, tuple(transactions), finished)
        if len({each.id for each in transactions}) < len(transactions):
            self.breach(f"One call in round {round_id} uses an id twice")
        for each in transactions:
            if self._calls.setdefault(each.id, call) != call or each.id in self.rounds:
                self.breach(f"The id {each.id} was used for two things")
        if self.has_made(transactions[0].id):
            return self._first_balances[transactions[0].id]
        if any(each.id in self._rollbacks for each in transactions):
            raise Refusal(Code.ROLLED_BACK)
        round_ = self._round(account, round_id)
        if round_.is_finished:
            self.breach(f"A {transactions[0].kind} came after round {round_id} had finished")
        bets, won, rollbacks = dict(round_.bets), round_.won, dict[str, str]()
        for each in transactions:
            if each.original is not None:
                self._check_rollback(each.original, call, rollbacks)
                rollbacks[each.original] = each.id
                balance += bets.pop(each.original, 0)
            elif each.cents <= 0:
                self.breach(f"The {each.kind} {each.id} is for nothing")
            elif each.kind == "win":
                balance, won = balance + each.cents, won + each.cents
            elif each.cents > balance:
                raise Refusal(Code.FUNDS)
            else:
                balance, bets[each.id] = balance - each.cents, each.cents
        self.rounds[round_id] = Round(round_id, account, bets, won, finished)
        self.balances[account] = balance
        self._rollbacks |= rollbacks
        self._first_balances |= {each.id: balance for each in transactions}
        return balance

    def finish(self, account: Account, round_id: str) -> int:
        balance = self.balance(*account)
        round_ = self.rounds[round_id] = self._round(account, round_id)
        round_.is_finished = True
        return balance

    def _round(self, account: Account, round_id: str) -> Round:
        round_ = self.rounds.get(round_id) or Round(round_id, account)
        if round_.account != account or round_id in self._calls:
            self.breach(f"The id {round_id} was used for two things")
        return round_

    def _check_rollback(self, original: str, call: _Call, in_this_call: dict[str, str]) -> None:
        if original in self._rollbacks or original in in_this_call:
            self.breach(f"The bet {original} was rolled back again, under another id")
        if (first := self._calls.get(original)) is None:
            return
        if (first.account, first.round) != (call.account, call.round):
            self.breach(f"The bet {original} was rolled back in another round")
        if (kind := next(each.kind for each in first.transactions if each.id == original)) != "bet":
            self.breach(f"The {kind} {original} was rolled back")


def own_id(providers_id: str) -> str:
    """What the casino calls a round or a transaction."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, providers_id))
