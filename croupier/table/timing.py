"""Folding the time of each entry into `State.since`, so that a duration outlasts a restart."""

from croupier.table import events as ev
from croupier.table.holds import survey
from croupier.table.state import Phase, Since, State


def note_step(state: State, event: ev.Event, at_ms: int) -> None:
    """After a change of phase, cards or holds has been folded in."""
    since = state.since
    if isinstance(event, ev.HoldsChanged):
        since.holds = {hold: since.holds.get(hold, at_ms) for hold in event.holds}
        if event.holds:
            return
    phase: Phase = survey(state).phase if state.stage == "dealing" else state.stage
    if phase != state.last_phase:
        state.last_phase, since.phase = phase, at_ms
    if isinstance(event, ev.TableOpened):
        since.open = at_ms
    since.progress, state.has_progressed = at_ms, True


def note_other(state: State, event: ev.Event, at_ms: int) -> None:
    """Before any other event is folded in."""
    since = state.since
    if isinstance(event, ev.Started):
        since.open = since.progress = at_ms
        since.phase = since.phase or at_ms
    elif isinstance(event, ev.Unattended) and not event.on:
        since.progress = at_ms  # Whoever has just come is given time to begin.
    elif isinstance(event, ev.Signalled) and state.signal is None:
        since.signal = at_ms
    elif isinstance(event, ev.ClockStepped):
        state.since = _moved(since, event.by_ms)


def _moved(since: Since, by_ms: int) -> Since:
    return Since(
        phase=since.phase + by_ms,
        holds={hold: at_ms + by_ms for hold, at_ms in since.holds.items()},
        signal=since.signal + by_ms,
        open=since.open + by_ms,
        progress=since.progress + by_ms,
    )
