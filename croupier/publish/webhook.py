"""One message a POST, signed as the Standard Webhooks specification says."""

import asyncio
import base64
import binascii
import contextlib
import hmac
import re
import time
from datetime import UTC
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TYPE_CHECKING, Annotated, Final
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from croupier.link import http
from croupier.publish.interface import DeliveryError, GoneError, Message, PublisherOptions

if TYPE_CHECKING:
    from aiohttp import ClientSession

SECRET_BYTES: Final = range(24, 65)
"""What the specification asks for. Others work, and `doctor` warns of them."""
_PREFIX: Final = "whsec_"
_MOST_READ_BYTES: Final = 64 * 1024


def _keys(secret: object) -> tuple[bytes, ...]:
    """One secret, or a list of them while the receiver changes from one to the next."""
    keys = []
    for each in secret if isinstance(secret, list) and secret else [secret]:
        text = each.strip() if isinstance(each, str) else ""
        digits = text.removeprefix(_PREFIX).rstrip("=")
        try:
            key = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
        except (binascii.Error, ValueError):
            key = b""
        if not key or not text.startswith(_PREFIX):
            raise ValueError(f"it must be {_PREFIX} and then a key in base64")
        keys.append(key)
    return tuple(keys)


class WebhookSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, hide_input_in_errors=True)

    url: Annotated[http.ServerUrl, Field(repr=False)]
    secret: Annotated[tuple[bytes, ...], BeforeValidator(_keys), Field(repr=False)]
    timeout_s: float = Field(15, ge=0.05, le=60)
    tls_ca: str | None = None


class WebhookPublisher:
    def __init__(self, options: PublisherOptions) -> None:
        self._settings = WebhookSettings.model_validate(dict(options.settings))
        parts = urlsplit(self._settings.url)
        self.host = parts.netloc.rpartition("@")[2]
        self.destination = parts._replace(netloc=self.host, fragment="").geturl()
        self.secret_sizes = [len(key) for key in self._settings.secret]
        self._tls = http.trust(options.folder, self._settings.tls_ca)
        self._session: ClientSession | None = None

    async def send(self, message: Message) -> None:
        import aiohttp

        headers = signed_headers(message, self._settings.secret, int(time.time()))
        try:
            async with self._open().post(
                self._settings.url, data=message.body, headers=headers, allow_redirects=False
            ) as response:
                # Only the status counts. Reading on keeps the connection for the next.
                with contextlib.suppress(aiohttp.ClientError, OSError):
                    await response.content.read(_MOST_READ_BYTES)
        except (aiohttp.ClientError, OSError) as error:
            raise DeliveryError(f"{self.host} {http.describe(error)}") from None
        if response.status == HTTPStatus.GONE:
            raise GoneError(f"{self.host} answered {response.status}")
        if not 200 <= response.status < 300:
            moved = ", and redirects are not followed" if 300 <= response.status < 400 else ""
            raise DeliveryError(
                f"{self.host} answered {response.status}{moved}",
                retry_after_s=retry_after_s(response.headers.get("Retry-After", ""), time.time()),
            )

    async def check(self) -> None:
        """Connect, with TLS if the address has it, and post nothing."""
        parts = urlsplit(self._settings.url)
        secure = parts.scheme == "https"
        try:
            async with asyncio.timeout(self._settings.timeout_s):
                _, writer = await asyncio.open_connection(
                    parts.hostname,
                    parts.port or (443 if secure else 80),
                    ssl=(self._tls or True) if secure else None,
                )
        except OSError as error:
            raise DeliveryError(f"{self.host} {http.describe(error)}") from None
        writer.transport.abort()

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    def _open(self) -> "ClientSession":
        self._session = self._session or http.open_session(self._tls, self._settings.timeout_s)
        return self._session


def signed_headers(message: Message, keys: tuple[bytes, ...], now_s: int) -> dict[str, str]:
    signed = f"{message.id}.{now_s}.".encode() + message.body
    digests = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in keys)
    return {
        "Content-Type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": str(now_s),
        "webhook-signature": " ".join(f"v1,{digest}" for digest in digests),
    }


def retry_after_s(header: str, now_s: float) -> float:
    """The header is seconds or a date. Anything else asks for no wait."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
        return max(0.0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now_s)
    except (ValueError, OverflowError):
        return 0.0
