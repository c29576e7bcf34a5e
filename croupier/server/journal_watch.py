"""Noticing, even while the table is idle, that its journal has gone or that it is locked."""

import asyncio
import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from typing import Final

import structlog

from croupier.child import first_to_end
from croupier.folder import Folder
from croupier.journal.files import JournalFiles
from croupier.journal.high_water import HighWater
from croupier.journal.reader import Head
from croupier.journal.schema import JournalError
from croupier.server.core import Core
from croupier.server.unrecorded import UnrecordedCards, cards_of

LOOK_EVERY_S: Final = 0.25
LOCK_PATIENCE_MS: Final = 400
SYNC_EVERY_S: Final = 1.0
RESCUE_AFTER_S: Final = 1.0
"""So that nothing is put in a folder that is being deleted."""

_log = structlog.get_logger()


class JournalWatch:
    def __init__(self, folder: Folder, core: Core, high_water: HighWater) -> None:
        self._folder, self._core, self._high_water = folder, core, high_water
        self._journal = journal = core.journal
        self._files = JournalFiles(folder.journal)
        self._folder_found = folder.path.stat()
        self._fault: sqlite3.Error | JournalError | None = None
        self.unrecorded = UnrecordedCards(folder, journal.head().position)
        journal.around_commit = self._checked
        self._wait_for_locks(LOCK_PATIENCE_MS)

    def close(self) -> None:
        if held := cards_of(self._core.unrecorded):
            _log.error("the table ends with cards that it could not record", cards=" ".join(held))
        self._note(held)
        self._files.close()

    async def run(self, step: Callable[[], None]) -> None:
        await first_to_end(self._keep_looking(step), self._keep_mark(), self._rescue_when_missing())

    async def _keep_looking(self, step: Callable[[], None]) -> None:
        """What it finds fails a step's commit, which stops the table as a full disk does."""
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            if not self._core.stopped:
                try:
                    self._check_files()
                    self._check_lock()
                except (sqlite3.Error, JournalError) as fault:
                    self._fault = fault
                    step()
            # Once it has stopped, waiting for a lock would only keep the screens waiting too.
            self._wait_for_locks(0 if self._core.stopped else LOCK_PATIENCE_MS)
            held = cards_of(self._core.unrecorded)
            self.unrecorded.log(held)
            self._note(held)

    async def _keep_mark(self) -> None:
        while True:
            await asyncio.sleep(SYNC_EVERY_S)
            with contextlib.suppress(OSError):  # A mark that is behind is safe.
                if not self._files.missing():
                    self._high_water.put_back()
                await asyncio.to_thread(self._high_water.sync)

    async def _rescue_when_missing(self) -> None:
        """The journal lasts only as long as this process keeps it open."""
        was_missing, rescued = False, None
        while True:
            await asyncio.sleep(RESCUE_AFTER_S)
            is_missing = bool(self._files.missing())
            if was_missing and is_missing and rescued != self._journal.position:
                rescued = self._journal.position
                await self._rescue()
            was_missing = is_missing

    async def _rescue(self) -> None:
        if not self._has_its_folder():
            return
        try:
            copy = await asyncio.to_thread(self._files.rescue)
        except (sqlite3.Error, OSError) as error:
            _log.error("the journal could not be rescued", cause=str(error))
        else:
            cure = "stop the table, move any journal.db* away, and rename the copy to journal.db"
            _log.warning("the journal has been rescued", copy=str(copy), cure=cure)

    @contextlib.contextmanager
    def _checked(self) -> Iterator[None]:
        fault, self._fault = self._fault, None
        if fault:
            raise fault
        self._check_files()
        yield
        journal = self._journal
        self._files.committed(Head(journal.position, journal.seq, journal.hash))

    def _check_files(self) -> None:
        missing = self._files.check()
        self._high_water.set_halted(bool(missing), "journal")
        if missing:
            raise sqlite3.OperationalError(missing)

    def _check_lock(self) -> None:
        database = self._journal.database
        if not database.in_transaction:
            database.execute("BEGIN IMMEDIATE")
            database.execute("ROLLBACK")

    def _wait_for_locks(self, patience_ms: int) -> None:
        self._journal.database.execute(f"PRAGMA busy_timeout = {patience_ms}")

    def _note(self, held: list[str]) -> None:
        with contextlib.suppress(sqlite3.Error):
            if self._has_its_folder():
                self.unrecorded.note(held, self._journal.head().position)

    def _has_its_folder(self) -> bool:
        try:
            return os.path.samestat(self._folder.path.stat(), self._folder_found)
        except OSError:
            return False
