"""After a restore: entering what the lost entries did, so that none of it is done again."""

from itertools import count

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money.prison import held
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn, require_reason


@decides(cmd.ClearPrison)
def clear_prison(context: Context, command: cmd.ClearPrison) -> Events:
    _require_reconciling(context)
    reason, player = require_reason(command.reason), command.player
    if not (stakes := held(context.state.money.prison.get(player, ()))):
        raise RefusedError("no_change", Phrase("{player} has nothing in prison."), player=player)
    if not 0 <= command.cents <= stakes:
        message = Phrase("What came back must be from nothing to the whole of the stakes.")
        raise RefusedError("bad_amount", message)
    yield from take_out_of_prison(context, player, command.cents, reason)


@decides(cmd.ForgottenTransfer)
def forgotten_transfer(context: Context, command: cmd.ForgottenTransfer) -> Events:
    """The balance may go below nothing, since the winnings that paid for it are forgotten too."""
    _require_reconciling(context)
    if context.history.recall(ev.transfer_ref(command.id)):
        message = Phrase("The table has not forgotten the transfer {id}.")
        raise RefusedError("no_change", message, id=command.id)
    balance = context.state.money.account(command.player).balance + command.cents
    if command.cents == 0 or abs(balance) > cmd.MAX_CENTS:
        raise RefusedError(
            "bad_amount", Phrase("That amount is nothing, or more than a balance holds.")
        )
    yield ev.Transferred(command.id, command.player, command.cents, balance)


def take_out_of_prison(context: Context, player: str, returned: int, reason: str) -> Events:
    state = context.state
    stakes, balance = held(state.money.prison[player]), state.money.account(player).balance
    yield ev.PrisonCleared(state.last_ended, player, stakes, returned, balance, reason)
    if returned:
        ids = (f"prison-{state.epoch}-{player}-{number}" for number in count(1))
        unused = next(each for each in ids if not context.history.recall(ev.adjustment_ref(each)))
        yield ev.Adjusted(unused, player, returned, balance + returned, reason)


def _require_reconciling(context: Context) -> None:
    if context.state.recovery == "none":
        raise out_of_turn(Phrase("The accounts need reconciling only after a restore."))
