"""A spare's first `serve`. Killed at any point, it is finished by the next.

In order: the record in the stream, the staff, the publishers' cursors, one commit in the journal,
and the folder's role.
"""

import asyncio
import contextlib
import time
from typing import Final

import structlog
from msgspec.structs import replace

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.continuation import Continuation
from croupier.journal.high_water import reset_mark
from croupier.journal.lock import sole_writer
from croupier.journal.migration import Progress
from croupier.journal.writer import Journal
from croupier.publish.cursors import carry_on_from
from croupier.replica.catching_up import stream_of
from croupier.replica.errors import MissingError, ReplicaError
from croupier.replica.fencing import fence
from croupier.replica.folder_file import Remembered, recall, remember
from croupier.replica.stream import End
from croupier.server.core import Core, Inputs
from croupier.server.differences import check_settings_may_change, differences, keep_disabled
from croupier.server.shuffle import securely_shuffled
from croupier.settings import Settings
from croupier.table import events as ev
from croupier.table import system
from croupier.table.context import SystemDecision
from croupier.wire.times import now_ms

FOLLOWER_PATIENCE_S: Final = 15.0
_LOOK_EVERY_S: Final = 0.02

_log = structlog.get_logger()


def spare_of(folder: Folder) -> Remembered | None:
    remembered = recall(folder)
    return remembered if remembered and remembered.role == "spare" else None


def lock_folder(stack: contextlib.ExitStack, folder: Folder) -> None:
    """Become its sole writer. A spare's `follow` is asked to stop, and is waited for."""
    give_up_at = time.monotonic() + FOLLOWER_PATIENCE_S
    with contextlib.ExitStack() as asking:
        while True:
            try:
                return stack.enter_context(sole_writer(folder))
            except CroupierError:
                if spare_of(folder) is None or time.monotonic() > give_up_at:
                    raise
            folder.stop_following.touch()
            asking.callback(folder.stop_following.unlink, missing_ok=True)
            time.sleep(_LOOK_EVERY_S)


def take_over(folder: Folder, settings: Settings, journal: Journal, progress: Progress) -> None:
    """It does nothing unless the folder is a spare. The caller is its sole writer."""
    if (spare := spare_of(folder)) is None:
        return
    if not isinstance(took_over := journal.recall(ev.takeover_ref(spare.writer)), ev.TookOver):
        copy = Continuation(journal)
        end = asyncio.run(_fence(folder, settings, spare, copy, progress))
        assert end.record is not None
        for sentence in keep_disabled(folder, copy.state):
            _log.warning(sentence)
        for sentence in differences(folder, settings, copy.state):
            _log.warning(sentence)
        carry_on_from(folder.cursors, copy.state.delivered, journal)
        spare = replace(spare, waiting=end.record.waiting, sequence=end.sequence)
        if settings.replica:
            spare = replace(spare, connection=settings.replica.options)
        remember(folder, spare)
        reset_mark(folder, journal.head())
        took_over = ev.TookOver(copy.state.coup, spare.writer, whole=end.record.waiting)
        _record(journal, took_over)
    remember(folder, replace(spare, role="table"))
    if took_over.whole:
        _log.info("this spare has taken over, and nothing was lost", coup=took_over.coup)
    else:
        _log.warning(
            "this spare has taken over, but play may have been lost: "
            "a supervisor must give `renumber` and `reconciled`"
        )


async def _fence(
    folder: Folder, settings: Settings, spare: Remembered, copy: Continuation, progress: Progress
) -> End:
    def check() -> None:
        """A spare that could not deal must not stop a table that can."""
        check_settings_may_change(settings, copy.state, copy.journal)

    try:
        async with stream_of(spare, settings, folder) as stream:
            return await fence(stream, copy, spare.writer, progress, check)
    except MissingError as error:
        raise ReplicaError(
            f"This spare could not take over. {error} If that is gone for good, stop the old table "
            "and use `croupier restore --without-replica` here, which keeps what this spare has."
        ) from None
    except CroupierError as error:
        raise ReplicaError(f"This spare could not take over. {error}") from None


def _record(journal: Journal, took_over: ev.TookOver) -> None:
    core, now = Core(journal, securely_shuffled), now_ms()
    decisions: list[SystemDecision] = [lambda _: [took_over]]
    if not took_over.whole:
        decisions += system.restore(max(now // 1000, core.state.epoch + 1))
    core.step(Inputs(decisions), now)
    if core.stopped:
        raise CroupierError(core.stopped)
