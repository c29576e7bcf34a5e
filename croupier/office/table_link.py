"""The office's link to its table, dialled again whenever it is lost."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Final

from croupier.child import Briefing
from croupier.errors import RefusedError
from croupier.link.client import CutOffError, Link
from croupier.wire import link as wire
from croupier.wire.views import Health
from drivers.backoff import Backoff

REPORT_EVERY_S: Final = 0.2


class TableLink:
    def __init__(
        self,
        briefing: Briefing,
        on_push: Callable[[Link, wire.FromTable], None],
        health: Callable[[], Health],
    ) -> None:
        self.first_linked = asyncio.Event()
        self._briefing, self._on_push, self._health = briefing, on_push, health
        self._link: Link | None = None

    async def run(self) -> None:
        backoff = Backoff(first_s=0.05, longest_s=0.25)
        while True:
            with contextlib.suppress(CutOffError):
                await self._keep_reporting()
                backoff.reset()
            await backoff.wait()

    def tell(self, message: wire.ToTable) -> None:
        """For what is soon said again, since it is lost if the link is down."""
        if self._link is not None and self._link.is_open:
            self._link.send(message)

    async def request(self, build: Callable[[int], wire.ToTable], timeout_s: float) -> bytes:
        """The reply's data. Raises RefusedError, or TimeoutError if it may have been done."""
        if self._link is None or not self._link.is_open:
            raise RefusedError("table_offline", "The table cannot be reached: try again.")
        try:
            async with asyncio.timeout(timeout_s):
                reply = await self._link.request(build)
        except CutOffError:
            raise TimeoutError from None
        if not reply.ok:
            raise RefusedError(reply.code, reply.message)
        return bytes(reply.data)

    async def _keep_reporting(self) -> None:
        """Keep the table told of our health, for as long as one link lasts."""
        table, key, reported = self._briefing.table, self._briefing.key, None
        link: Link = await Link.to_service_port(
            table, "archive", key, lambda message: self._on_push(link, message)
        )
        self._link = link
        self.first_linked.set()
        try:
            while link.is_open:
                if (health := self._health()) != reported:
                    link.send(wire.Report(health))
                    reported = health
                await asyncio.sleep(REPORT_EVERY_S)
        finally:
            await link.close()
