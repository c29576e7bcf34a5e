"""Calling, pausing and closing the table, and the supervisor's marks on the record."""

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.casinos import surrender
from croupier.table.context import Context, Events, decides, out_of_turn, require_reason
from croupier.table.judgements import require_other_than_author
from croupier.table.state import State


@decides(cmd.Call)
def call(context: Context, _: cmd.Call) -> Events:
    yield ev.SupervisorCalled(context.state.coup, "call")


@decides(cmd.Pause)
def pause(context: Context, _: cmd.Pause) -> Events:
    yield ev.SupervisorCalled(context.state.coup, "pause")


@decides(cmd.Resume)
def resume(context: Context, _: cmd.Resume) -> Events:
    if not context.state.call_cause:
        raise out_of_turn(Phrase("No supervisor was called, and the table was not paused."))
    yield ev.PlayResumed(context.state.coup)


@decides(cmd.Manual)
def manual(context: Context, command: cmd.Manual) -> Events:
    if context.state.timed and command.on:
        raise out_of_turn(Phrase("A timed table has no manual mode."))
    yield ev.ManualSet(context.state.coup, command.on)


@decides(cmd.CloseTable)
def close_table(context: Context, _: cmd.CloseTable) -> Events:
    state = context.state
    if state.closing:
        raise out_of_turn(Phrase("The table is closed already, or closes after this coup."))
    yield from [ev.ClosingAsked(state.coup, on=True)] if state.coup_in_play else closing(state)


def closing(state: State) -> Events:
    yield ev.TableClosed()
    yield from surrender(state, state.last_ended)


@decides(cmd.OpenTable)
def open_table(context: Context, _: cmd.OpenTable) -> Events:
    state = context.state
    if not state.closing:
        raise out_of_turn(Phrase("The table is open already."))
    yield ev.ClosingAsked(state.coup, on=False) if state.coup_in_play else ev.TableOpened()


@decides(cmd.ApresOff)
def apres_off(context: Context, _: cmd.ApresOff) -> Events:
    if context.state.apres_off:
        raise out_of_turn(Phrase("The Après bets are off already, until the next shoe."))
    yield ev.ApresSwitchedOff(context.state.coup, context.state.shoe)


@decides(cmd.Note)
def note(context: Context, command: cmd.Note) -> Events:
    require_coup(context, command.coup)
    if not command.text.strip():
        raise RefusedError("no_note", Phrase("Give a note."))
    yield ev.Noted(command.coup, command.text.strip())


@decides(cmd.Acknowledge)
def acknowledge(context: Context, command: cmd.Acknowledge) -> Events:
    require_other_than_author(context, command.alarm)
    yield ev.AlarmAcknowledged(command.alarm, command.note.strip())


@decides(cmd.Renumber)
def renumber(context: Context, command: cmd.Renumber) -> Events:
    state = context.state
    if state.recovery != "renumber":
        raise out_of_turn(Phrase("Coups are renumbered only once, after a restore."))
    if command.coup < state.next_coup:
        message = Phrase("The next coup's number must be {coup} or higher.")
        raise RefusedError("bad_number", message, coup=state.next_coup)
    yield ev.Renumbered(command.coup)


@decides(cmd.Reconciled)
def reconciled(context: Context, command: cmd.Reconciled) -> Events:
    if context.state.recovery == "renumber":
        raise out_of_turn(Phrase("Give the next coup's number first, with renumber."))
    if context.state.recovery == "none":
        raise out_of_turn(Phrase("The accounts need reconciling only after a restore."))
    yield ev.AccountsReconciled(require_reason(command.reason))


def require_coup(context: Context, coup: int) -> None:
    if not context.history.of_coup(coup, ev.Opened):
        raise RefusedError("no_such_coup", Phrase("This table has no coup {coup}."), coup=coup)
