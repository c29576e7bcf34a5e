"""The office's link to its table, and the work that hangs from it."""

import asyncio
import contextlib
from pathlib import Path
from typing import Final

from croupier.child import Briefing
from croupier.client.link import CutOffError, Link
from croupier.folder import Folder
from croupier.publish.courier import Courier
from croupier.publish.registry import make_outlets
from croupier.server.office.archivist import Archivist
from croupier.settings import Settings
from croupier.wire import link as wire
from croupier.wire.views import Health

REPORT_EVERY_S: Final = 0.2
REDIAL_S: Final = 0.2


class Office:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self.folder = folder = Folder(Path(briefing.folder))
        self.settings = settings = Settings.model_validate_json(briefing.settings)
        self.archivist = Archivist(folder, settings)
        self.couriers = [Courier(outlet, folder) for outlet in make_outlets(settings, folder)]
        self.link: Link | None = None
        self.stopped: str | None = None
        """Why the table cannot write its journal, while it cannot."""
        self._tasks = asyncio.TaskGroup()

    @property
    def health(self) -> Health:
        return Health(tuple(courier.health for courier in self.couriers), self.archivist.alarms)

    async def run(self) -> None:
        for courier in self.couriers:
            courier.start()
        try:
            async with self._tasks:
                self._tasks.create_task(self.archivist.run())
                while True:
                    with contextlib.suppress(CutOffError):
                        await self._attend()
                    await asyncio.sleep(REDIAL_S)
        finally:
            for courier in self.couriers:
                courier.stop()
            for courier in self.couriers:
                courier.join()

    async def _attend(self) -> None:
        """Serve the table for as long as one link lasts."""
        briefing, reported = self._briefing, None
        link = await Link.to_service_port(briefing.table, "archive", briefing.key, self._on_push)
        self.link = link
        try:
            while link.is_open:
                if (health := self.health) != reported:
                    link.send(wire.Report(health))
                    reported = health
                await asyncio.sleep(REPORT_EVERY_S)
        finally:
            self.link = None
            await link.close()

    def _on_push(self, message: wire.FromTable) -> None:
        if isinstance(message, wire.Committed):
            self.stopped = message.stopped
            self.archivist.committed(message.position)
            for courier in self.couriers:
                courier.committed(message.position)
        elif isinstance(message, wire.Ask) and self.link is not None:
            self._tasks.create_task(self._answer(self.link, message))

    async def _answer(self, link: Link, ask: wire.Ask) -> None:
        link.send(await self.archivist.answer(ask))


async def run_office(briefing: Briefing) -> None:
    await Office(briefing).run()
