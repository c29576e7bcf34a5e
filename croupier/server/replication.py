"""The table's replica, as its core and its screens see it."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final

import structlog
from msgspec.structs import replace

from croupier.folder import Folder
from croupier.journal.high_water import HighWater
from croupier.journal.schema import Row
from croupier.journal.snapshots import snapshot_position
from croupier.replica.errors import ReplicaError
from croupier.replica.folder_file import Remembered, new_writer, recall, remember
from croupier.replica.leaving import leave_if_changed
from croupier.replica.ownership import ForeignError, LostError, ReplacedError
from croupier.replica.writer import Writer
from croupier.server.core import Core
from croupier.settings import Settings
from croupier.table import events as ev
from croupier.table.commands import SYSTEM
from croupier.wire.times import now_ms
from croupier.wire.views import ReplicaView

PATIENCE_S: Final = 0.9
"""For an acknowledgement, before the table says that it has stopped."""
BYTES_A_SECOND: Final = 4 * 1024 * 1024
"""A large commit has longer, at this pace."""
START_PATIENCE_S: Final = 6.0
CLOSE_PATIENCE_S: Final = 2.0
SHOW_EVERY_S: Final = 0.5

_log = structlog.get_logger()


class Replication:
    def __init__(self, writer: Writer, high_water: HighWater, *, waits: bool) -> None:
        self._waits = waits
        self._writer, self._high_water = writer, high_water
        self._is_late = self._stops = False
        self._replaced = asyncio.Event()

    def offer(self, head: int, rows: Sequence[Row], previous: bytes) -> None:
        patience_s = PATIENCE_S + sum(len(row.body) for row in rows) / BYTES_A_SECOND
        self._is_late = not self._writer.offer(head, rows, previous, patience_s)

    def obstacle(self) -> str | None:
        fault = self._writer.standing.fault
        self._is_late = self._is_late and not self._writer.may_release
        if self._is_late:
            fault = fault or self._writer.slow()
        if not (self._waits or isinstance(fault, (ReplacedError, ForeignError))):
            fault = None
        self._stops = fault is not None
        self._high_water.set_halted(self._stops)
        return None if fault is None else _in_words(fault)

    def view(self) -> ReplicaView:
        standing = self._writer.standing
        return ReplicaView(
            wait=self._waits,
            waiting=standing.waiting,
            lag=self._writer.lag,
            fault=None if standing.fault is None else _in_words(standing.fault),
            stops=self._stops,
            needs_refill=isinstance(standing.fault, LostError),
            replaced=isinstance(standing.fault, ReplacedError),
        )

    def allow_refill(self) -> None:
        self._writer.allow_refill()

    async def watch(self, step: Callable[[], None], show: Callable[[], object]) -> None:
        """Stops an idle table at a fault, and keeps the screens' lag up to date."""
        self._writer.on_fault = partial(_call_on, asyncio.get_running_loop(), step)
        step()
        shown = None
        while True:
            await asyncio.sleep(SHOW_EVERY_S)
            if shown != (shown := self.view()):
                show()
                if shown.replaced:
                    self._replaced.set()

    async def until_replaced(self) -> None:
        await self._replaced.wait()


def _call_on(loop: asyncio.AbstractEventLoop, call: Callable[[], None]) -> None:
    with contextlib.suppress(RuntimeError):  # The table has shut down.
        loop.call_soon_threadsafe(call)


def _in_words(fault: Exception) -> str:
    if isinstance(fault, (ReplacedError, ForeignError, LostError)):
        return str(fault)
    return f"The replica cannot be written. {str(fault).rstrip('.')}."


@contextlib.contextmanager
def replicating(
    folder: Folder, settings: Settings, core: Core, *, abandon: bool = False
) -> Iterator[tuple[HighWater, Replication | None]]:
    """Gives the core its high-water mark and its replica. Raises if the table may not deal."""
    remembered = _agree_with_settings(folder, settings, core, abandon=abandon)
    waits = bool(settings.replica and settings.replica.wait)
    with contextlib.ExitStack() as stack:
        high_water = HighWater.open(folder, core.journal, waits=waits)
        stack.callback(high_water.close)
        core.on_release = high_water.release
        if not (settings.replica and remembered):
            yield high_water, None
            return
        released = high_water.mark.position if remembered.waiting else core.journal.position
        writer = Writer(folder, settings.replica, remembered, released)
        stack.callback(writer.close, CLOSE_PATIENCE_S)
        writer.start(START_PATIENCE_S)
        fault = writer.standing.fault
        if isinstance(fault, (ReplacedError, ForeignError)):
            high_water.set_halted(True)
            raise fault
        if not writer.may_release and snapshot_position(core.journal) > released:
            # After a rebuild or a power cut, the state as it was released cannot be had.
            cause = _in_words(fault or writer.slow())
            raise ReplicaError(f"The table cannot start until it has reached its replica. {cause}")
        replication = Replication(writer, high_water, waits=waits)
        core.attach(replication, released, now_ms())
        yield high_water, replication


def _agree_with_settings(
    folder: Folder, settings: Settings, core: Core, *, abandon: bool
) -> Remembered | None:
    was, table = recall(folder), settings.table.id
    if was and was.role == "replaced":
        raise ReplacedError(was.replaced_by)
    assert was is None or was.role == "table", "a spare takes over first"
    now, is_abandoned = was, False
    try:
        if was:
            now, is_abandoned = _leave(folder, settings, core, was, abandon=abandon)
        elif settings.replica:
            keys = settings.replica.options
            now = Remembered(role="table", writer=new_writer(), table=table, connection=keys)
        if is_abandoned:  # Before it is forgotten, so that no kill can keep it off the record.
            core.journal.append(now_ms(), SYSTEM.name, ev.ReplicaAbandoned(core.state.coup))
            core.journal.commit()
        elif abandon:
            _log.warning("--abandon-replica was not needed, and did nothing")
        if now and now != was:
            remember(folder, now)
    except sqlite3.Error as error:
        raise ReplicaError(f"The journal cannot be written: {error}.") from None
    except OSError as error:
        raise ReplicaError(f"{folder.replica} cannot be written ({error.strerror}).") from None
    return now


def _leave(
    folder: Folder, settings: Settings, core: Core, was: Remembered, *, abandon: bool
) -> tuple[Remembered, bool]:
    table = settings.table.id
    # Another id is another stream, so the old one is told as if `[replica]` had been dropped.
    wanted = settings.replica if table == was.table else None
    try:
        now, is_abandoned = leave_if_changed(folder, core.journal, was, wanted, abandon=abandon)
    except ReplacedError as replaced:
        remember(folder, replace(was, role="replaced", replaced_by=replaced.by))
        raise
    keys = settings.replica.options if settings.replica else {}
    return replace(now, table=table, connection=keys), is_abandoned
