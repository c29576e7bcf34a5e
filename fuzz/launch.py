"""What a casino sends to the launcher, and the tokens that players then send to a gateway."""

import contextlib
import hmac
import json
from typing import Final
from urllib.parse import urlsplit

import jwt

from croupier.auth.launch_tokens import LAUNCH, launch_key
from croupier.auth.sessions import RENEWAL, Renewer, Verifier
from croupier.auth.tokens import ALGORITHM
from croupier.errors import RefusedError
from croupier.money.accounts import split_key
from croupier.office.launcher import Launched, Launcher
from croupier.settings import Settings
from croupier.wire import feed
from croupier.wire import link as wire
from croupier.wire.address import Address
from fuzz.target import Target, check_message

_SECRET: Final = "the casino's secret"
_CASINOS_KEY, _TABLES_KEY = launch_key("acme", _SECRET), launch_key("", "the table's")
_VERIFIER: Final = Verifier(
    "table-1", [_TABLES_KEY.public_key()], {"acme": _CASINOS_KEY.public_key()}, ["EUR"], 10**6
)
_RENEWER: Final = Renewer(_VERIFIER, _TABLES_KEY, {"acme": _CASINOS_KEY}, 60)
_LAUNCHER: Final = Launcher(Settings(), {"acme": _SECRET}, Address("127.0.0.1", 8031))


def check_launch(body: bytes) -> None:
    assert _LAUNCHER.answer(body, "0" * 64)[0] != 200
    status, answer = _LAUNCHER.answer(body, hmac.digest(_SECRET.encode(), body, "sha256").hex())
    if not isinstance(answer, Launched):
        assert status == 400
        check_message(answer.msg)
        return
    token = urlsplit(answer.launch_url).fragment.removeprefix("token=")
    signed_in = _VERIFIER.sign_in(token)
    with contextlib.suppress(RecursionError, ValueError):
        assert split_key(signed_in.account) == ("acme", "EUR", json.loads(body)["account"]["id"])
    visit = signed_in.visit
    assert visit
    for url in filter(None, (visit.return_url, visit.deposit_url)):
        assert url.lower().startswith(("http://", "https://"))
    refresh = wire.Refresh(1, signed_in.account, visit.session)
    assert wire.read_to_table(wire.line(refresh)) == refresh
    renewed, _ = _RENEWER.renew(token, signed_in.began_at)
    assert len(wire.encode(feed.Hello(renewed, 10**15, 10**15))) <= feed.MAX_FRAME_BYTES
    assert _VERIFIER.sign_in(renewed).visit == visit


def check_token(claims: bytes) -> None:
    """Whatever a key signs, it opens only its own kind of account."""
    for key, casino in ((_TABLES_KEY, ""), (_CASINOS_KEY, "acme")):
        for kind in ("JWT", LAUNCH, RENEWAL):
            token = jwt.PyJWS().encode(claims, key, ALGORITHM, {"typ": kind, "kid": "acme"})
            try:
                assert split_key(_VERIFIER.sign_in(token).account).casino == casino
            except RefusedError as refusal:
                check_message(refusal.message)


_LAUNCHES: Final = [
    b'{"casino_id":"acme","game":"lobby","account":{"id":"ada","currency":"EUR"}}',
    b'{"casino_id":"acme","game":"table-1","locale":"fr_ca","session_id":"7b11","ip":"192.0.2.1",'
    b'"account":{"id":"\\u00e9 1","currency":"EUR","nickname":"Ada","tags":["vip"]},'
    b'"urls":{"return_url":"https://acme.example/?a=1#b","deposit_url":"app://cashier"}}',
]
_CLAIMS: Final = [
    b'{"sub":"ada","aud":["table-1"],"exp":9000000000,"iat":1,"nbf":1,"jti":7}',
    b'{"sub":"acme\\u001fEUR\\u001fada","aud":"table-1","exp":9e9,"first":"a.b.c","auth_time":1}',
    b'{"sub":"ada","aud":["casino:acme","table-1"],"exp":9000000000,"currency":"EUR","session":"s"}',
]
TARGETS: Final = {"launch": Target(check_launch, _LAUNCHES), "token": Target(check_token, _CLAIMS)}
