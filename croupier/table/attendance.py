"""An open live table that has had no croupier, or made no progress, for too long.

`vacant_since` is when the last croupier signed out, or None while one is signed in. It is not in
the state, since the journal does not record sign-outs.
"""

from croupier.table import events as ev
from croupier.table.context import Context, Events
from croupier.table.state import State


def next_review(state: State, vacant_since: int | None) -> int | None:
    """When `review` next has something to record."""
    if state.unattended and vacant_since is None:
        return 0
    due = _unattended_at(state, vacant_since), _stalled_at(state)
    return min((each for each in due if each is not None), default=None)


def review(context: Context, vacant_since: int | None) -> Events:
    state, rules, now = context.state, context.state.rules, context.now
    if state.unattended and vacant_since is None:
        yield ev.Unattended(on=False)
    elif (due := _unattended_at(state, vacant_since)) is not None and due <= now:
        yield ev.Unattended(on=True, lasted_ms=now - due + rules.unattended_ms)
    elif (due := _stalled_at(state)) is not None and due <= now:
        yield ev.Stalled(on=True, lasted_ms=now - state.since.progress)


def endings(state: State) -> Events:
    """Those that follow from the state alone."""
    if state.unattended and not (_is_open(state) and state.rules.unattended_ms):
        yield ev.Unattended(on=False)
    if state.stalled and (state.has_progressed or not (_is_open(state) and state.rules.stalled_ms)):
        yield ev.Stalled(on=False)


def _is_open(state: State) -> bool:
    return not state.timed and (state.coup_in_play or not state.closing)


def _unattended_at(state: State, vacant_since: int | None) -> int | None:
    limit_ms = state.rules.unattended_ms
    if vacant_since is None or state.unattended or not (limit_ms and _is_open(state)):
        return None
    return max(vacant_since, state.since.open) + limit_ms


def _stalled_at(state: State) -> int | None:
    """A table with no croupier is not also said to be stalled."""
    limit_ms = state.rules.stalled_ms
    if state.stalled or state.unattended or not (limit_ms and _is_open(state)):
        return None
    return state.since.progress + limit_ms
