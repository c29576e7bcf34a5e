"""Calling, pausing and closing the table, and the supervisor's marks on the record."""

from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.commands import RefusedError
from croupier.table.turn import Events, Turn, out_of_turn, require_text

MAX_DISPUTES = 3
"""By one player, of one coup."""


def call(turn: Turn, _: cmd.Call) -> Events:
    yield ev.SupervisorCalled(turn.state.coup, "call")


def pause(turn: Turn, _: cmd.Pause) -> Events:
    yield ev.SupervisorCalled(turn.state.coup, "pause")


def resume(turn: Turn, _: cmd.Resume) -> Events:
    if not turn.state.call_cause:
        raise out_of_turn("No supervisor was called, and the table was not paused.")
    yield ev.PlayResumed(turn.state.coup)


def manual(turn: Turn, command: cmd.Manual) -> Events:
    if turn.state.timed and command.on:
        raise out_of_turn("A timed table has no manual mode.")
    yield ev.ManualSet(turn.state.coup, command.on)


def close_table(turn: Turn, _: cmd.CloseTable) -> Events:
    state = turn.state
    if state.closing:
        raise out_of_turn("The table is closed already, or closes after this coup.")
    yield ev.ClosingAsked(state.coup, on=True) if state.coup_in_play else ev.TableClosed()


def open_table(turn: Turn, _: cmd.OpenTable) -> Events:
    state = turn.state
    if not state.closing:
        raise out_of_turn("The table is open already.")
    yield ev.ClosingAsked(state.coup, on=False) if state.coup_in_play else ev.TableOpened()


def apres_off(turn: Turn, _: cmd.ApresOff) -> Events:
    if turn.state.apres_off:
        raise out_of_turn("The Après bets are off already, until the next shoe.")
    yield ev.ApresSwitchedOff(turn.state.coup, turn.state.shoe)


def note(turn: Turn, command: cmd.Note) -> Events:
    require_coup(turn, command.coup)
    yield ev.Noted(command.coup, require_text(command.text, "note"))


def acknowledge(_: Turn, command: cmd.Acknowledge) -> Events:
    yield ev.AlarmAcknowledged(command.alarm, command.note.strip())


def dispute(turn: Turn, command: cmd.Dispute) -> Events:
    require_coup(turn, command.coup)
    player = turn.actor.name
    if player not in turn.state.accounts:
        raise RefusedError("no_account", "Only those who play at this table can query a coup.")
    earlier = turn.history.of_coup(command.coup, ev.Disputed)
    if sum(entry.actor == player for entry in earlier) >= MAX_DISPUTES:
        raise RefusedError("already_queried", "The supervisor has your query about this coup.")
    yield ev.Disputed(command.coup, player, command.text.strip())


def renumber(turn: Turn, command: cmd.Renumber) -> Events:
    state = turn.state
    if state.recovery != "renumber":
        raise out_of_turn("Coups are renumbered only once, after a restore.")
    if command.coup < state.next_coup:
        message = f"The next coup's number must be {state.next_coup} or higher."
        raise RefusedError("bad_number", message)
    yield ev.Renumbered(command.coup)


def reconciled(turn: Turn, command: cmd.Reconciled) -> Events:
    if turn.state.recovery == "renumber":
        raise out_of_turn("Give the next coup's number first, with renumber.")
    if turn.state.recovery == "none":
        raise out_of_turn("The accounts need reconciling only after a restore.")
    yield ev.AccountsReconciled(require_text(command.reason))


def require_coup(turn: Turn, coup: int) -> None:
    if not turn.history.of_coup(coup, ev.Opened):
        raise RefusedError("no_such_coup", f"This table has no coup {coup}.")
