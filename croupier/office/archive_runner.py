"""Driving the archive: one thread catches up and a few run queries, off the event loop."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Final, TypeVar

import structlog
from msgspec import Raw

from croupier.child import wait_at_most
from croupier.errors import CroupierError, RefusedError
from croupier.folder import Folder
from croupier.journal.history import History
from croupier.locales.phrases import Phrase
from croupier.office.precedence import Precedence
from croupier.settings import Settings
from croupier.table.commands import OPERATOR, Actor
from croupier.wire import link as wire
from croupier.wire.queries import worded

if TYPE_CHECKING:
    from croupier.archive.archive import Archive

RETRY_S: Final = 1.0
PATIENCE_S: Final = 10.0
"""How long a query waits for the index to reach what its sender has already seen."""
MAX_OPERATOR_QUERIES: Final = 256
_QUERY_THREADS: Final = 3
_STUCK: Final = Phrase("The archive cannot be brought up to date: the table's log has the cause.")

_T = TypeVar("_T")
_log = structlog.get_logger()


class ArchiveRunner:
    def __init__(self, folder: Folder, settings: Settings) -> None:
        self.alarms = 0
        self.fault: str | None = None
        self.most_behind = 0
        """How far the index may lag and still serve queries. Known once the archive is loaded."""
        self._folder, self._settings = folder, settings
        self._archive: Archive | None = None
        self._durable = self._operator_queries = 0
        self._news = asyncio.Event()
        self._progress = asyncio.Condition()
        self._indexer = ThreadPoolExecutor(1, "indexer")
        self._queries = ThreadPoolExecutor(_QUERY_THREADS, "query")
        self._precedence = Precedence(_QUERY_THREADS)

    @property
    def behind(self) -> int:
        """Entries of the journal that are not yet indexed."""
        return max(0, self._durable - (self._archive.position if self._archive else 0))

    def committed(self, position: int) -> None:
        self._durable = position
        self._news.set()

    async def run(self) -> None:
        try:
            while True:
                self._news.clear()
                if not await self._advance():
                    # With no news it still looks, and so mends a file that a query found damaged.
                    await wait_at_most(self._news, RETRY_S)
        finally:
            self._queries.shutdown(wait=False, cancel_futures=True)
            await asyncio.wrap_future(self._indexer.submit(self._close))
            self._indexer.shutdown()

    async def reply_to(self, routed: wire.RoutedQuery) -> wire.RoutedReply:
        try:
            data = await self._reply(self._durable, bytes(routed.query), routed.asker)
            return wire.RoutedReply(routed.id, Raw(data))
        except RefusedError as refusal:
            message = worded(refusal, bytes(routed.query))
            return wire.RoutedReply(routed.id, code=refusal.code, message=message)

    async def reply_to_operator(self, query: bytes) -> bytes:
        """It covers all that is now released, of which the table may not yet have told us."""
        if self._operator_queries >= MAX_OPERATOR_QUERIES:
            raise RefusedError(
                "busy", Phrase("The archive has too many queries waiting: try again.")
            )
        self._operator_queries += 1
        try:
            archive = await self._reach(self._durable)
            head = await asyncio.wrap_future(self._queries.submit(archive.journal_head))
            return await self._reply(head, query, OPERATOR)
        except RefusedError as refusal:
            raise RefusedError(refusal.code, worded(refusal, query)) from None
        finally:
            self._operator_queries -= 1

    async def read(self, reading: Callable[[sqlite3.Connection, History], _T]) -> _T:
        """It runs on another thread, and sees all that is now released. Raises RefusedError."""
        archive = await self._reach(self._durable)
        await self._reach(await asyncio.wrap_future(self._queries.submit(archive.journal_head)))
        async with self._precedence.turn(OPERATOR):
            return await asyncio.wrap_future(self._queries.submit(archive.read, reading))

    async def _reply(self, position: int, query: bytes, actor: Actor) -> bytes:
        archive = await self._reach(position)
        try:
            async with self._precedence.turn(actor):
                reply = self._queries.submit(archive.reply_to, query, actor)
                return await asyncio.wrap_future(reply)
        except RefusedError:
            raise
        except Exception:
            _log.exception("a query failed")
            message = Phrase("The archive failed on that query: the table's log has the cause.")
            raise RefusedError("archive_offline", message) from None

    async def _reach(self, position: int) -> "Archive":
        """The archive, once it covers `position`. If it is far behind, it says so itself."""

        def covers() -> bool:
            archive = self._archive
            return archive is not None and not 0 < position - archive.position <= self.most_behind

        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S), self._progress:
                await self._progress.wait_for(lambda: covers() or self.fault is not None)
        if self._archive is None or not covers():
            cause = (
                _STUCK
                if self.fault
                else Phrase("The archive is catching up: try again in a moment.")
            )
            raise RefusedError("archive_offline", cause)
        return self._archive

    async def _advance(self) -> bool:
        """One batch. A fault is waited out, since publishers and the API must go on."""
        more, fault = False, None
        try:
            more = await asyncio.wrap_future(self._indexer.submit(self._catch_up, self._durable))
        except Exception as error:
            fault = _STUCK.text
            if self.fault is None:
                unforeseen = not isinstance(error, CroupierError | OSError)
                _log.error("the archive has stopped", cause=str(error), exc_info=unforeseen)
        if self.fault and not fault:
            _log.info("the archive goes on")
        self.fault = fault
        async with self._progress:
            self._progress.notify_all()
        if fault:
            await asyncio.sleep(RETRY_S)
        return more

    def _catch_up(self, position: int) -> bool:
        # Loaded on this thread, with numpy, so that the operator's port need not wait for it.
        from croupier.archive.archive import MOST_BEHIND, Archive

        self.most_behind = MOST_BEHIND
        self._archive = self._archive or Archive(self._folder, self._settings)
        more = self._archive.catch_up(position)
        self.alarms = self._archive.open_alarms()
        return more

    def _close(self) -> None:
        if self._archive is not None:
            self._archive.close()
