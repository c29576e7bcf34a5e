"""Keeping the stream level with the journal, on a thread of its own.

Invariants:
- The stream says `waiting` only once it has every commit that the table released without waiting.
  Only a `mode` record changes that, and entries repeat what the record before them said.
- The folder remembers `waiting` before the stream says so, and until it no longer does.
- Nothing is appended to an end that is not this table's own, unless a supervisor allows a refill.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Sequence
from typing import Final, Literal, NamedTuple

import structlog
from msgspec.structs import replace

from croupier.folder import Folder
from croupier.journal.reader import JournalReader
from croupier.journal.schema import GENESIS, Row
from croupier.replica.errors import MissingError, ReplicaError, UnreachableError
from croupier.replica.folder_file import Remembered, remember
from croupier.replica.messages import Record
from croupier.replica.ownership import LostError, ReplacedError, check_own
from croupier.replica.settings import replica_connection
from croupier.replica.stream import End, MovedError, Stream
from croupier.settings.sections import ReplicaSettings

REQUEST_S: Final = 2.0
LOOK_EVERY_S: Final = 1.0
"""At the stream's end, so that a table with nothing to commit still finds that it is cut off."""
RETRY_S: Final = 0.25
REFRESH_S: Final = 3600.0
"""An idle table repeats its mode, so that the last record never ages out."""
REMEMBER_EVERY_S: Final = 10.0
BATCH_ENTRIES: Final = 1_000
BATCH_BYTES: Final = 256 * 1024
NEARLY_LEVEL: Final = 2_000
"""A table that catches up starts to wait once so few entries are left."""

_log = structlog.get_logger()


class Standing(NamedTuple):
    position: int = 0
    """The stream has the entries up to here."""
    waiting: bool = False
    """As the stream's last record says."""
    fault: Exception | None = None


class Writer:
    """Its public methods are for the table's thread. `on_fault` is called on its own."""

    def __init__(
        self, folder: Folder, settings: ReplicaSettings, remembered: Remembered, released: int
    ) -> None:
        connection = replica_connection(remembered.connection, folder)
        self._stream = Stream(connection, folder.path, remembered.table, timeout_s=REQUEST_S)
        self._folder, self._settings, self._remembered = folder, settings, remembered
        self._journal = JournalReader.open(folder.journal)
        self.on_fault: Callable[[], object] = bool
        self.standing = Standing(released if remembered.waiting else 0)
        self.head = self._journal.head().position
        self._waits_from = self.head if remembered.waiting else None
        """Commits up to here may have been released without waiting. None while all are."""
        self._latest: tuple[Sequence[Row], bytes] = (), GENESIS
        """The last commit and the hash before it, which spares a card any read of the journal."""
        self._unsure: tuple[Sequence[Row], bytes] = (), GENESIS
        self._sequence = remembered.sequence
        self._may_refill = self._is_configured = self._has_looked = False
        self._written_at = self._remembered_at = time.monotonic()
        self._changed = threading.Condition()
        self._loop = asyncio.new_event_loop()
        self._wanted = asyncio.Event()
        self._task = self._loop.create_task(self._run())
        self._thread = threading.Thread(target=self._work, name="replica", daemon=True)

    def start(self, patience_s: float) -> None:
        """Returns once the stream is level, is far behind, or cannot be used."""
        self._thread.start()
        with self._changed:
            self._changed.wait_for(self._is_settled, patience_s)
            if not self._has_looked and not self.standing.fault:
                self.standing = self.standing._replace(fault=self.slow())

    def close(self, patience_s: float) -> None:
        with self._changed:
            self._changed.wait_for(
                lambda: self.standing.fault or not 0 < self.lag <= NEARLY_LEVEL, patience_s
            )
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()
        self._loop.close()
        self._journal.close()

    @property
    def lag(self) -> int:
        return max(0, self.head - self.standing.position)

    def offer(self, head: int, rows: Sequence[Row], previous: bytes, patience_s: float) -> bool:
        """The journal now ends at `head`. Gives whether that may be released."""
        with self._changed:
            if head != self.head:
                self.head, self._latest = head, (rows, previous)
                self._loop.call_soon_threadsafe(self._wanted.set)
            self._changed.wait_for(lambda: self.may_release or self.standing.fault, patience_s)
            return self.may_release

    @property
    def may_release(self) -> bool:
        standing = self.standing
        return self._waits_from is None or (standing.waiting and standing.position >= self.head)

    def allow_refill(self) -> None:
        self._may_refill = True

    def slow(self) -> ReplicaError:
        return UnreachableError(f"NATS at {self._stream.where} did not answer in time.")

    def _is_settled(self) -> bool:
        is_behind = not self._settings.wait or self.lag > NEARLY_LEVEL
        is_level = self._waits_from is not None and self.may_release
        is_ready = is_level or (self._waits_from is None and is_behind)
        return bool(self.standing.fault) or (self._has_looked and is_ready)

    def _work(self) -> None:
        with contextlib.suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        self._loop.run_until_complete(self._stream.close())
        with contextlib.suppress(OSError):
            self._remember(self._remembered.waiting)

    async def _run(self) -> None:
        failed_at = 0.0
        while True:
            try:
                await self._keep_level(await self._own_end())
            except ReplacedError as replaced:
                self._remembered = replace(
                    self._remembered, role="replaced", replaced_by=replaced.by
                )
                with contextlib.suppress(OSError):  # The stream will tell the next start.
                    remember(self._folder, self._remembered)
                self._fail(replaced)
                return
            except (UnreachableError, MissingError, MovedError) as error:
                # One more try at once gets past a server that has just left its cluster.
                if time.monotonic() - failed_at < 2 * REQUEST_S + LOOK_EVERY_S:
                    self._fail(error)
                    await asyncio.sleep(RETRY_S)
                failed_at = time.monotonic()
            except Exception as error:
                self._fail(error)
                await asyncio.sleep(RETRY_S)

    async def _own_end(self) -> End:
        try:
            end = await self._stream.end()
        except MissingError:
            end = None
        try:
            check_own(
                end,
                self._stream.where,
                self._journal,
                writer=self._remembered.writer,
                sequence=self._sequence,
                position=self.standing.position,
            )
        except LostError:
            if not self._may_refill:
                raise
            end = await self._begin(end)
        else:
            if end is None or end.record is None:
                end = await self._begin(end)
        self._may_refill = False
        if not self._remembered.sequence:
            self._sequence = end.sequence
            self._remember(self._remembered.waiting)
        await self._configure()
        return end

    async def _begin(self, end: End | None) -> End:
        """Make a stream this table's own, as one that has yet to catch up."""
        if end is None:
            settings = self._settings
            await self._stream.create(keep_days=settings.keep_days, copies=settings.copies)
            end = End(0, None)
        end = await self._append_record(end, "takeover" if end.record else "mode", waiting=False)
        assert end.record is not None
        with self._changed:
            self._sequence, self._waits_from = end.sequence, None
            self.standing = Standing(end.record.position, False, self.standing.fault)
        self._remember(waiting=False)
        return end

    async def _configure(self) -> None:
        if not self._is_configured:
            self._is_configured, settings = True, self._settings
            try:
                await self._stream.configure(keep_days=settings.keep_days, copies=settings.copies)
            except ReplicaError as error:
                _log.warning("the replica keeps its earlier settings", cause=str(error))

    async def _keep_level(self, end: End) -> None:
        while True:
            assert end.record is not None
            self._wanted.clear()
            position, waiting = end.record.position, end.record.waiting
            should_wait = self._should_wait(position, waiting)
            if should_wait and not self._remembered.waiting:
                self._remember(waiting=True)
            if should_wait != waiting or time.monotonic() - self._written_at > REFRESH_S:
                end = await self._append_record(end, "mode", waiting=should_wait)
            elif position < self.head:
                end = await self._append_entries(end, position, waiting)
            else:
                self._succeed(end)
                await self._rest(end)
                continue
            self._written_at = time.monotonic()
            self._succeed(end)

    def _should_wait(self, position: int, waiting: bool) -> bool:
        if not self._settings.wait:
            return False
        with self._changed:
            if self._waits_from is None and (waiting or self.head - position <= NEARLY_LEVEL):
                self._waits_from = self.head
            return waiting or (self._waits_from is not None and position >= self._waits_from)

    async def _rest(self, end: End) -> None:
        if (
            not self._remembered.waiting
            and time.monotonic() > self._remembered_at + REMEMBER_EVERY_S
        ):
            # With no waiting, only this shows the next start that the stream has lost its end.
            self._remember(waiting=False)
        timer = self._loop.call_later(LOOK_EVERY_S, self._wanted.set)
        await self._wanted.wait()
        timer.cancel()
        if not self.lag and (found := await self._stream.end()) != end:
            raise MovedError(found)

    async def _append_record(
        self, end: End, kind: Literal["takeover", "mode"], *, waiting: bool
    ) -> End:
        position, last = (end.record.position, end.record.hash) if end.record else (0, GENESIS)
        record = Record(
            kind=kind, writer=self._remembered.writer, waiting=waiting, position=position, hash=last
        )
        return await self._stream.append_record(end, record)

    async def _append_entries(self, end: End, position: int, waiting: bool) -> End:
        # A part that was given up on may yet be stored, so the same rows are tried again.
        for rows, previous in (self._unsure, self._latest):  # noqa: B007
            if rows and rows[0].position == position + 1:
                break
        else:
            rows, previous = self._read_after(position)
        self._unsure = rows, previous
        return await self._stream.append_entries(
            end, rows, previous=previous, writer=self._remembered.writer, waiting=waiting
        )

    def _read_after(self, position: int) -> tuple[list[Row], bytes]:
        """Whole commits. The entries of one all have the same time."""
        rows: list[Row] = []
        size = 0
        for row in self._journal.at(self.head).rows(position):
            if (len(rows) >= BATCH_ENTRIES or size >= BATCH_BYTES) and row.at_ms != rows[-1].at_ms:
                break
            rows.append(row)
            size += len(row.body)
        return rows, self._journal.hash_at(position) or GENESIS

    def _remember(self, waiting: bool) -> None:
        self._remembered_at = time.monotonic()
        remembered = replace(self._remembered, waiting=waiting, sequence=self._sequence)
        if remembered != self._remembered:
            remember(self._folder, remembered)
            self._remembered = remembered

    def _succeed(self, end: End) -> None:
        assert end.record is not None
        with self._changed:
            self._sequence, self._has_looked = end.sequence, True
            was, self.standing = self.standing, Standing(end.record.position, end.record.waiting)
            self._changed.notify_all()
        if was.fault:
            _log.info("the replica can be used", lag=self.lag)

    def _fail(self, fault: Exception) -> None:
        with self._changed:
            was, self.standing = self.standing, self.standing._replace(fault=fault)
            self._changed.notify_all()
        if str(fault) != str(was.fault):
            is_known = isinstance(fault, (ReplicaError, OSError))
            _log.error("the replica cannot be used", cause=str(fault), exc_info=not is_known)
            self.on_fault()
