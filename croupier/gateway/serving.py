"""Putting a gateway on a port, and setting up its process for a crowd."""

import asyncio
import contextlib
import dataclasses
import gc
import logging
import os
import socket
from collections.abc import AsyncIterator, Coroutine, Iterable
from typing import Final

import structlog
from aiohttp import web
from aiohttp.http import HttpProcessingError

from croupier.child import raise_file_limit
from croupier.errors import CroupierError
from croupier.gateway.bounds import Bounds
from croupier.gateway.site import Site
from croupier.wire.address import Address

ACCEPT_QUEUE: Final = 4096
SPARE_FILES: Final = 256

log = structlog.get_logger()


class _WithoutRequests(logging.Handler):
    """aiohttp quotes the requests that it cannot parse, and one may hold a token."""

    def emit(self, record: logging.LogRecord) -> None:
        fault = record.exc_info[1] if record.exc_info else None
        if fault is not None and not isinstance(fault, HttpProcessingError | ConnectionError):
            log.error("request_failed", exc_info=fault)


_http_log: Final = logging.Logger("croupier.gateway.http", logging.ERROR)
_http_log.addHandler(_WithoutRequests())


def prepare_process(bounds: Bounds) -> Bounds:
    """Returns the bounds, with no more connections than the system lets this process have."""
    gc.freeze()
    gc.set_threshold(20_000)
    # asyncio warns of every write to a peer that has just gone.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)
    room = max(1, raise_file_limit(bounds.connections + SPARE_FILES) - SPARE_FILES)
    if room < bounds.connections:
        log.info("connections_limited_by_open_files", connections=room)
    return dataclasses.replace(bounds, connections=min(room, bounds.connections))


@contextlib.asynccontextmanager
async def listening(
    routes: Iterable[web.RouteDef], listener: socket.socket, bounds: Bounds
) -> AsyncIterator[None]:
    app = web.Application(client_max_size=1024)
    app.add_routes(routes)
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_http_log,
        keepalive_timeout=bounds.hello_s,
        shutdown_timeout=0.2,
    )
    await runner.setup()
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, bounds.socket_bytes)
        await web.SockSite(runner, listener, backlog=ACCEPT_QUEUE).start()
        yield
    finally:
        await runner.cleanup()


@contextlib.asynccontextmanager
async def serving(site: Site, listener: socket.socket) -> AsyncIterator[None]:
    """Serve players, and on the way out tell them that the gateway is going away."""
    async with listening(site.routes(), listener, site.bounds):
        watch = asyncio.create_task(site.sockets.keep_watch())
        log.info("listening", address=str(address_of(listener)))
        try:
            yield
        finally:
            watch.cancel()
            await site.sockets.close()


def address_of(listener: socket.socket) -> Address:
    return Address(*listener.getsockname()[:2])


def bind(address: Address) -> socket.socket:
    try:
        found = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)
        family, _, _, _, where = min(found, key=lambda each: each[0] != socket.AF_INET)
        plain = socket.create_server(where, family=family, backlog=ACCEPT_QUEUE)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or -1
        cause = os.strerror(number).lower() if number > 0 else "that host is not known"
        raise CroupierError(f"The gateway cannot listen at {address}: {cause}.") from None
    # asyncio turns Nagle's delay off only on sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, plain.detach())


@contextlib.asynccontextmanager
async def alongside(*works: Coroutine[object, None, None]) -> AsyncIterator[None]:
    """Run endless work during a block. If it fails, so does the block."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(work) for work in works]
            yield
            for task in tasks:
                task.cancel()
    except* CroupierError as faults:
        raise faults.exceptions[0] from None
