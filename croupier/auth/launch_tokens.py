"""The token in a casino's launch link, and the key that signs it."""

import time
from typing import Final

import jwt
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from msgspec import Struct

from croupier.auth.tokens import ALGORITHM
from croupier.table.commands import Name

LAUNCH: Final = "croupier-launch+jwt"
"""The `typ` of its header, whose `kid` is the casino's id."""


class Visit(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that is kept of a launch, besides the player's id. `session` is the casino's."""

    currency: Name
    session: Name | None = None
    nickname: str | None = None
    locale: str | None = None
    return_url: str | None = None
    deposit_url: str | None = None


def launch_key(casino: str, secret: str) -> Ed25519PrivateKey:
    """The same at every table that has this casino. Changing how would sign every player out."""
    kdf = HKDF(SHA256(), length=32, salt=b"croupier launch key 1", info=casino.encode())
    return Ed25519PrivateKey.from_private_bytes(kdf.derive(secret.encode()))


def audience_of(casino: str) -> str:
    """No table's id holds a colon."""
    return f"casino:{casino}"


def sign_launch(
    key: Ed25519PrivateKey, casino: str, player: str, visit: Visit, lifetime_s: int
) -> str:
    now = int(time.time())
    claims = {"sub": player, "aud": [audience_of(casino)], "iat": now, "exp": now + lifetime_s}
    payload = msgspec.json.encode(claims | msgspec.to_builtins(visit))
    return jwt.PyJWS().encode(payload, key, ALGORITHM, {"typ": LAUNCH, "kid": casino})
