"""Reaching a NATS server. No password, token or key appears in any text made here."""

import asyncio
import contextlib
import re
import ssl
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final, Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, model_validator

from croupier.errors import CroupierError
from drivers.text import read_file, read_text

if TYPE_CHECKING:
    from nats.aio.client import RawCredentials

    from croupier.link.nats_client import ClosingClient

CONNECT_TIMEOUT_S: Final = 5
PING_S: Final = 2
"""A server that misses three pings is given up for lost."""
_PORT: Final = 4222
_PLAINER: Final = {
    "authorization violation": "it refused our credentials",
    "secure connection not available": "it does not offer TLS",
}


class NatsError(CroupierError):
    """NATS cannot be reached, or will not have us."""


def _servers(text: str) -> list[str]:
    urls = [url.strip() for url in text.split(",")]
    return [url if "://" in url else f"nats://{url}" for url in urls]


def _nats_urls(text: str) -> str:
    for url in _servers(text):
        try:
            parts = urlsplit(url)
            good = parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0
        except ValueError:
            good = False
        if not good or re.search(r"\s", url):
            raise ValueError("it must be nats://HOST:PORT or tls://HOST:PORT")
    return text


class NatsConnection(BaseModel):
    """The keys of any section that names a server. `url` may list a cluster's, with commas."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, hide_input_in_errors=True)

    url: Annotated[str, AfterValidator(_nats_urls), Field(repr=False)]
    credentials: str | None = None
    """A `.creds` file."""
    user: str | None = None
    password: SecretStr | None = Field(None, strict=False)
    token: SecretStr | None = Field(None, strict=False)
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None

    @model_validator(mode="after")
    def _in_pairs(self) -> Self:
        if (self.user is None) != (self.password is None):
            raise ValueError("user and password go together")
        if (self.tls_cert is None) != (self.tls_key is None):
            raise ValueError("tls_cert and tls_key go together")
        return self

    @property
    def where(self) -> str:
        """The servers, fit for a log."""
        return ", ".join(
            f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
            for parts in map(urlsplit, _servers(self.url))
        )

    def scrub(self, text: str) -> str:
        """Someone else's text, with every secret taken out."""
        secrets = [secret.get_secret_value() for secret in (self.password, self.token) if secret]
        for parts in map(urlsplit, _servers(self.url)):
            secrets.append(unquote(parts.password or parts.username or ""))
        for secret in filter(None, secrets):
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text


class NatsOptions(NatsConnection):
    """A publisher's."""

    gateways: bool = True
    """Whether gateways on other machines may attach through this server."""


def client_arguments(options: NatsConnection, base: Path) -> dict[str, Any]:
    """What nats-py is given. Reads the files, which are relative to `base`, and raises if bad."""
    urls = [urlsplit(url) for url in _servers(options.url)]
    arguments: dict[str, Any] = {
        "servers": [
            f"{url.scheme}://{url.netloc.rpartition('@')[2]}{'' if url.port else f':{_PORT}'}"
            for url in urls
        ]
    }
    if urls[0].password is not None:
        arguments["user"] = unquote(urls[0].username or "")
        arguments["password"] = unquote(urls[0].password)
    elif urls[0].username:
        arguments["token"] = unquote(urls[0].username)
    if options.password is not None:
        arguments |= {"user": options.user, "password": options.password.get_secret_value()}
    if options.token is not None:
        arguments["token"] = options.token.get_secret_value()
    if options.credentials is not None:
        arguments["user_credentials"] = _credentials(_file(base, options.credentials))
    if options.tls_ca or options.tls_cert or any(url.scheme == "tls" for url in urls):
        arguments["tls"] = _tls(options, base)
    return arguments


async def connect(
    options: NatsConnection, base: Path, *, name: str, **extra: Any
) -> "ClosingClient":
    """Connect once, or raise NatsError. `extra` goes to nats-py's `connect`.

    The client does not reconnect, so nothing waits unseen in its buffer: when it is lost it closes,
    and calls `closed_cb` if one is given.
    """
    arguments = client_arguments(options, base) | {"name": name} | extra
    for server in arguments.pop("servers"):
        try:
            return await _connect_to(server, arguments)
        except Exception as error:
            fault = options.scrub(describe(error))
    raise NatsError(f"NATS at {options.where} cannot be used: {fault}.")


async def _connect_to(server: str, arguments: dict[str, Any]) -> "ClosingClient":
    from croupier.link.nats_client import ClosingClient

    client, connected = ClosingClient(), False

    async def on_error(error: Exception) -> None:
        if not connected:
            raise error  # Or nats-py would go on trying, and lose the cause.
        if "error_cb" in arguments:
            await arguments["error_cb"](error)

    async def on_closed() -> None:
        if connected and "closed_cb" in arguments:
            await arguments["closed_cb"]()

    defaults: dict[str, Any] = {
        "allow_reconnect": False,
        "connect_timeout": CONNECT_TIMEOUT_S,
        "flush_timeout": PING_S,  # Or a sender waits for ever on a connection that was lost.
        "ping_interval": PING_S,
        "max_outstanding_pings": 3,
    }
    callbacks: dict[str, Any] = {"error_cb": on_error, "closed_cb": on_closed}
    try:
        await client.connect(server, **defaults | arguments | callbacks)
    except BaseException:
        await disconnect(client)
        raise
    connected = True
    return client


async def disconnect(client: "ClosingClient") -> None:
    """Close a client promptly, whatever state it and its server are in."""
    try:
        with contextlib.suppress(Exception):
            async with asyncio.timeout(1):
                await client.close()
    finally:
        client.abort()  # nats-py leaves the socket open if it could not flush.


def describe(error: BaseException) -> str:
    """A fault of nats-py's, as a clause."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message.rstrip('.')})"
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there"
    text = str(error).removeprefix("nats: ").strip("' .") or type(error).__name__
    return next((plain for raw, plain in _PLAINER.items() if raw in text.lower()), text)


def jetstream_fault(options: NatsConnection, error: Exception, complaint: Exception | None) -> str:
    """Why a request failed, as a sentence with no full stop.

    `complaint` is the last that `error_cb` was given: a refused permission comes that way, while
    the request itself only times out.
    """
    from nats.js.errors import APIError, ServiceUnavailableError

    if isinstance(error, NatsError):
        return str(error).rstrip(".")
    if isinstance(error, APIError) and error.description:
        cause = error.description
    elif isinstance(error, ServiceUnavailableError):
        cause = "JetStream is not switched on there"
    else:
        cause = describe(complaint or error)
    return f"NATS at {options.where} cannot be used: {options.scrub(cause)}"


def _file(base: Path, name: str) -> Path:
    path = base / Path(name).expanduser()
    try:
        read_file(path)
    except OSError as error:
        raise NatsError(f"The file {path} cannot be read ({error.strerror}).") from None
    return path


def _credentials(path: Path) -> "RawCredentials":
    """Tidied, since nats-py takes a stray space or carriage return for part of the key."""
    from nats.aio.client import RawCredentials

    content = "".join(f"{line.strip()}\n" for line in read_text(path).splitlines())
    if "BEGIN NATS USER JWT" not in content or "BEGIN USER NKEY SEED" not in content:
        raise NatsError(f"{path} is not a NATS credentials file, with a user's JWT and seed.")
    return RawCredentials(content)


def _tls(options: NatsConnection, base: Path) -> ssl.SSLContext:
    authority = _file(base, options.tls_ca) if options.tls_ca else None
    try:
        context = ssl.create_default_context(cafile=authority)
    except ssl.SSLError:
        raise NatsError(f"{authority} is not a certificate in PEM.") from None
    if options.tls_cert and options.tls_key:
        cert, key = _file(base, options.tls_cert), _file(base, options.tls_key)
        try:
            context.load_cert_chain(cert, key, password="")
        except ssl.SSLError:
            raise NatsError(f"{cert} and {key} are not a certificate and its key in PEM.") from None
    return context
