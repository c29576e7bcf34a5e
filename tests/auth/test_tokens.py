import base64
import hmac
import json
import time

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from croupier.auth.sessions import Verifier
from croupier.auth.tokens import load_public_key, new_private_key, public_half
from croupier.errors import RefusedError

OWN, OPERATORS, STRANGERS = (new_private_key() for _ in range(3))
KEYS = [load_public_key(public_half(key)) for key in (OWN, OPERATORS)]
ELLIPTIC = ec.generate_private_key(ec.SECP256R1())


def claims(**changes):
    usual = {"sub": "ada", "aud": ["t1"], "exp": int(time.time()) + 3600}
    return {name: value for name, value in (usual | changes).items() if value is not None}


def signed(key=OWN, **changes):
    return jwt.PyJWS().encode(json.dumps(claims(**changes)).encode(), key, "EdDSA")


def refusal(token):
    with pytest.raises(RefusedError) as refused:
        Verifier("t1", KEYS).sign_in(token)
    return refused.value.code


@pytest.mark.parametrize("key", [OWN, OPERATORS], ids=["own", "operator's"])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"aud": "t1"},
        {"aud": ["t0", "t1"]},
        {"iat": 2**32},
        {"iss": "platform"},
        {"jti": 7},
        {"exp": 1e30},
    ],
)
def test_either_key_signs_a_player_in(key, changes):
    assert Verifier("t1", KEYS).sign_in(signed(key, **changes)).account == "ada"


def test_a_signers_clock_may_be_30_seconds_ahead_but_expiry_has_no_leeway():
    now = int(time.time())
    assert Verifier("t1", KEYS).sign_in(signed(nbf=now + 30, iat=now + 30)).account == "ada"
    assert refusal(signed(nbf=now + 90)) == "token_invalid"
    assert refusal(signed(exp=now - 1)) == "token_expired"


def test_only_a_true_token_is_said_to_have_expired():
    assert refusal(signed(OPERATORS, exp=1)) == "token_expired"
    assert refusal(signed(STRANGERS, exp=1)) == "token_invalid"


@pytest.mark.parametrize(
    "changes",
    [
        *({"aud": aud} for aud in (None, [], "t10", "t", ["t2"], "t1 t2", 1, [["t1"]])),
        *({"exp": exp} for exp in (None, "never", [], float("inf"), float("nan"))),
        *({"sub": sub} for sub in (None, "", 7, ["ada"], "a" * 129, "ada\n", "\ud800")),
        {"nbf": 2**32},
    ],
    ids=lambda changes: ascii(changes)[:30],
)
def test_a_wrong_claim_is_refused(changes):
    assert refusal(signed(**changes)) == "token_invalid"


def test_no_other_algorithm_is_taken():
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    body = encoded(b'{"alg":"HS256"}') + b"." + encoded(json.dumps(claims()).encode())
    with_public_key = body + b"." + encoded(hmac.digest(public_half(OWN).encode(), body, "sha256"))
    others = [jwt.encode(claims(), None, "none"), jwt.encode(claims(), ELLIPTIC, "ES256")]
    assert {refusal(token) for token in (with_public_key.decode(), *others)} == {"token_invalid"}


def test_a_forged_or_broken_token_is_refused():
    head, _, signature = signed().split(".")
    altered = ".".join([head, signed(sub="bob").split(".")[1], signature])
    nested = base64.urlsafe_b64encode(b"[" * 9000).decode() + ".e30.AAAA"
    for token in (signed(STRANGERS), altered, signed()[:-4], "", "..", "é.é.é", nested):
        assert refusal(token) == "token_invalid"


def test_only_an_ed25519_public_key_is_loaded():
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    for pem in (ELLIPTIC.public_key().public_bytes(*form).decode(), OWN.decode(), "nonsense"):
        with pytest.raises(ValueError, match=r"(?i)key|PEM"):
            load_public_key(pem)
