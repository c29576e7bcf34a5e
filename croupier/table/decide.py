"""Who may give each command, and its decision. Importing a module here registers its decisions."""

from typing import Final

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.table import (  # noqa: F401
    cashier,
    casinos,
    chat,
    clearing,
    corrections,
    dealing,
    judgements,
    messages,
    notices,
    picture,
    publishers,
    reconciling,
    shoes,
    staff,
    supervision,
    witnessing,
)
from croupier.table import commands as cmd
from croupier.table.context import DECISIONS, Context, listed, out_of_turn
from croupier.table.events import Event
from croupier.table.state import State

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
_ROLES: Final[dict[cmd.Role, Phrase]] = {
    "croupier": Phrase("the croupier"),
    "supervisor": Phrase("the supervisor"),
    "operator": Phrase("the operator"),
    "player": Phrase("the player"),
}


def authorise(context: Context, command: cmd.Command) -> None:
    state, actor = context.state, context.actor
    if actor.role not in command.roles:
        roles = listed(Phrase("{first} or {second}"), [_ROLES[role] for role in command.roles])
        raise RefusedError(
            "wrong_role",
            Phrase("Only {roles} may give the command {command}."),
            roles=roles,
            command=command.name,
        )
    if actor.role == "croupier" and command.needs_step:
        if state.timed:
            raise out_of_turn(Phrase("A timed table deals by itself."))
        if state.croupier and actor.name != state.croupier:
            _require_free(state, command, state.croupier)


def _require_free(state: State, command: cmd.Command, on_duty: str) -> None:
    if state.coup_in_play:
        message = Phrase("{croupier} is dealing this coup: take over when it ends.")
        raise RefusedError("not_on_duty", message, croupier=on_duty)
    if state.handed_over and not isinstance(command, cmd.TakeOver):
        message = Phrase("The table was handed over to {croupier}: take over first.")
        raise RefusedError("not_on_duty", message, croupier=on_duty)


def decide(context: Context, command: cmd.Command, step: int | None) -> list[Event]:
    """The events that an authorised command causes. Raises RefusedError."""
    needs_step = command.needs_step
    if isinstance(command, cmd.Amendment):
        needs_step = corrections.is_of_coup_in_play(context.state, command)
    if needs_step and step != context.state.step:
        raise RefusedError(
            "stale_step", Phrase("The table has moved on since you looked: look again.")
        )
    return list(DECISIONS[type(command)](context, command))


def allows(context: Context, command: cmd.Command) -> bool:
    try:
        authorise(context, command)
        next(DECISIONS[type(command)](context, command))
    except RefusedError:
        return False
    return True
