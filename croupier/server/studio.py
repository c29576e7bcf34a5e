"""Records what the office takes from the studio."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from croupier.server.core import Core
from croupier.server.peer import Peer
from croupier.server.scheduler import Scheduler
from croupier.table import events as ev
from croupier.table import system
from croupier.table.commands import STUDIO
from croupier.table.context import Context
from croupier.table.state import StaffRole
from croupier.wire import link as wire


def take_from_studio(scheduler: Scheduler, office: Peer, message: wire.FromStudio) -> None:
    """The reply comes once it is durable, and its data is the journal's position."""
    core = scheduler.core
    if not core.stopped:
        if _is_stale(core, message):
            office.refuse(message.id, "stale_step", "One of those blocks has just changed here.")
            return
        scheduler.record(partial(_take, message=message), by=STUDIO)
        scheduler.step()
    if core.stopped:
        office.refuse(message.id, "journal_stopped", core.stopped)
    else:
        office.send(wire.Reply(message.id, True, data=wire.raw(core.journal.position)))


def _is_stale(core: Core, message: wire.FromStudio) -> bool:
    """Otherwise the studio's unblock could undo a block that the office has yet to read."""
    accounts = {account for account, _, _ in message.blocks}
    since = (entry.event for entry in core.journal.entries(message.seen, ev.Blocked))
    return any(isinstance(event, ev.Blocked) and event.player in accounts for event in since)


def _take(context: Context, message: wire.FromStudio) -> Iterator[ev.Event]:
    for name, had, role in message.clashes:
        yield ev.RolesClashed(name, cast(StaffRole, role), cast(StaffRole, had))
    for account, on, reason in message.blocks:
        yield from system.take_block(context, account, on, reason)
