"""The office's parts, joined up. None of them waits for another, or fails with it."""

import asyncio
from pathlib import Path

from croupier.child import Briefing
from croupier.client.link import Link
from croupier.folder import Folder
from croupier.publish.courier import Courier, running
from croupier.publish.registry import make_outlets
from croupier.server.office.archivist import Archivist
from croupier.server.office.operator_port import OperatorPort
from croupier.server.office.probes import Probes
from croupier.server.office.table_line import TableLine
from croupier.settings import Settings
from croupier.wire import link as wire
from croupier.wire.views import Health


class Office:
    def __init__(self, briefing: Briefing) -> None:
        folder = Folder(Path(briefing.folder))
        settings = Settings.model_validate_json(briefing.settings)
        self._address = briefing.operator
        self._archivist = Archivist(folder, settings)
        self._couriers = [Courier(outlet, folder) for outlet in make_outlets(settings, folder)]
        self._line = TableLine(briefing, self._on_push, self._health)
        self._probes = Probes(self._line, self._archivist, self._health, folder.path)
        self._port = OperatorPort(self._line, folder.operator_key, self._probes.routes())
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        with running(self._couriers):
            async with self._tasks:
                self._tasks.create_task(self._archivist.run())
                self._tasks.create_task(self._line.run())
                # So that whoever finds the port open finds all the rest working.
                await self._line.first_linked.wait()
                await self._port.serve(self._address)

    def _health(self) -> Health:
        return Health(tuple(courier.health for courier in self._couriers), self._archivist.alarms)

    def _on_push(self, link: Link, message: wire.FromTable) -> None:
        if isinstance(message, wire.Committed):
            self._probes.journal_stopped = message.stopped is not None
            self._archivist.committed(message.position)
            for courier in self._couriers:
                courier.committed(message.position)
        elif isinstance(message, wire.Ask):
            self._tasks.create_task(self._answer(link, message))

    async def _answer(self, link: Link, ask: wire.Ask) -> None:
        link.send(await self._archivist.answer(ask))


async def run_office(briefing: Briefing) -> None:
    await Office(briefing).run()
