"""Calling, pausing and closing the table, and the supervisor's marks on the record."""

from croupier.errors import RefusedError
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.casinos import surrender
from croupier.table.context import Context, Events, decides, out_of_turn, require_text
from croupier.table.judgements import require_other_than_author
from croupier.table.state import State

MAX_DISPUTES = 3
"""By one player, of one coup."""


@decides(cmd.Call)
def call(context: Context, _: cmd.Call) -> Events:
    yield ev.SupervisorCalled(context.state.coup, "call")


@decides(cmd.Pause)
def pause(context: Context, _: cmd.Pause) -> Events:
    yield ev.SupervisorCalled(context.state.coup, "pause")


@decides(cmd.Resume)
def resume(context: Context, _: cmd.Resume) -> Events:
    if not context.state.call_cause:
        raise out_of_turn("No supervisor was called, and the table was not paused.")
    yield ev.PlayResumed(context.state.coup)


@decides(cmd.Manual)
def manual(context: Context, command: cmd.Manual) -> Events:
    if context.state.timed and command.on:
        raise out_of_turn("A timed table has no manual mode.")
    yield ev.ManualSet(context.state.coup, command.on)


@decides(cmd.CloseTable)
def close_table(context: Context, _: cmd.CloseTable) -> Events:
    state = context.state
    if state.closing:
        raise out_of_turn("The table is closed already, or closes after this coup.")
    yield from [ev.ClosingAsked(state.coup, on=True)] if state.coup_in_play else closing(state)


def closing(state: State) -> Events:
    yield ev.TableClosed()
    yield from surrender(state, state.last_ended)


@decides(cmd.OpenTable)
def open_table(context: Context, _: cmd.OpenTable) -> Events:
    state = context.state
    if not state.closing:
        raise out_of_turn("The table is open already.")
    yield ev.ClosingAsked(state.coup, on=False) if state.coup_in_play else ev.TableOpened()


@decides(cmd.ApresOff)
def apres_off(context: Context, _: cmd.ApresOff) -> Events:
    if context.state.apres_off:
        raise out_of_turn("The Après bets are off already, until the next shoe.")
    yield ev.ApresSwitchedOff(context.state.coup, context.state.shoe)


@decides(cmd.Note)
def note(context: Context, command: cmd.Note) -> Events:
    require_coup(context, command.coup)
    yield ev.Noted(command.coup, require_text(command.text, "note"))


@decides(cmd.Acknowledge)
def acknowledge(context: Context, command: cmd.Acknowledge) -> Events:
    require_other_than_author(context, command.alarm)
    yield ev.AlarmAcknowledged(command.alarm, command.note.strip())


@decides(cmd.Dispute)
def dispute(context: Context, command: cmd.Dispute) -> Events:
    require_coup(context, command.coup)
    player = context.actor.name
    if not context.state.money.accounts.find(player):
        raise RefusedError("no_account", "Only those who play at this table can query a coup.")
    earlier = context.history.of_coup(command.coup, ev.Disputed)
    if sum(entry.actor == player for entry in earlier) >= MAX_DISPUTES:
        raise RefusedError("already_queried", "The supervisor has your query about this coup.")
    yield ev.Disputed(command.coup, player, command.text.strip())


@decides(cmd.Renumber)
def renumber(context: Context, command: cmd.Renumber) -> Events:
    state = context.state
    if state.recovery != "renumber":
        raise out_of_turn("Coups are renumbered only once, after a restore.")
    if command.coup < state.next_coup:
        message = f"The next coup's number must be {state.next_coup} or higher."
        raise RefusedError("bad_number", message)
    yield ev.Renumbered(command.coup)


@decides(cmd.Reconciled)
def reconciled(context: Context, command: cmd.Reconciled) -> Events:
    if context.state.recovery == "renumber":
        raise out_of_turn("Give the next coup's number first, with renumber.")
    if context.state.recovery == "none":
        raise out_of_turn("The accounts need reconciling only after a restore.")
    yield ev.AccountsReconciled(require_text(command.reason))


def require_coup(context: Context, coup: int) -> None:
    if not context.history.of_coup(coup, ev.Opened):
        raise RefusedError("no_such_coup", f"This table has no coup {coup}.")
