"""A casino's own site: it launches players, and has a cashier and the switches for faults."""

import uuid
from collections.abc import Awaitable, Callable, Mapping
from importlib.resources import files
from itertools import islice
from typing import Annotated, Any, Final, TypeVar

import aiohttp
import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from simulators.casino.faults import WORDS, CallKind, Fault, Switch
from simulators.casino.ledger import Account, Code, Refusal
from simulators.casino.wallet import SIGNATURE_HEADER, Wallet, sign

LAUNCHER_PATH: Final = "/api/v1/softswiss/launcher/real"
ROWS_SHOWN: Final = 8

_PATIENCE: Final = aiohttp.ClientTimeout(total=10)
_FILES: Final = {
    "/": ("index.html", "text/html"),
    "/casino.js": ("casino.js", "text/javascript"),
    "/casino.css": ("casino.css", "text/css"),
}
_FAULTS: Final[dict[str, Fault | Code]] = {
    **{fault.value: fault for fault in Fault},
    **{str(code.value): code for code in Code if code is not Code.ROLLED_BACK},
}
_T = TypeVar("_T")


class _Launch(Struct):
    player: str
    currency: str
    game: str
    locale: str = "en"


class _Deposit(Struct):
    player: str
    currency: str
    cents: Annotated[int, Meta(ge=-(10**12), le=10**12)]


class _Setting(Struct):
    fault: str
    on: CallKind | None = None
    once: bool = False


class Lobby:
    """`launchers` has, for each game, the address of the operator's port of its table."""

    def __init__(self, casino_id: str, wallet: Wallet, launchers: Mapping[str, str]) -> None:
        self._id, self._wallet, self._launchers = casino_id, wallet, launchers

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, _file(*file)) for path, file in _FILES.items()),
            web.get("/state", self._state),
            web.post("/launch", self._launch),
            web.post("/deposit", self._deposit),
            web.post("/faults", self._switch_on),
            web.delete("/faults", self._switch_off),
        ]

    async def _state(self, _: web.Request) -> web.Response:
        ledger = self._wallet.ledger
        rounds = [
            {"staked": sum(each.bets.values()), "won": each.won, "finished": each.is_finished}
            | each.account._asdict()
            for each in islice(reversed(ledger.rounds.values()), ROWS_SHOWN)
        ]
        switches = [
            {"fault": _words(each.fault), "on": each.on, "once": each.times == 1}
            for each in self._wallet.switches.on
            if each.times != 0
        ]
        return web.json_response(
            {
                "games": list(self._launchers),
                "accounts": [
                    who._asdict() | {"cents": its} for who, its in ledger.balances.items()
                ],
                "faults": {name: _words(fault) for name, fault in _FAULTS.items()},
                "switches": switches,
                "rounds": rounds,
                "open_rounds": len(ledger.open_rounds()),
                "breaches": ledger.breaches[-ROWS_SHOWN:],
            }
        )

    async def _launch(self, request: web.Request) -> web.Response:
        launch = await _read(request, _Launch)
        if launch.game not in self._launchers:
            raise web.HTTPBadRequest(text=f"This casino has no game {launch.game!r}.")
        body = msgspec.json.encode(
            {
                "casino_id": self._id,
                "game": launch.game,
                "account": {"id": launch.player, "currency": launch.currency},
                "locale": launch.locale,
                "session_id": str(uuid.uuid4()),
                "urls": {"return_url": f"{request.url.origin()}/"},
            }
        )
        url = self._launchers[launch.game].rstrip("/") + LAUNCHER_PATH
        headers = {
            SIGNATURE_HEADER: sign(self._wallet.secret, body),
            "Content-Type": "application/json",
        }
        try:
            async with aiohttp.request(
                "POST", url, data=body, headers=headers, timeout=_PATIENCE, allow_redirects=False
            ) as answer:
                text = await answer.text(errors="replace")
        except (aiohttp.ClientError, TimeoutError) as error:
            raise web.HTTPBadGateway(text=f"{url} did not answer. {error}") from None
        if answer.status != 200:
            raise web.HTTPBadGateway(text=f"The launcher answered {answer.status}: {text[:500]}")
        return web.json_response(text=text)

    async def _deposit(self, request: web.Request) -> web.Response:
        deposit, ledger = await _read(request, _Deposit), self._wallet.ledger
        if Account(deposit.player, deposit.currency) not in ledger.balances:
            raise web.HTTPBadRequest(text="This casino has no such account.")
        ledger.deposit(deposit.player, deposit.currency, deposit.cents)
        return await self._state(request)

    async def _switch_on(self, request: web.Request) -> web.Response:
        setting = await _read(request, _Setting)
        if setting.fault not in _FAULTS:
            raise web.HTTPBadRequest(text=f"Choose a fault among {', '.join(_FAULTS)}.")
        switch = Switch(_FAULTS[setting.fault], setting.on, times=1 if setting.once else None)
        self._wallet.switches.on.append(switch)
        return await self._state(request)

    async def _switch_off(self, request: web.Request) -> web.Response:
        self._wallet.switches.on.clear()
        return await self._state(request)


def _words(fault: Fault | Code) -> str:
    if isinstance(fault, Code):
        return f"Refuses with {fault.value}: {str(Refusal(fault)).lower()}"
    return WORDS[fault]


async def _read(request: web.Request, kind: type[_T]) -> _T:
    # Another site's page cannot send this type without asking first.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send application/json.")
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise web.HTTPBadRequest(text=str(error)) from None


def _file(name: str, media_type: str) -> Callable[[Any], Awaitable[web.Response]]:
    text = (files(__package__) / "web" / name).read_text(encoding="utf-8")

    async def serve(_: web.Request) -> web.Response:
        return web.Response(text=text, content_type=media_type)

    return serve
