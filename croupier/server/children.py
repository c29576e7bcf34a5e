"""Keeping a child process running for as long as the table does."""

import asyncio
import contextlib
import time
from typing import Final

import msgspec
import structlog

from croupier.child import GRACE_S, Briefing
from croupier.server.launch import Child, launch
from drivers.backoff import Backoff

STEADY_S: Final = 5.0

_log = structlog.get_logger()


async def keep_running(module: str, briefing: Briefing, first: Child | None) -> None:
    backoff = Backoff(first_s=0.1, longest_s=5)
    while True:
        started = time.monotonic()
        try:
            ending: object = await _run_once(first or launch(module), briefing)
        except OSError as error:
            ending = str(error)
        first = None
        if time.monotonic() - started > STEADY_S:
            backoff.reset()
        await backoff.wait()
        _log.warning("restarting a child", child=module, ended_with=ending)


async def _run_once(child: Child, briefing: Briefing) -> int:
    assert child.stdin is not None
    try:
        with contextlib.suppress(BrokenPipeError):
            child.stdin.write(msgspec.json.encode(briefing) + b"\n")
        return await asyncio.to_thread(child.wait)
    finally:
        child.stdin.close()
        try:
            await asyncio.wait_for(asyncio.to_thread(child.wait), GRACE_S + 1)
        except TimeoutError:
            child.kill()
            await asyncio.to_thread(child.wait)
