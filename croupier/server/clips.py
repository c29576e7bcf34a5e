"""Records what the office has done about clips."""

from croupier.server.core import Core
from croupier.server.peer import Peer
from croupier.server.scheduler import Scheduler
from croupier.table import events as ev
from croupier.wire import link as wire


def take_clip_news(scheduler: Scheduler, office: Peer, message: wire.ClipNews) -> None:
    core = scheduler.core
    if not core.stopped:
        if is_overtaken(core, message):
            office.refuse(message.id, "stale_step", "That coup has just been queried.")
            return
        scheduler.record(lambda _: [message.event])
        scheduler.step()
    if core.stopped:
        office.refuse(message.id, "journal_stopped", core.stopped)
    else:
        office.send(wire.Reply(message.id, True))


def is_overtaken(core: Core, message: wire.ClipNews) -> bool:
    """Otherwise a clip could be dropped under a query that the office has yet to read."""
    if not isinstance(dropped := message.event, ev.ClipDropped):
        return False
    since = (entry.event for entry in core.journal.entries(message.seen, ev.Disputed))
    return any(isinstance(event, ev.Disputed) and event.coup == dropped.coup for event in since)
