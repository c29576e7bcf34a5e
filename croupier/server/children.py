"""Keeping a child process running, and answering, for as long as the table does."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Final

import msgspec
import structlog

from croupier.child import GRACE_S, Briefing
from croupier.server.heartbeat import Heartbeat
from croupier.server.launch import NAMES, Child, launch
from croupier.table.context import SystemDecision
from croupier.table.events import ChildHung
from drivers.backoff import Backoff

STEADY_S: Final = 5.0
HUNG_S: Final = 10.0
"""It leaves as long again for the next child to start."""

_log = structlog.get_logger()


async def keep_running(
    module: str, briefing: Briefing, first: Child | None, record: Callable[[SystemDecision], None]
) -> None:
    backoff, patience_s = Backoff(first_s=0.1, longest_s=5), HUNG_S
    while True:
        started = time.monotonic()
        try:
            child = first or launch(module)
            heartbeat = Heartbeat(child)
            try:
                _brief(child, briefing)
                if await heartbeat.stops(HUNG_S, first_within_s=patience_s):
                    _log.error("killing a child that has hung", child=module)
                    child.kill()
                    record(lambda _: [ChildHung(NAMES[module])])
                    # One that never began may only be slow to load, so the next has longer.
                    patience_s = HUNG_S if heartbeat.began else 2 * patience_s
            finally:
                await _end(child)
            ending: object = child.returncode
        except OSError as error:
            ending = str(error)
        first = None
        if time.monotonic() - started > STEADY_S:
            backoff.reset()
        await backoff.wait()
        _log.warning("restarting a child", child=module, ended_with=ending)


def _brief(child: Child, briefing: Briefing) -> None:
    assert child.stdin is not None
    with contextlib.suppress(BrokenPipeError):
        child.stdin.write(msgspec.json.encode(briefing) + b"\n")


async def _end(child: Child) -> None:
    assert child.stdin is not None
    child.stdin.close()
    try:
        await asyncio.wait_for(asyncio.to_thread(child.wait), GRACE_S + 1)
    except TimeoutError:
        child.kill()
        await asyncio.to_thread(child.wait)
