"""Running one publisher. It has a thread and an event loop to itself, so it delays no other."""

import asyncio
import contextlib
import random
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Final

import structlog

from croupier.child import wait_at_most
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.reader import JournalReader
from croupier.journal.released import Released
from croupier.publish.cursors import Cursor, Cursors
from croupier.publish.interface import DeliveryError, GapError, GoneError, Message
from croupier.publish.outbox import Outbox
from croupier.publish.registry import Outlet
from croupier.table.events import PublisherResumed
from croupier.table.state import Delivered
from croupier.wire.views import PublisherHealth

SEND_TIMEOUT_S: Final = 90.0
"""For a publisher that has no time-out of its own."""
SAVE_EVERY_S: Final = 0.25
REOPEN_S: Final = 1.0
PARTING_S: Final = 1.0
"""How long a message on its way may take once we are stopping. Waiting saves sending it twice."""
_MOST_ERROR_CHARS: Final = 300

log = structlog.get_logger()


class Runner:
    """Its public methods and properties are for any other thread to use."""

    def __init__(self, outlet: Outlet, folder: Folder) -> None:
        self._outlet = outlet
        self._folder = folder
        self._durable = 0
        self._outbox: Outbox | None = None
        self._saved: Cursor | None = None
        self._fault: str | None = None
        self._gone_at: int | None = None
        """The journal's position when the destination said that it is gone, until it is resumed."""
        self._loop = asyncio.new_event_loop()
        self._news = asyncio.Event()
        self._more = asyncio.Event()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name=outlet.name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def committed(self, position: int) -> None:
        self._durable = position
        self._signal(self._news)

    @property
    def health(self) -> PublisherHealth:
        outbox = self._outbox
        error = (outbox and outbox.error) or self._fault
        return PublisherHealth(self._outlet.name, outbox.lag if outbox else 0, error, self._gone_at)

    @property
    def delivered(self) -> dict[str, Delivered]:
        """Under each of its cursor's keys."""
        outbox = self._outbox
        return dict.fromkeys(self._outlet.keys, outbox.cursor.for_the_record()) if outbox else {}

    def stop(self) -> None:
        self._signal(self._stopping)

    def join(self) -> None:
        self._thread.join(PARTING_S + 1)

    def _signal(self, event: asyncio.Event) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(event.set)

    def _run(self) -> None:
        structlog.contextvars.bind_contextvars(process="office", publisher=self._outlet.name)
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._until_stopped())

    async def _until_stopped(self) -> None:
        work = asyncio.create_task(self._keep_working())
        await self._stopping.wait()
        self._more.set()
        await asyncio.wait([work], timeout=PARTING_S)
        work.cancel()
        await asyncio.wait([work])
        with contextlib.suppress(Exception):
            await self._outlet.publisher.close()

    async def _keep_working(self) -> None:
        while not self._stopping.is_set():
            try:
                await self._work()
            except* Exception as group:
                error = group.exceptions[0]
                expected = isinstance(error, sqlite3.Error | OSError | CroupierError)
                self._note_fault(f"cannot read the journal or its cursor ({error})", not expected)
                await wait_at_most(self._stopping, REOPEN_S)

    async def _work(self) -> None:
        options = self._outlet.options
        with (
            JournalReader.open(self._folder.journal) as journal,
            contextlib.closing(Cursors.open(self._folder.cursors)) as cursors,
        ):
            cursor = self._outbox.cursor if self._outbox else cursors.load(self._outlet.keys)
            self._outbox = Outbox(journal, options.table, options.events, cursor, random.random)
            self._fault = None
            try:
                async with asyncio.TaskGroup() as tasks:
                    following = tasks.create_task(self._follow(self._outbox))
                    await self._deliver(self._outbox, cursors, journal)
                    following.cancel()
            finally:
                self._save(self._outbox, cursors)

    async def _follow(self, outbox: Outbox) -> None:
        """Keeps the lag true while a message is stuck on its way."""
        while True:
            self._news.clear()
            outbox.committed(self._durable)
            self._more.set()
            await self._news.wait()

    async def _deliver(self, outbox: Outbox, cursors: Cursors, journal: JournalReader) -> None:
        save_at_s, released = 0.0, Released(self._folder)
        while not self._stopping.is_set():
            if self._gone_at is not None:
                self._save(outbox, cursors)
                await self._until_resumed(journal)
                continue
            self._more.clear()
            now_s = time.monotonic()
            message = outbox.due(now_s) if released.covers(self._durable) else None
            if message is None or now_s >= save_at_s:
                self._save(outbox, cursors)
                save_at_s = now_s + SAVE_EVERY_S
                await asyncio.sleep(0)  # A publisher need never wait for anything.
            if message is not None:
                await self._send(outbox, message)
            else:
                retrying = outbox.retry_at_s > now_s
                await wait_at_most(self._more, outbox.retry_at_s - now_s if retrying else REOPEN_S)

    async def _until_resumed(self, journal: JournalReader) -> None:
        seen = self._gone_at or 0
        while self._gone_at is not None and not self._stopping.is_set():
            self._more.clear()
            durable, resumed = self._durable, PublisherResumed(self._outlet.name)
            if resumed in [e.event for e in journal.at(durable).entries(seen, PublisherResumed)]:
                self._gone_at = None
            else:
                seen = durable
                await self._more.wait()

    async def _send(self, outbox: Outbox, message: Message) -> None:
        before = outbox.error
        try:
            async with asyncio.timeout(SEND_TIMEOUT_S):
                await self._outlet.publisher.send(message)
        except GapError as gap:
            if gap.seq < message.seq - 1:
                log.warning("sending again what the destination has lost", after_seq=gap.seq)
                outbox.resend_after(max(0, gap.seq))
            else:  # There is nothing to go back for, and so no progress without a wait.
                outbox.failed(time.monotonic(), str(gap))
        except DeliveryError as error:
            outbox.failed(time.monotonic(), _reason(error), error.retry_after_s)
            if isinstance(error, GoneError):
                self._gone_at = self._durable
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # Only the kind of fault is passed on, since its text may hold a secret.
            outbox.failed(time.monotonic(), f"the publisher raised {type(error).__name__}")
        else:
            outbox.delivered()
        if outbox.error != before and outbox.error:
            log.warning("not delivering", fault=outbox.error)
        elif outbox.error != before:
            log.info("delivering again", lag=outbox.lag)

    def _save(self, outbox: Outbox, cursors: Cursors) -> None:
        """On a full disk, delivery goes on from memory."""
        cursor, saved = outbox.cursor, self._saved
        if saved and (cursor.seq, cursor.landmarks) == (saved.seq, saved.landmarks):
            return
        try:
            cursors.save(self._outlet.keys, cursor)
        except sqlite3.Error as error:
            self._note_fault(f"cannot save its cursor ({error})")
        else:
            self._saved, self._fault = cursor, None

    def _note_fault(self, fault: str, with_trace: bool = False) -> None:
        if fault != self._fault:
            log.error("publisher in trouble", fault=fault, exc_info=with_trace)
        self._fault = fault


@contextlib.contextmanager
def running(runners: Sequence[Runner]) -> Iterator[None]:
    for runner in runners:
        runner.start()
    try:
        yield
    finally:
        for runner in runners:
            runner.stop()
        for runner in runners:
            runner.join()


def _reason(error: DeliveryError) -> str:
    """Fit to be sent to the screens, whatever a third party put in it."""
    return str(error)[:_MOST_ERROR_CHARS].encode(errors="replace").decode() or "it failed"
