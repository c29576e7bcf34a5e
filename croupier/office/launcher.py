"""The launcher: a casino's signed request for a link that signs one of its players in.

It follows the SOFTSWISS Provider API v2 as Beexar publishes it, and keeps nothing: all that the
table will know of the launch is in the link's token.
"""

import hmac
import re
import uuid
from collections.abc import Mapping
from typing import Annotated, Final, Literal, TypeVar

import msgspec
import structlog
from aiohttp import web
from msgspec import Meta, Struct

from croupier.auth.launch_tokens import Visit, launch_key, sign_launch
from croupier.errors import CroupierError, RefusedError
from croupier.folder import Folder
from croupier.office.request_parsing import read_body
from croupier.settings import Settings
from croupier.table.commands import Name
from croupier.wallets.secret import casino_secret
from croupier.wire.address import Address
from croupier.wire.link import encode

PATH: Final = "/api/v1/softswiss/launcher/real"
SIGNATURE_HEADER: Final = "X-REQUEST-SIGN"
LOBBY: Final = "lobby"
LONGEST_NICKNAME: Final = 64
LONGEST_URL_BYTES: Final = 2048
API_CODES: Final = {
    "unlisted_currency": "154",
    "wrong_signature": "403",
    "unknown_casino": "404",
    "unknown_game": "405",
}
MALFORMED: Final = "400"

_WEB_URL: Final = re.compile(r'https?://[^\s/?#\\"][^\s\\"]*', re.IGNORECASE)
_LOCALE: Final = re.compile(r"([A-Za-z]{2})(?:[-_]([A-Za-z]{2})|-soc)?")
_CONTROL: Final = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_Model = TypeVar("_Model")

_log = structlog.get_logger()


class LaunchAccount(Struct):
    """Other fields are ignored, and never stored."""

    id: Name
    currency: Annotated[str, Meta(pattern=r"^[A-Z][A-Z0-9_]{2,31}$(?!\n)")]
    nickname: str | None = None


class LaunchUrls(Struct):
    """A link that is not http or https, or is over 2,048 bytes long, is left out."""

    return_url: str | None = None
    deposit_url: str | None = None


class _FromCasino(Struct):
    casino_id: str


class LaunchRequest(_FromCasino):
    """`game` is a table's id, or `lobby`. Other fields are ignored."""

    game: Annotated[str, Meta(min_length=1)]
    account: LaunchAccount
    locale: str | None = None
    session_id: Name | None = None
    urls: LaunchUrls | None = None


class Launched(Struct):
    launch_url: str


class LaunchFault(Struct):
    api_code: str
    api_message: str


class LaunchRefusal(Struct):
    code: Literal["invalid_argument"]
    msg: str
    meta: LaunchFault


class Launcher:
    """`secrets` are by casino. `gateway` is where the table's own gateway listens."""

    def __init__(self, settings: Settings, secrets: Mapping[str, str], gateway: Address) -> None:
        self._secrets = secrets
        self._keys = {casino: launch_key(casino, secret) for casino, secret in secrets.items()}
        self._currencies, self._token_s = settings.currencies_taken, settings.gateway.token_s
        listen = Address.parse(settings.gateway.listen)._replace(port=gateway.port)
        site = settings.gateway.public_url or f"http://{listen.reachable()}"
        tables = (settings.table.id, *settings.operator.other_tables)
        self._pages = {LOBBY: f"{site}/lobby"} | {each: f"{site}/?table={each}" for each in tables}

    def routes(self) -> list[web.RouteDef]:
        return [web.post(PATH, self._serve)]

    def answer(self, body: bytes, signature: str) -> tuple[int, Launched | LaunchRefusal]:
        """With its HTTP status."""
        try:
            self._check_signature(body, signature)
            return 200, Launched(self._link(_read(body, LaunchRequest)))
        except RefusedError as refusal:
            return _refuse(refusal)

    async def _serve(self, request: web.Request) -> web.Response:
        try:
            body = await read_body(request)
            status, answer = self.answer(body, request.headers.get(SIGNATURE_HEADER, ""))
        except RefusedError as refusal:
            status, answer = _refuse(refusal)
        response = web.json_response(body=encode(answer), status=status)
        response.headers["Cache-Control"] = "no-store"
        return response

    def _check_signature(self, body: bytes, signature: str) -> None:
        if (secret := self._secrets.get(_read(body, _FromCasino).casino_id)) is None:
            raise RefusedError("unknown_casino", "This table has no casino with that casino_id.")
        right = hmac.digest(secret.encode(), body, "sha256").hex()
        if not (signature.isascii() and hmac.compare_digest(signature.lower(), right)):
            raise RefusedError(
                "wrong_signature",
                f"{SIGNATURE_HEADER} must be the hex HMAC-SHA256 of the body, under your secret.",
            )

    def _link(self, launch: LaunchRequest) -> str:
        casino, account = launch.casino_id, launch.account
        if (page := self._pages.get(launch.game)) is None:
            raise RefusedError("unknown_game", f"The game must be one of {', '.join(self._pages)}.")
        if account.currency not in self._currencies:
            taken = ", ".join(self._currencies)
            message = f"This table does not take {account.currency}, only {taken}."
            raise RefusedError("unlisted_currency", message)
        urls = launch.urls or LaunchUrls()
        visit = Visit(
            currency=account.currency,
            session=launch.session_id or str(uuid.uuid4()),
            nickname=_CONTROL.sub("", account.nickname or "").strip()[:LONGEST_NICKNAME] or None,
            locale=_language_tag(launch.locale or ""),
            return_url=_web_url(urls.return_url or ""),
            deposit_url=_web_url(urls.deposit_url or ""),
        )
        token = sign_launch(self._keys[casino], casino, account.id, visit, self._token_s)
        return f"{page}#token={token}"


def casinos_secrets(settings: Settings, folder: Folder) -> dict[str, str]:
    """A file that has gone since the table started stops that casino's launches, and no more."""
    secrets = {}
    for casino in settings.casino:
        try:
            secrets[casino.id] = casino_secret(casino, folder)
        except CroupierError as error:
            _log.error("a casino cannot launch games", cause=str(error))
    return secrets


def _read(body: bytes, model: type[_Model]) -> _Model:
    try:
        return msgspec.json.decode(body, type=model)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as fault:
        cause = str(fault) if isinstance(fault, msgspec.DecodeError) else "it is not JSON in UTF-8"
        raise RefusedError("bad_request", f"The body is malformed: {cause}.") from None


def _refuse(refusal: RefusedError) -> tuple[int, LaunchRefusal]:
    fault = LaunchFault(API_CODES.get(refusal.code, MALFORMED), refusal.message)
    status = 403 if refusal.code == "wrong_signature" else 400
    return status, LaunchRefusal("invalid_argument", refusal.message, fault)


def _language_tag(locale: str) -> str | None:
    """As BCP 47 writes it, which is how a browser takes it."""
    if not (match := _LOCALE.fullmatch(locale)):
        return None
    return match[1].lower() + (f"-{match[2].upper()}" if match[2] else "")


def _web_url(url: str) -> str | None:
    """The protocol also allows `app://`. Such a launch goes ahead, without the link."""
    fits = len(url.encode()) <= LONGEST_URL_BYTES and url.isprintable()
    return url if fits and _WEB_URL.fullmatch(url) else None
