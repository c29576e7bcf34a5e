"""Who may give each command, and which decision it leads to."""

from collections.abc import Callable
from typing import Any, Final

from croupier.errors import RefusedError
from croupier.table import cashier, clearing, corrections, dealing, shoes, supervision
from croupier.table import commands as cmd
from croupier.table.context import Context, Events, out_of_turn
from croupier.table.events import Event

_DECISIONS: Final[dict[type[cmd.Command], Callable[[Context, Any], Events]]] = {
    cmd.TakeOver: dealing.take_over,
    cmd.Open: dealing.open_betting,
    cmd.LastBets: dealing.last_bets,
    cmd.Close: dealing.close_betting,
    cmd.Cancel: dealing.cancel,
    cmd.Confirm: dealing.confirm,
    cmd.KeyCard: clearing.key_card,
    cmd.Undo: clearing.undo,
    cmd.Rescanned: clearing.rescanned,
    cmd.Dismiss: clearing.dismiss,
    cmd.CountRepeat: clearing.count_repeat,
    cmd.Checked: clearing.checked,
    cmd.Burn: clearing.burn,
    cmd.NewShoe: shoes.new_shoe,
    cmd.Prove: shoes.prove,
    cmd.EndProof: shoes.end_proof,
    cmd.Correct: corrections.correct,
    cmd.Void: corrections.void,
    cmd.Call: supervision.call,
    cmd.Pause: supervision.pause,
    cmd.Resume: supervision.resume,
    cmd.Manual: supervision.manual,
    cmd.CloseTable: supervision.close_table,
    cmd.OpenTable: supervision.open_table,
    cmd.ApresOff: supervision.apres_off,
    cmd.Note: supervision.note,
    cmd.Acknowledge: supervision.acknowledge,
    cmd.Dispute: supervision.dispute,
    cmd.Renumber: supervision.renumber,
    cmd.Reconciled: supervision.reconciled,
    cmd.Transfer: cashier.transfer,
    cmd.CashOut: cashier.cash_out,
    cmd.Adjust: cashier.adjust,
    cmd.Block: cashier.block,
}

DEALING_COMMANDS: Final = (
    cmd.NewShoe(),
    cmd.Open(),
    cmd.LastBets(),
    cmd.Close(),
    cmd.Cancel(),
    cmd.Confirm(),
    cmd.KeyCard("AS"),
    cmd.Undo(),
    cmd.Rescanned(),
    cmd.Dismiss(),
    cmd.CountRepeat(),
    cmd.Checked(),
    cmd.Burn(),
    cmd.Call(),
    cmd.Prove(),
    cmd.EndProof(),
    cmd.TakeOver(),
)


def authorise(context: Context, command: cmd.Command) -> None:
    state, actor = context.state, context.actor
    if actor.role not in command.roles:
        roles = " or ".join(f"the {role}" for role in command.roles)
        raise RefusedError("wrong_role", f"Only {roles} may give the command {command.name}.")
    if actor.role == "croupier" and command.needs_step:
        if state.timed:
            raise out_of_turn("A timed table deals by itself.")
        if state.coup_in_play and actor.name != state.croupier:
            message = f"{state.croupier} is dealing this coup: take over when it ends."
            raise RefusedError("not_on_duty", message)


def decide(context: Context, command: cmd.Command, step: int | None) -> list[Event]:
    """The events that an authorised command causes. Raises RefusedError."""
    needs_step = command.needs_step
    if isinstance(command, cmd.Amendment) and not command.preview:
        needs_step = corrections.is_of_coup_in_play(context.state, command)
    if needs_step and step != context.state.step:
        raise RefusedError("stale_step", "The table has moved on since you looked: look again.")
    return list(_DECISIONS[type(command)](context, command))


def allows(context: Context, command: cmd.Command) -> bool:
    try:
        authorise(context, command)
        next(_DECISIONS[type(command)](context, command))
    except RefusedError:
        return False
    return True
