"""A gateway on another machine, which reaches its tables through NATS."""

import asyncio
import contextlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Final

from croupier.gateway import metrics
from croupier.gateway.bounds import Bounds
from croupier.gateway.serving import (
    address_of,
    alongside,
    bind,
    listening,
    prepare_process,
    serving,
)
from croupier.gateway.site import Site
from croupier.gateway.table_session import TableSession
from croupier.gateway.uplink import Uplink
from croupier.link.nats import NatsOptions
from croupier.watchdog import keep_alive
from croupier.wire.address import Address

HEAD_START_S: Final = 2.0
"""How long tables have to answer before players come. One that is down must not stop the rest."""


async def serve(
    nats: NatsOptions,
    tables: Sequence[str],
    listen: Address,
    metrics_at: Address | None,
    wanted: Bounds,
) -> None:
    uplink = Uplink(nats, Path())
    async with contextlib.AsyncExitStack() as stack:
        # First, so that a port in use is all that is said.
        for_players = stack.enter_context(bind(listen))
        for_metrics = None if metrics_at is None else stack.enter_context(bind(metrics_at))
        bounds = prepare_process(wanted)
        sessions = [TableSession(table, partial(uplink.dial, table), bounds) for table in tables]
        site = Site(sessions, bounds)
        stack.push_async_callback(uplink.close)
        await stack.enter_async_context(alongside(*(session.run() for session in sessions)))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(HEAD_START_S):
                for session in sessions:
                    await session.known.wait()
        if for_metrics is not None:
            await stack.enter_async_context(listening(metrics.routes(site), for_metrics, bounds))
        await stack.enter_async_context(serving(site, for_players))
        print(f"http://{address_of(for_players).reachable()}/", flush=True)
        await keep_alive()
        await asyncio.Event().wait()
