"""The gateway that `croupier serve` starts beside its table."""

import asyncio
import json
from functools import partial

from croupier.child import Briefing, run_child
from croupier.gateway.bounds import Bounds
from croupier.gateway.serving import alongside, bind, prepare_process, serving
from croupier.gateway.site import Site
from croupier.gateway.table_session import TableSession
from croupier.link.client import Link


async def serve(briefing: Briefing) -> None:
    # The table has checked its settings, and loading pydantic to do so again would slow the start.
    settings = json.loads(briefing.settings)
    bounds = prepare_process(Bounds(connections=settings["gateway"]["max_connections"]))
    dial = partial(Link.to_service_port, briefing.table, "gateway", briefing.key)
    session = TableSession(settings["table"]["id"], dial, bounds)
    async with alongside(session.run()):
        await session.known.wait()
        async with serving(Site([session], bounds), bind(briefing.gateway)):
            await asyncio.Event().wait()


if __name__ == "__main__":
    run_child("gateway", serve)
