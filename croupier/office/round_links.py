"""Links that open one player's round with no key. The token is all that is kept of one."""

import hmac
import time
from typing import Final

import jwt
import msgspec

from croupier.errors import RefusedError
from croupier.wire.queries import Round

PATH: Final = "/round"
STATUS_OF: Final = {"wrong_link": 403, "link_expired": 410}


def sign(operator_key: bytes, query: Round, lasts_s: int) -> tuple[str, int]:
    """Gives the link's path, and when it expires, in seconds."""
    expires_s = int(time.time()) + lasts_s
    named = {name: value for name, value in msgspec.structs.asdict(query).items() if value}
    token = jwt.encode({"exp": expires_s, "of": named}, _key(operator_key), "HS256")
    return f"{PATH}?token={token}", expires_s


def read(operator_key: bytes, token: str) -> Round:
    try:
        claims = jwt.decode(token.encode("ascii", "replace"), _key(operator_key), ["HS256"])
    except jwt.ExpiredSignatureError:
        raise RefusedError("link_expired", "This link has expired. Ask for a new one.") from None
    except jwt.InvalidTokenError:
        message = "This link is not valid. Check that it was copied whole, or ask for a new one."
        raise RefusedError("wrong_link", message) from None
    return Round(**claims["of"])


def _key(operator_key: bytes) -> bytes:
    return hmac.digest(operator_key, b"round links", "sha256")
