"""The archive as its process drives it: one thread catches up, and any number ask."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from queue import LifoQueue
from typing import Final, NamedTuple, TypeVar

import msgspec
import structlog

from croupier.archive import alarms, edge_turns, store
from croupier.archive.days import GamingDays
from croupier.archive.indexer import Indexer, progress_of
from croupier.archive.queries import HANDLERS
from croupier.archive.queries.public import terms
from croupier.archive.queries.sources import Sources
from croupier.archive.watch import Watch
from croupier.errors import CroupierError, RefusedError
from croupier.folder import Folder
from croupier.journal import outbox
from croupier.journal.history import History
from croupier.journal.reader import JournalReader
from croupier.journal.released import released_position, still_pending
from croupier.locales.phrases import Phrase
from croupier.settings import Settings
from croupier.table.commands import Actor
from croupier.wire.queries import Help, Payments, read_query

MOST_BEHIND: Final = 200_000
"""With more entries than this still to index, an answer would mislead, and so none is given."""

_POOL_SIZE: Final = 4
_RELEASE_PATIENCE_S: Final = 0.5
_FAULTS: Final = (sqlite3.Error, msgspec.DecodeError)
_T = TypeVar("_T")
_log = structlog.get_logger()


class _Connections(NamedTuple):
    database: sqlite3.Connection
    journal: JournalReader


class _Workers(NamedTuple):
    database: sqlite3.Connection
    indexer: Indexer
    watch: Watch


class Archive:
    def __init__(
        self, folder: Folder, settings: Settings, clock: Callable[[], float] = time.time
    ) -> None:
        self._folder, self._settings, self._clock = folder, settings, clock
        self._journal = JournalReader.open(folder.journal)
        self._pool: LifoQueue[_Connections | None] = LifoQueue()
        for _ in range(_POOL_SIZE):
            self._pool.put(None)
        self._workers: _Workers | None = None
        self._damage: str | None = None
        self._closed = False
        self.position = 0
        """Answers are true as of this entry. The detectors may be further behind."""
        try:
            self._target = released_position(folder, self._journal)
            self._ready()
        except _FAULTS as error:
            self.close()
            raise self._failure(error) from None

    def catch_up(self, position: int | None = None) -> bool:
        """Do one bounded batch, never beyond `position`. True if more remains.

        Raises CroupierError if a file cannot be read or written. It may then be called again.
        """
        try:
            try:
                return self._advance(position)
            except _FAULTS as error:
                if not store.is_damage(error) or self.position == 0:
                    raise
                self._damage = str(error)
                self._ready()
                return True
        except _FAULTS as error:
            raise self._failure(error) from None

    def reply_to(self, query: bytes, actor: Actor) -> bytes:
        question, table = read_query(query, actor), self._settings.table
        if isinstance(question, Help):
            return msgspec.json.encode(terms(self._settings.rules, table.currency))
        with self._borrow_connections() as (index, journal):
            position = progress_of(index).position
            if self._target - position > MOST_BEHIND:
                message, done = Phrase("The archive is catching up: {done}% done."), 100 * position
                raise RefusedError("archive_offline", message, done=done // self._target)
            days, now_ms = GamingDays(table.time_zone, table.day_starts), int(self._clock() * 1000)
            history = journal.at(position)
            sources = Sources(index, history, days, actor, now_ms, table.id, question.language)
            reply = HANDLERS[type(question)](sources, question)
            if isinstance(question, Payments):
                self._require_outbox_released(journal)
            return msgspec.json.encode(reply)

    def read(self, reading: Callable[[sqlite3.Connection, History], _T]) -> _T:
        """For the office's own work: of the index, and the journal as of then."""
        with self._borrow_connections() as (index, journal):
            if self._target - (position := progress_of(index).position) > MOST_BEHIND:
                message = Phrase("The archive is catching up: try again in a moment.")
                raise RefusedError("archive_offline", message)
            return reading(index, journal.at(position))

    def journal_head(self) -> int:
        with self._borrow_connections() as connections:
            return released_position(self._folder, connections.journal)

    def open_alarms(self) -> int:
        """How many are open, or 0 while the file cannot be read."""
        try:
            with self._borrow_connections() as connections:
                return alarms.count_open(connections.database)
        except RefusedError:
            return 0

    def close(self) -> None:
        self._closed = True
        with self._pool_closed():
            self._stop_work()
        self._journal.close()

    def _require_outbox_released(self, journal: JournalReader) -> None:
        """The outbox cannot be read as it was at a position, as all else is."""
        pending = still_pending(self._folder, journal, _RELEASE_PATIENCE_S)
        if pending and journal.at(pending[-1]).entries(pending.start - 1, *outbox.CHANGED_BY):
            message = Phrase("A change to the payments is waiting for the replica: try again.")
            raise RefusedError("archive_offline", message)

    def _advance(self, position: int | None) -> bool:
        database, indexer, watch = self._ready()
        head = released_position(self._folder, self._journal)
        self._target = target = head if position is None else min(position, head)
        if watch.position >= target and not edge_turns.any_queued(database):
            return False
        try:
            database.execute("BEGIN IMMEDIATE")
            if indexer.progress.position < target:
                indexer.advance(target)
            if indexer.progress.position >= target > watch.position:
                watch.advance(target)
            elif watch.position >= target:
                edge_turns.weigh_next(database)
            database.execute("COMMIT")
        except BaseException:
            self._stop_work()  # They hold in memory what the file now does not.
            raise
        self.position = indexer.progress.position
        return watch.position < target or edge_turns.any_queued(database)

    def _ready(self) -> _Workers:
        """Workers on a file that belongs with the journal, started afresh if it does not."""
        if self._damage is None:
            try:
                self._workers = self._workers or self._start_work()
                self._damage = self._mismatch(self._workers)
            except _FAULTS as error:
                if not store.is_damage(error):
                    raise
                self._damage = str(error)
        if self._workers is None or self._damage is not None:
            _log.warning("rebuilding the archive", because=self._damage)
            with self._pool_closed():
                self._stop_work()
                store.remove(self._folder.archive)
                self._workers, self._damage = self._start_work(), None
        self.position = self._workers.indexer.progress.position
        return self._workers

    def _mismatch(self, workers: _Workers) -> str | None:
        progress = workers.indexer.progress
        if not self._folder.archive.exists():
            return "its file has gone"
        if self._journal.hash_at(progress.position) != progress.hash:
            return "it is of another journal"
        return None

    def _start_work(self) -> _Workers:
        with ExitStack() as on_failure:
            database = store.connect(self._folder.archive, write=True)
            on_failure.callback(database.close)
            store.prepare(database)
            journal = self._journal
            workers = _Workers(database, Indexer(database, journal), Watch(database, journal))
            on_failure.pop_all()
        return workers

    def _stop_work(self) -> None:
        workers, self._workers = self._workers, None
        if workers is not None:
            workers.database.close()

    def _failure(self, error: Exception) -> CroupierError:
        return CroupierError(f"The archive in {self._folder.path} cannot go on ({error}).")

    @contextmanager
    def _borrow_connections(self) -> Iterator[_Connections]:
        """Connections for one thread, on which the index holds still."""
        connections = self._pool.get()
        try:
            if self._closed:
                raise RefusedError("archive_offline", Phrase("The archive has stopped."))
            connections = connections or self._connect()
            connections.database.execute("BEGIN")
            try:
                yield connections
            finally:
                connections.database.rollback()
        except (*_FAULTS, CroupierError) as error:
            if store.is_damage(error):
                self._damage = str(error)
            _log.warning("a query could not be answered", error=str(error))
            raise RefusedError(
                "archive_offline", Phrase("The archive cannot be read just now.")
            ) from None
        finally:
            self._pool.put(connections)

    def _connect(self) -> _Connections:
        with ExitStack() as on_failure:
            journal = on_failure.enter_context(JournalReader.open(self._folder.journal))
            connections = _Connections(store.connect(self._folder.archive), journal)
            on_failure.pop_all()
        return connections

    @contextmanager
    def _pool_closed(self) -> Iterator[None]:
        """Wait for the answers under way, close their connections, and let no other begin."""
        for connections in [self._pool.get() for _ in range(_POOL_SIZE)]:
            if connections is not None:
                connections.database.close()
                connections.journal.close()
        try:
            yield
        finally:
            for _ in range(_POOL_SIZE):
                self._pool.put(None)
