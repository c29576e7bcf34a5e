"""The office's parts, joined up. None of them waits for another, or fails with it."""

import asyncio
from pathlib import Path

from croupier.child import Briefing
from croupier.folder import Folder
from croupier.link.client import Link
from croupier.office.archive_runner import ArchiveRunner
from croupier.office.launcher import Launcher, casinos_secrets
from croupier.office.operator_port import OperatorPort
from croupier.office.probes import Probes
from croupier.office.table_link import TableLink
from croupier.publish.registry import make_outlets
from croupier.publish.runner import Runner, running
from croupier.settings import Settings
from croupier.wire import link as wire
from croupier.wire.views import Health


class Office:
    def __init__(self, briefing: Briefing) -> None:
        folder = Folder(Path(briefing.folder))
        settings = Settings.model_validate_json(briefing.settings)
        self._address = briefing.operator
        self._archive = ArchiveRunner(folder, settings)
        self._runners = [Runner(outlet, folder) for outlet in make_outlets(settings, folder)]
        self._table = TableLink(briefing, self._on_push, self._health)
        self._probes = Probes(self._table, self._archive, self._health, folder.path)
        launcher = Launcher(settings, casinos_secrets(settings, folder), briefing.gateway)
        keyless = [*self._probes.routes(), *launcher.routes()]
        self._port = OperatorPort(
            self._table, self._archive, settings.table, folder.operator_key, keyless
        )
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        with running(self._runners):
            async with self._tasks:
                self._tasks.create_task(self._archive.run())
                self._tasks.create_task(self._table.run())
                # So that whoever finds the port open finds all the rest working.
                await self._table.first_linked.wait()
                await self._port.serve(self._address)

    def _health(self) -> Health:
        return Health(tuple(runner.health for runner in self._runners), self._archive.alarms)

    def _on_push(self, link: Link, message: wire.FromTable) -> None:
        if isinstance(message, wire.Committed):
            self._probes.journal_stopped = message.stopped is not None
            self._archive.committed(message.position)
            for runner in self._runners:
                runner.committed(message.position)
        elif isinstance(message, wire.RoutedQuery):
            self._tasks.create_task(self._reply(link, message))

    async def _reply(self, link: Link, query: wire.RoutedQuery) -> None:
        link.send(await self._archive.reply_to(query))


async def run_office(briefing: Briefing) -> None:
    await Office(briefing).run()
