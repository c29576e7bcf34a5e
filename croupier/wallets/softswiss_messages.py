"""The requests and answers of the SOFTSWISS Provider API v2, as Beexar publishes it. No I/O."""

import re
from typing import Any, Final, TypeVar

import msgspec
from msgspec import Struct

from croupier.wallets.interface import (
    CredentialsError,
    DeclinedCause,
    DeclinedError,
    Transaction,
    WalletAccount,
    WalletError,
)

PATHS: Final = ("balance", "betwin", "rollback", "finish")
MAX_ANSWER_BYTES: Final = 64 * 1024
MAX_REASON: Final = 200
MAX_CENTS: Final = 2**53 - 1
"""The most that a browser counts exactly."""

_AMOUNT: Final = re.compile(r"(-?)([0-9]{1,40})(?:\.([0-9]{1,40}))?")
_BAD_SIGNATURE: Final = "403"
_CAUSES: Final[dict[str, DeclinedCause]] = {
    "100": "funds",
    "101": "not_allowed",
    "105": "limit",
    "106": "limit",
    "107": "not_allowed",
    "110": "not_allowed",
    "153": "not_allowed",
    "154": "not_allowed",
}
_T = TypeVar("_T")


class _Made(Struct, gc=False):
    id_provider: str


class _Success(Struct, gc=False):
    balance: str
    transactions: list[_Made] | None = None


class _Meta(Struct):
    api_code: str | int
    api_message: str | None = None
    balance: Any = None


class _Refusal(Struct):
    meta: _Meta


_SUCCESS: Final = msgspec.json.Decoder(_Success)
_REFUSAL: Final = msgspec.json.Decoder(_Refusal)


def request(
    game: str, account: WalletAccount, transaction: Transaction | None
) -> tuple[str, bytes]:
    """The path and the body. With no transaction it asks for the balance."""
    body: dict[str, object] = {"account_id": account.player, "currency": account.currency}
    if transaction and transaction.kind == "finish":
        return "finish", msgspec.json.encode(body | {"round_id": transaction.round})
    body["game_id"] = game
    if account.session:
        body["session_id"] = account.session
    if transaction is None:
        return "balance", msgspec.json.encode(body)
    if transaction.kind == "rollback":
        path, body["round_id_provider"] = "rollback", transaction.round
        details = {"type": "rollback", "original_id_provider": transaction.original}
    else:
        path, body["round_id"] = "betwin", transaction.round
        amount = f"{transaction.cents // 100}.{transaction.cents % 100:02}"
        details = {"type": "bet" if transaction.kind == "debit" else "win", "amount": amount}
    body["finished"] = transaction.finished
    body["transactions"] = [{"id_provider": transaction.id, **details}]
    return path, msgspec.json.encode(body)


def read_answer(status: int, body: bytes, transaction: Transaction | None) -> int:
    """The balance, if the casino did what was asked. Raises a WalletError, and nothing else."""
    if len(body) > MAX_ANSWER_BYTES:
        raise WalletError(f"its answer is larger than {MAX_ANSWER_BYTES // 1024} KiB")
    if status == 400:
        raise _refusal(_decode(_REFUSAL, status, body).meta)
    if status != 200:
        moved = ", and redirects are not followed" if 300 <= status < 400 else ""
        raise WalletError(f"it answered {status}{moved}")
    answer = _decode(_SUCCESS, status, body)
    has_an_id = transaction and transaction.kind != "finish"
    if transaction and has_an_id and answer.transactions != [_Made(transaction.id)]:
        raise WalletError("it answered 200, but not for the transaction that was sent")
    if (balance := cents_of(answer.balance)) is None:
        raise WalletError("it answered 200 with a balance that is not a decimal")
    return balance


def cents_of(amount: object) -> int | None:
    """Rounded down, so that a player is never offered a bet that they cannot cover."""
    if not (isinstance(amount, str) and (match := _AMOUNT.fullmatch(amount))):
        return None
    sign, whole, fraction = match.groups("")
    cents: int = int(sign + whole + fraction) * 100 // 10 ** len(fraction)
    return max(-MAX_CENTS, min(cents, MAX_CENTS))


def _decode(decoder: "msgspec.json.Decoder[_T]", status: int, body: bytes) -> _T:
    try:
        return decoder.decode(body)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise WalletError(f"it answered {status}, but not as the protocol says") from None


def _refusal(meta: _Meta) -> WalletError:
    if not re.fullmatch(r"[0-9]{3}", code := str(meta.api_code)):
        return WalletError("it answered 400 with no code of the protocol's")
    if code == _BAD_SIGNATURE:
        return CredentialsError("it refuses our signature: check the secret")
    words = "".join(c if c.isprintable() else " " for c in (meta.api_message or "")[:MAX_REASON])
    reason = f"{words.strip() or 'refused'} (code {code})"
    if code.startswith("5"):
        return WalletError(f"it failed: {reason}")
    return DeclinedError(reason, _CAUSES.get(code, "other"), cents_of(meta.balance))
