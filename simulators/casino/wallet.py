"""The casino's side of the SOFTSWISS protocol: bytes in and bytes out, with no I/O."""

import hmac
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Struct

from simulators.casino.faults import CallKind, Fault, Switch, Switches
from simulators.casino.ledger import Account, Code, Ledger, Refusal, Transaction, own_id

SIGNATURE_HEADER: Final = "X-REQUEST-SIGN"

_Text: TypeAlias = Annotated[str, Meta(min_length=1, max_length=255)]
_Amount: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9]{1,18}(\.[0-9]{1,2})?\Z")]


class _Request(Struct, forbid_unknown_fields=True, kw_only=True):
    account_id: _Text
    currency: Annotated[str, Meta(pattern=r"\A[A-Z][A-Z0-9_]{2,31}\Z")]
    session_id: _Text | msgspec.UnsetType = msgspec.UNSET


class _Balance(_Request, kw_only=True):
    game_id: _Text


class _Finish(_Request, kw_only=True):
    round_id: _Text


class _Movement(Struct, forbid_unknown_fields=True):
    id_provider: _Text
    type: Literal["bet", "win"]
    amount: _Amount


class _BetWin(_Request, kw_only=True):
    game_id: _Text
    round_id: _Text
    finished: bool = False
    transactions: Annotated[list[_Movement], Meta(min_length=1)]


class _Reversal(Struct, forbid_unknown_fields=True):
    id_provider: _Text
    type: Literal["rollback"]
    original_id_provider: _Text


class _Rollback(_Request, kw_only=True):
    game_id: _Text
    round_id_provider: _Text
    finished: bool
    transactions: Annotated[list[_Reversal], Meta(min_length=1)]


REQUESTS: Final[dict[str, type[_Request]]] = {
    "balance": _Balance,
    "betwin": _BetWin,
    "rollback": _Rollback,
    "finish": _Finish,
}


class Answer(NamedTuple):
    status: int
    body: bytes


class Handling(NamedTuple):
    """What the network is to do with a call: wait, `act`, wait, and send what that gave, if any."""

    act: Callable[[], Answer | None]
    before_s: float = 0
    after_s: float = 0
    is_dropped: bool = False


def sign(secret: str, body: bytes) -> str:
    return hmac.digest(secret.encode(), body, "sha256").hex()


def _error(status: int, code: int, message: str, **more: str) -> Answer:
    meta = {"api_code": str(code), "api_message": message, **more}
    kind = "invalid_argument" if status == 400 else "internal"
    return Answer(status, msgspec.json.encode({"code": kind, "msg": message, "meta": meta}))


_INTERNAL: Final = _error(500, 500, "Unknown error")
_INSTEAD: Final[dict[Fault | Code | None, Answer | None]] = {
    Fault.TIMEOUT_AFTER: None,
    Fault.ERROR_AFTER: _INTERNAL,
    Fault.STALE_BALANCE: _INTERNAL,
    Fault.GARBLED: Answer(200, b"<html><h1>Down for maintenance</h1></html>"),
}


class Wallet:
    def __init__(self, secret: str, seed: int = 0) -> None:
        self.secret = secret
        self.ledger = Ledger()
        self.switches = Switches(seed)
        self.calls = Counter[CallKind]()
        """How many of each kind have come, with repeats and those that were spoiled."""

    def receive(self, path: str, body: bytes, signature: str) -> Handling:
        """`path` is one of `REQUESTS`."""
        try:
            request = self._read(path, body, signature)
        except Refusal as refusal:
            answer = _error(400, refusal.code, str(refusal))
            return Handling(lambda: answer)
        self.calls[kind := _kind(request)] += 1
        switch = self.switches.draw(kind, request.account_id)
        act = partial(self._act, request, switch.fault if switch else None)
        match switch:
            case Switch(Fault.TIMEOUT_BEFORE | Fault.GONE as fault):
                return Handling(lambda: None, is_dropped=fault is Fault.GONE)
            case Switch(Fault.ERROR_BEFORE):
                return Handling(lambda: _INTERNAL)
            case Switch(Fault.LATE, delay_s=delay_s):
                return Handling(act, before_s=delay_s)
            case Switch(Fault.SLOW, delay_s=delay_s):
                return Handling(act, after_s=delay_s)
        return Handling(act)

    def _read(self, path: str, body: bytes, signature: str) -> _Request:
        if not hmac.compare_digest(ascii(signature), ascii(sign(self.secret, body))):
            self.ledger.breach(f"A call to /{path} had a bad signature", Code.SIGNATURE)
        try:
            return msgspec.json.decode(body, type=REQUESTS[path])
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            self.ledger.breach(f"A call to /{path} was malformed: {error}")

    def _act(self, request: _Request, fault: Fault | Code | None) -> Answer | None:
        account = Account(request.account_id, request.currency)
        try:
            if isinstance(fault, Code) and not self._is_repeat(request):
                raise Refusal(fault)
            cents, fields = self._apply(account, request)
        except Refusal as refusal:
            more = {}
            if refusal.code in (Code.FUNDS, Code.LIMIT, Code.BET_TOO_HIGH):
                more["balance"] = _amount(self.ledger.balances.get(account, 0))
            return _INSTEAD.get(fault, _error(400, refusal.code, str(refusal), **more))
        if fault is Fault.STALE_BALANCE:
            self.ledger.deposit(*account, 100)
        fields["balance"] = _amount(cents) + ("999999" if fault is Fault.MANY_DECIMALS else "")
        return _INSTEAD.get(fault, Answer(200, msgspec.json.encode(fields)))

    def _is_repeat(self, request: _Request) -> bool:
        """A repeat gets its first answer, whatever has changed since."""
        return isinstance(request, _BetWin | _Rollback) and self.ledger.has_made(
            request.transactions[0].id_provider
        )

    def _apply(self, account: Account, request: _Request) -> tuple[int, dict[str, Any]]:
        match request:
            case _BetWin(round_id=round_id):
                more = {"bonus_amount": "0.00"}
                transactions = [
                    Transaction(each.id_provider, each.type, int(Decimal(each.amount) * 100))
                    for each in request.transactions
                ]
            case _Rollback(round_id_provider=round_id):
                more = {}
                transactions = [
                    Transaction(each.id_provider, each.type, original=each.original_id_provider)
                    for each in request.transactions
                ]
            case _Finish():
                return self.ledger.finish(account, request.round_id), {}
            case _:
                return self.ledger.balance(*account), {}
        cents = self.ledger.transact(account, round_id, transactions, request.finished)
        results = [{"id_provider": each.id, "id": own_id(each.id), **more} for each in transactions]
        return cents, {"round_id": own_id(round_id), "transactions": results}


def _kind(request: _Request) -> CallKind:
    if isinstance(request, _BetWin | _Rollback):
        return request.transactions[0].type
    return "finish" if isinstance(request, _Finish) else "balance"


def _amount(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"
