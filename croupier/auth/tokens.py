"""A player's sign-in token: a JWT signed with EdDSA, with `sub`, `aud` and `exp`."""

import time
from collections.abc import Iterable
from typing import Final

import jwt
import msgspec
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from croupier.errors import RefusedError
from croupier.table.commands import Name

ALGORITHM: Final = "EdDSA"


def new_private_key() -> bytes:
    return Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def public_half(private_pem: bytes) -> str:
    key = serialization.load_pem_private_key(private_pem, password=None).public_key()
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_bytes(serialization.Encoding.PEM, form).decode()


def load_public_key(pem: str) -> Ed25519PublicKey:
    """Raises ValueError for anything but an Ed25519 public key."""
    try:
        key = serialization.load_pem_public_key(pem.encode())
    except UnsupportedAlgorithm:
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise ValueError("not an Ed25519 public key")
    return key


def sign_token(private_pem: bytes, player: str, table: str, lifetime_s: int) -> str:
    claims = {"sub": player, "aud": [table], "exp": int(time.time()) + lifetime_s}
    return jwt.encode(claims, private_pem, ALGORITHM)


def player_of(token: str, keys: Iterable[Ed25519PublicKey], table: str) -> str:
    """Raises RefusedError, coded `token_expired` or `token_invalid`."""
    for key in keys:
        try:
            claims = jwt.decode(
                token,
                key,
                [ALGORITHM],
                audience=table,
                # A platform whose clock runs ahead must not lock its players out.
                options={"require": ["sub", "aud", "exp"], "verify_iat": False},
            )
            # Through bytes, as on its way to the table: half a surrogate pair would stop there.
            player: str = msgspec.json.decode(msgspec.json.encode(claims["sub"]), type=Name)
        except jwt.InvalidSignatureError:
            continue
        except jwt.ExpiredSignatureError:
            raise RefusedError("token_expired", "Your sign-in has expired.") from None
        except (jwt.PyJWTError, msgspec.ValidationError, ValueError, TypeError, OverflowError):
            break
        return player
    raise RefusedError("token_invalid", "Your sign-in is not valid for this table.")
