"""Whom a token signs in and until when, and how that time is extended.

Invariants:
- The key that verifies a token decides whose accounts it can open. No claim does.
- A renewal holds the session's first token, and adds only a later `exp`. So it opens nothing that
  the first did not, it falls with the first's key, and where its own key is unknown it is still as
  good as the first.
"""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

import jwt
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from croupier.auth.launch_tokens import LAUNCH, Visit, audience_of
from croupier.auth.tokens import ALGORITHM
from croupier.errors import RefusedError
from croupier.money.accounts import account_key, split_key
from croupier.table.commands import Name

RENEWAL: Final = "croupier-renewal+jwt"
SKEW_S: Final = 30
LONGEST_RENEWED: Final = 10_000
"""The renewal of a longer token might not fit in a `hello`."""
SESSION_OVER: Final = "This session cannot be made longer: sign in again when it ends."

_LAST_MOMENT: Final = 253_402_300_799  # The end of the year 9999.
_FAULTS: Final = (
    jwt.PyJWTError,
    msgspec.ValidationError,
    LookupError,
    ValueError,
    TypeError,
    OverflowError,
    RecursionError,
)


class SignedIn(Struct, gc=False):
    """`account` is an account's key, `first` the session's first token, and times are seconds."""

    account: str
    first: str
    began_at: int
    expires_at: int
    visit: Visit | None


@dataclass(frozen=True)
class Verifier:
    """`keys` open the table's own accounts, and each of `casino_keys` only that casino's."""

    table: str
    keys: Sequence[Ed25519PublicKey]
    casino_keys: Mapping[str, Ed25519PublicKey] = field(default_factory=dict)
    currencies: Collection[str] = ()
    session_s: int = 0

    def sign_in(self, token: str) -> SignedIn:
        """Raises RefusedError, coded `token_expired`, `token_invalid` or `currency_unlisted`."""
        signed_in = self.read(token)
        if signed_in.expires_at <= time.time():
            raise RefusedError("token_expired", "Your sign-in has expired.")
        if (visit := signed_in.visit) and visit.currency not in self.currencies:
            message = f"This table takes only {', '.join(self.currencies)}, not your currency."
            raise RefusedError("currency_unlisted", message)
        return signed_in

    def read(self, token: str) -> SignedIn:
        """Whether or not it has expired."""
        try:
            header = jwt.get_unverified_header(token)
            if header.get("typ") == RENEWAL:
                return self._read_renewal(token)
            return self._read_first(token, header)
        except _FAULTS:
            message = "Your sign-in is not valid for this table."
            raise RefusedError("token_invalid", message) from None

    def is_renewable(self, signed_in: SignedIn) -> bool:
        has_time_left = self.end_of(signed_in) > max(signed_in.expires_at, time.time())
        return has_time_left and len(signed_in.first) <= LONGEST_RENEWED

    def end_of(self, signed_in: SignedIn) -> int:
        return signed_in.began_at + self.session_s

    def _read_first(self, token: str, header: dict[str, Any]) -> SignedIn:
        if header.get("typ") == RENEWAL:
            raise ValueError("taken for a first token, a renewal would start the session afresh")
        casino = header["kid"] if header.get("typ") == LAUNCH else None
        claims = self._claims(token, casino)
        account = _checked(claims["sub"], Name)
        visit = None if casino is None else _checked(claims, Visit)
        if visit:
            account = account_key(account, casino, visit.currency)
        expires_at = min(int(claims["exp"]), _LAST_MOMENT)
        began_at = min(int(time.time()), expires_at)
        if isinstance(issued_at := claims.get("iat"), int | float) and 0 < issued_at < began_at:
            began_at = int(issued_at)
        return SignedIn(account, token, began_at, expires_at, visit)

    def _read_renewal(self, token: str) -> SignedIn:
        first = _unverified(token)["first"]
        signed_in = self._read_first(first, jwt.get_unverified_header(first))
        try:
            claims = self._claims(token, split_key(signed_in.account).casino or None)
        except jwt.InvalidSignatureError:
            return signed_in
        signed_in.began_at = min(signed_in.began_at, int(claims["auth_time"]))
        extended_to = min(int(claims["exp"]), self.end_of(signed_in))
        signed_in.expires_at = max(signed_in.expires_at, extended_to)
        return signed_in

    def _claims(self, token: str, casino: str | None) -> dict[str, Any]:
        for key in self.keys if casino is None else [self.casino_keys[casino]]:
            try:
                return jwt.decode(
                    token,
                    key,
                    [ALGORITHM],
                    audience=self.table if casino is None else audience_of(casino),
                    leeway=SKEW_S,
                    options={
                        "require": ["sub", "aud", "exp"],
                        "verify_exp": False,  # It gets no leeway, and a renewal may replace it.
                        "verify_iat": False,  # A clock that runs ahead must not lock players out.
                        "verify_jti": False,  # Some platforms number their tokens.
                    },
                )
            except jwt.InvalidSignatureError:
                continue
        raise jwt.InvalidSignatureError


@dataclass(frozen=True)
class Renewer:
    """The table's side, which alone has private keys. A renewal lasts `token_s` at most."""

    verifier: Verifier
    key: Ed25519PrivateKey
    casino_keys: Mapping[str, Ed25519PrivateKey]
    token_s: int

    def renew(self, first: str, began_at: int) -> tuple[str, int]:
        """A token and its `exp`. A gateway's word can only make the session's start earlier."""
        signed_in = self.verifier.read(first)
        signed_in.began_at = min(signed_in.began_at, began_at)
        if not self.verifier.is_renewable(signed_in):
            raise RefusedError("session_over", SESSION_OVER)
        wanted = max(int(time.time()) + self.token_s, signed_in.expires_at)
        expires_at = min(wanted, self.verifier.end_of(signed_in))
        casino, _, player = split_key(signed_in.account)
        claims = {
            "sub": player,
            "aud": _unverified(signed_in.first)["aud"],
            "exp": expires_at,
            "auth_time": signed_in.began_at,
            "first": signed_in.first,
        }
        key = self.casino_keys[casino] if casino else self.key
        return jwt.encode(claims, key, ALGORITHM, {"typ": RENEWAL}), expires_at


def _unverified(token: str) -> dict[str, Any]:
    return jwt.decode(token, options={"verify_signature": False})


def _checked(value: object, kind: Any) -> Any:
    """Through bytes, as on its way to the table: half a surrogate pair would stop there."""
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)
