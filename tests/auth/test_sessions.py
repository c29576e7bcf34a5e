import time
from dataclasses import replace

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from croupier.auth import sessions
from croupier.auth.launch_tokens import LAUNCH, launch_key
from croupier.auth.sessions import RENEWAL, Renewer, Verifier
from croupier.errors import RefusedError
from croupier.money.accounts import account_key
from tests.harness.launch import SECRET, launch_token

HOUR = 3600
OPERATOR = Ed25519PrivateKey.generate()
CASINOS = {"acme": launch_key("acme", SECRET), "bell": launch_key("bell", SECRET)}
ADA_AT_ACME = account_key("ada", "acme", "EUR")


def table(name="t1", key=None):
    key = key or Ed25519PrivateKey.generate()
    public = {casino: each.public_key() for casino, each in CASINOS.items()}
    verifier = Verifier(name, [key.public_key(), OPERATOR.public_key()], public, ["EUR"], 3 * HOUR)
    return Renewer(verifier, key, CASINOS, HOUR)


T1, T2 = table(), table("t2")


def signed(key=OPERATOR, header=None, **changes):
    usual = {"sub": "ada", "aud": ["t1", "t2"], "exp": int(time.time()) + 60}
    return jwt.encode(usual | changes, key, "EdDSA", header)


def outcome(token, at=T1):
    try:
        return at.verifier.sign_in(token).account
    except RefusedError as refusal:
        return refusal.code


def renewed(token, at=T1):
    signed_in = at.verifier.sign_in(token)
    return at.renew(signed_in.first, signed_in.began_at)[0]


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(sessions.time, "time", lambda: later)

    wait(0)
    return wait


def test_a_casinos_key_never_changes():
    assert launch_key("acme", "secret").public_key().public_bytes_raw().hex() == (
        "eabcfc832b7207319b5ecdba2b9e05f9c110023b53c81e31ce0b17f0e4a76c48"
    )


def test_a_launch_token_opens_every_table_with_that_casino_and_secret():
    assert outcome(launch_token("ada")) == outcome(launch_token("ada"), T2) == ADA_AT_ACME
    assert outcome(launch_token("ada", secret="another")) == "token_invalid"
    assert outcome(launch_token("ada", casino="unknown")) == "token_invalid"
    assert outcome(launch_token("ada", "JPY")) == "currency_unlisted"
    assert outcome(launch_token("ada", lifetime_s=-1)) == "token_expired"


@pytest.mark.parametrize("key", [T1.key, OPERATOR, CASINOS["bell"]], ids=["own", "op", "bell"])
def test_no_other_key_opens_a_casinos_account(key):
    claims = {"aud": ["t1", "casino:acme"], "currency": "EUR", "casino": "acme"}
    assert outcome(signed(key, {"typ": LAUNCH, "kid": "acme"}, **claims)) == "token_invalid"
    assert outcome(signed(key, {"kid": "acme"}, **claims)) in ("ada", "token_invalid")
    assert outcome(signed(key, sub=ADA_AT_ACME)) == "token_invalid"
    lapsed = launch_token("ada", lifetime_s=-1)
    extension = signed(key, {"typ": RENEWAL}, first=lapsed, auth_time=time.time(), **claims)
    assert outcome(extension) == "token_expired"


def test_a_casinos_key_opens_none_of_the_tables_own_accounts():
    assert outcome(signed(CASINOS["acme"], {"kid": "acme"})) == "token_invalid"
    lapsed = signed(exp=int(time.time()) - 1)
    extension = signed(CASINOS["acme"], {"typ": RENEWAL}, first=lapsed, auth_time=time.time())
    assert outcome(extension) == "token_expired"


@pytest.mark.parametrize("first", [signed, lambda: launch_token("ada")], ids=["own", "launch"])
def test_renewals_end_at_the_set_length_from_the_first_sign_in(wait, first):
    token, began = first(), int(time.time())
    account = outcome(token)
    token = renewed(token)
    for _ in range(4):
        wait(HOUR / 2)
        token = renewed(token)
    last = T1.verifier.sign_in(token)
    assert (last.account, last.expires_at) == (account, began + 3 * HOUR)
    assert not T1.verifier.is_renewable(last)
    wait(HOUR)
    assert outcome(token) == "token_expired"
    with pytest.raises(RefusedError, match="cannot be made longer"):
        T1.renew(last.first, last.began_at)


def test_a_session_counts_from_iat_whatever_a_gateway_says(wait):
    now = int(time.time())
    assert T1.renew(signed(iat=now - 3 * HOUR + 100), now + HOUR)[1] == now + 100


def test_a_renewal_cannot_be_passed_off_as_a_first_token():
    wrapped = signed(Ed25519PrivateKey.generate(), {"typ": RENEWAL}, first=renewed(signed()))
    assert outcome(wrapped) == "token_invalid"


def test_a_renewed_launch_token_opens_other_tables_and_keeps_the_launch(wait):
    token = renewed(launch_token("ada", lifetime_s=60, nickname="Ada"))
    wait(600)
    there = T2.verifier.sign_in(token)
    assert (there.account, there.visit.nickname) == (ADA_AT_ACME, "Ada")


def test_where_a_renewals_key_is_unknown_it_is_as_good_as_the_first(wait):
    token = renewed(signed())
    assert outcome(token, T2) == "ada"
    wait(600)
    assert [outcome(token), outcome(token, T2)] == ["ada", "token_expired"]
    assert outcome(token, table("t2", T1.key)) == "ada"
    assert outcome(token, table("t3", T1.key)) == "token_invalid"


def test_a_renewal_falls_with_the_key_of_its_first_token():
    rotated = replace(T1, verifier=replace(T1.verifier, keys=[T1.key.public_key()]))
    assert outcome(renewed(signed()), rotated) == "token_invalid"


def test_a_shorter_setting_cuts_renewals_short_but_never_a_first_token(wait):
    strict = replace(T1, verifier=replace(T1.verifier, session_s=0))
    token = renewed(signed())
    assert not strict.verifier.is_renewable(strict.verifier.sign_in(token))
    wait(600)
    assert outcome(token, strict) == "token_expired"


def test_a_token_whose_renewal_would_not_fit_in_a_frame_is_not_renewable():
    assert not T1.verifier.is_renewable(T1.verifier.sign_in(signed(padding="x" * 9000)))
