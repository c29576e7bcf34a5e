"""A casino's wallet over HTTP.

wallet = Wallet("secret")
wallet.ledger.deposit("ann", "EUR", 100_00)
with serving_in_thread(wallet) as url:
    wallet.switches.on.append(Switch(Fault.TIMEOUT_AFTER, on="bet", times=1))
    ...
assert not wallet.ledger.breaches
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import Final

from aiohttp import web

from simulators.casino.wallet import REQUESTS, SIGNATURE_HEADER, Handling, Wallet

LOOPBACK: Final = "127.0.0.1"
WALLET_PATH: Final = "/wallet"
_SILENCE_S: Final = 60


def wallet_app(wallet: Wallet) -> web.Application:
    async def call(request: web.Request) -> web.Response:
        signature = request.headers.get(SIGNATURE_HEADER, "")
        handling = wallet.receive(request.match_info["call"], await request.read(), signature)
        return await _carry_out(handling, request)

    app = web.Application()
    app.router.add_post(f"{WALLET_PATH}/{{call:{'|'.join(REQUESTS)}}}", call)
    return app


async def _carry_out(handling: Handling, request: web.Request) -> web.Response:
    if handling.before_s:
        await asyncio.sleep(handling.before_s)
    if (answer := handling.act()) is None:
        await asyncio.sleep(0 if handling.is_dropped else _SILENCE_S)
        if request.transport:
            request.transport.abort()
        return web.Response(status=504)
    if handling.after_s:
        await asyncio.sleep(handling.after_s)
    return web.Response(status=answer.status, body=answer.body, content_type="application/json")


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[int]:
    """Gives the port, which is any that is free if 0 was asked for."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port, backlog=1024).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


@asynccontextmanager
async def serving(wallet: Wallet, port: int = 0) -> AsyncIterator[str]:
    """Gives the `url` for a table's `[[casino]]`."""
    async with listening(wallet_app(wallet), LOOPBACK, port) as bound:
        yield f"http://{LOOPBACK}:{bound}{WALLET_PATH}"


@contextmanager
def serving_in_thread(wallet: Wallet, port: int = 0) -> Iterator[str]:
    """The same, for a caller with no event loop."""
    url, stop = Future[str](), Future[None]()

    async def serve() -> None:
        try:
            async with serving(wallet, port) as address:
                url.set_result(address)
                await asyncio.wrap_future(stop)
        except OSError as error:
            url.set_exception(error)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, serve())
        try:
            yield url.result()
        finally:
            stop.set_result(None)
