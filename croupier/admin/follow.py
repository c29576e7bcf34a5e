"""Keeping a spare level with the replica, so that a takeover has next to nothing left to do."""

import asyncio
import contextlib
from typing import Final

import structlog

from croupier.archive.archive import Archive
from croupier.child import first_to_end, until_signalled
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.continuation import Continuation
from croupier.journal.lock import sole_writer
from croupier.journal.writer import Journal
from croupier.logs import set_up_logs
from croupier.replica.catching_up import catch_up, has_all_that_was_shown, stream_of
from croupier.replica.errors import MissingError, UnreachableError
from croupier.replica.stream import POLL_S, Stream
from croupier.server.differences import differences
from croupier.server.takeover import spare_of
from croupier.settings import Settings, load_settings
from croupier.table.events import takeover_ref

RETRY_S: Final = 1.0
LOOK_EVERY_S: Final = 0.05

_log = structlog.get_logger()


def follow(folder: Folder) -> None:
    """Until a signal, or the folder's `serve`."""
    settings = load_settings(folder.settings)
    with contextlib.ExitStack() as stack:
        if spare_of(folder) is not None:
            stack.enter_context(sole_writer(folder))
        if (spare := spare_of(folder)) is None:
            raise CroupierError(
                f"{folder.path} is not a spare: make one with `croupier restore`, "
                "from a backup of a table that has a [replica]."
            )
        folder.stop_following.unlink(missing_ok=True)  # A `serve` that still waits makes it again.
        stream = stream_of(spare, settings, folder)
        set_up_logs("spare")
        journal = stack.enter_context(Journal.open(folder.journal, _note_progress))
        if journal.recall(takeover_ref(spare.writer)):
            raise CroupierError(f"{folder.path} has begun to take over: `serve` will finish that.")
        archive = stack.enter_context(contextlib.closing(Archive(folder, settings)))
        follower = _Follower(folder, settings, Continuation(journal), archive)
        asyncio.run(until_signalled(first_to_end(follower.run(stream), _until_served(folder))))
    _log.info("the spare has stopped following")


class _Follower:
    def __init__(
        self, folder: Folder, settings: Settings, copy: Continuation, archive: Archive
    ) -> None:
        self._folder, self._settings, self._copy, self._archive = folder, settings, copy, archive
        self._standing = ""
        self._compared: object = None

    async def run(self, stream: Stream) -> None:
        self._say("info", "the spare is bringing its journal and its archive level")
        async with stream:
            while True:
                try:
                    end = await stream.end()
                    await catch_up(stream, self._copy, end, _note_progress)
                except (UnreachableError, MissingError) as error:
                    self._say("warning", f"the spare is not following. {error}")
                    await asyncio.sleep(RETRY_S)
                    continue
                self._compare()
                if self._archive.catch_up():
                    continue
                if has_all_that_was_shown(end, self._copy.journal):
                    self._say("info", "the spare is level, and a takeover would lose nothing")
                else:
                    self._say("warning", "the spare is level, but the replica may lack some play")
                await asyncio.sleep(POLL_S)

    def _say(self, level: str, standing: str) -> None:
        if standing != self._standing:
            self._standing = standing
            getattr(_log, level)(standing, entries=self._copy.journal.position)

    def _compare(self) -> None:
        state = self._copy.state
        if (recorded := (dict(state.roster), dict(state.settings))) != self._compared:
            self._compared = recorded
            for sentence in differences(self._folder, self._settings, state):
                _log.warning(sentence)


async def _until_served(folder: Folder) -> None:
    while not folder.stop_following.exists():  # noqa: ASYNC110
        await asyncio.sleep(LOOK_EVERY_S)


def _note_progress(done: int, total: int) -> None:
    _log.info("the spare is catching up", done=f"{100 * done // total}%", entries=total)
