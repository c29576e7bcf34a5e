"""Who may give each command, and its decision. Importing a module here registers its decisions."""

from typing import Final

from croupier.errors import RefusedError
from croupier.table import (  # noqa: F401
    cashier,
    casinos,
    clearing,
    corrections,
    dealing,
    judgements,
    shoes,
    supervision,
    witnessing,
)
from croupier.table import commands as cmd
from croupier.table.context import DECISIONS, Context, out_of_turn
from croupier.table.events import Event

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
    if isinstance(command, cmd.Amendment):
        needs_step = corrections.is_of_coup_in_play(context.state, command)
    if needs_step and step != context.state.step:
        raise RefusedError("stale_step", "The table has moved on since you looked: look again.")
    return list(DECISIONS[type(command)](context, command))


def allows(context: Context, command: cmd.Command) -> bool:
    try:
        authorise(context, command)
        next(DECISIONS[type(command)](context, command))
    except RefusedError:
        return False
    return True
