"""The office's parts, joined up. None of them waits for another, or fails with it."""

import asyncio
from collections.abc import Awaitable
from pathlib import Path
from typing import Final

from croupier.child import Briefing, wait_at_most
from croupier.folder import Folder
from croupier.link.client import Link
from croupier.office.archive_runner import ArchiveRunner
from croupier.office.chat import ChatKeeper, is_chat_query
from croupier.office.clip_keeping import ClipKeeper
from croupier.office.clip_viewing import ClipViewing, clip_query
from croupier.office.launcher import Launcher, casinos_secrets
from croupier.office.operator_port import OperatorPort
from croupier.office.probes import Probes
from croupier.office.table_link import TableLink
from croupier.publish.registry import make_outlets
from croupier.publish.runner import Runner, running
from croupier.settings import Settings
from croupier.studio.settings import studio_options
from croupier.studio.sharing import Sharing
from croupier.video.camera import CameraWatch
from croupier.video.clip_files import ClipFiles
from croupier.video.cutting import Cutter
from croupier.video.recorder import Recorder
from croupier.wire import link as wire
from croupier.wire.views import Health

STUDIO_PATIENCE_S: Final = 3.0
CAMERA_PATIENCE_S: Final = 4.0
CURSORS_EVERY_S: Final = 5.0
"""A spare sends again what was delivered in so long before the loss."""


class Office:
    def __init__(self, briefing: Briefing) -> None:
        folder = Folder(Path(briefing.folder))
        settings = Settings.model_validate_json(briefing.settings)
        self._address = briefing.operator
        self._archive = ArchiveRunner(folder, settings)
        self._chat = ChatKeeper(folder.chat, settings.chat.keep_s)
        self._runners = [Runner(outlet, folder) for outlet in make_outlets(settings, folder)]
        self._has_replica = settings.replica is not None
        self._table = TableLink(briefing, self._on_push, self._health)
        studio = studio_options(settings, folder)
        self._sharing = studio and Sharing(studio, folder, settings.table.id, self._table.request)
        self._probes = Probes(self._table, self._archive, self._health, folder.path)
        files, video = ClipFiles(folder), settings.video
        self._keeper = cutter = None
        if video and video.playback_url:
            cutter = Cutter(settings, folder, files)
            self._keeper = ClipKeeper(self._archive, self._table, files, cutter, video.clips_mib)
        self._viewing = ClipViewing(self._archive, files, cutter)
        launcher = Launcher(settings, casinos_secrets(settings, folder), briefing.gateway)
        keyless = [*self._probes.routes(), *launcher.routes()]
        self._port = OperatorPort(
            self._table, self._archive, settings.table, folder.operator_key, files, keyless
        )
        self._camera: CameraWatch | None = None
        if settings.rules.picture != "none":
            self._camera = CameraWatch(
                Recorder(settings, folder), lambda seen: self._table.tell(wire.CameraReport(seen))
            )
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        with running(self._runners):
            async with self._tasks:
                self._tasks.create_task(self._archive.run())
                self._tasks.create_task(self._chat.run())
                self._tasks.create_task(self._table.run())
                # So that whoever finds the port open finds all the rest working.
                await self._table.first_linked.wait()
                if self._runners and self._has_replica:
                    self._tasks.create_task(self._report_cursors())
                if self._keeper:
                    self._tasks.create_task(self._keeper.run())
                # Staff wait for the port, so their first `open` finds the picture known, and one
                # who was disabled meanwhile does not get in.
                if self._camera:
                    self._tasks.create_task(self._camera.run())
                    await wait_at_most(self._camera.told, CAMERA_PATIENCE_S)
                if self._sharing:
                    self._tasks.create_task(self._sharing.run())
                    await wait_at_most(self._sharing.tried, STUDIO_PATIENCE_S)
                await self._port.serve(self._address)

    async def _report_cursors(self) -> None:
        while True:
            await asyncio.sleep(CURSORS_EVERY_S)
            cursors = {key: at for each in self._runners for key, at in each.delivered.items()}
            self._table.tell(wire.CursorReport(cursors))

    def _health(self) -> Health:
        senders = [runner.health for runner in self._runners]
        if self._sharing:
            senders.append(self._sharing.health)
        return Health(tuple(senders), self._archive.alarms)

    def _on_push(self, link: Link, message: wire.FromTable) -> None:
        if isinstance(message, wire.Committed):
            self._probes.journal_stopped = message.stopped is not None
            if self._keeper:
                self._keeper.table_stopped = message.stopped is not None
            self._archive.committed(message.position)
            for runner in self._runners:
                runner.committed(message.position)
            if self._sharing:
                self._sharing.committed(message.position)
        elif isinstance(message, wire.KeepChat | wire.EraseChat):
            self._tasks.create_task(_send(link, self._chat.carry_out(message)))
        elif isinstance(message, wire.RoutedQuery) and is_chat_query(message):
            self._tasks.create_task(_send(link, self._chat.reply_to(message)))
        elif isinstance(message, wire.RoutedQuery) and (query := clip_query(message)):
            self._tasks.create_task(_send(link, self._viewing.reply_to(message, query)))
        elif isinstance(message, wire.RoutedQuery):
            self._tasks.create_task(_send(link, self._archive.reply_to(message)))


async def _send(link: Link, coming: Awaitable[wire.ToTable]) -> None:
    link.send(await coming)


async def run_office(briefing: Briefing) -> None:
    await Office(briefing).run()
