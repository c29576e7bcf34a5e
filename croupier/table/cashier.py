"""Money in and out, each time under an id that makes a retry safe."""

from typing import Final, TypeAlias

from croupier.errors import RefusedError
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.commands import MAX_CENTS
from croupier.table.context import Context, Events, require_text
from croupier.table.history import History, adjustment_ref, transfer_ref
from croupier.table.state import Account, State

MoneyCommand: TypeAlias = cmd.Transfer | cmd.CashOut | cmd.Adjust
Voucher: TypeAlias = ev.Transferred | ev.CashedOut | ev.Adjusted | ev.TransferRefused

_NO_ACCOUNT: Final = Account()


def earlier_answer(history: History, command: MoneyCommand) -> Voucher | None:
    """What this id was answered before, if it is a retry."""
    ref = adjustment_ref if isinstance(command, cmd.Adjust) else transfer_ref
    earlier = history.recall(ref(command.id))
    if not isinstance(earlier, Voucher):
        return None
    asked = None if isinstance(command, cmd.CashOut) else command.cents
    asked_before = None if isinstance(earlier, ev.CashedOut) else earlier.cents
    if (earlier.player, asked_before) != (command.player, asked):
        raise RefusedError("id_reused", f"The id {command.id} was used for something else.")
    return earlier


def transfer(context: Context, command: cmd.Transfer) -> Events:
    _require_reconciled(context.state)
    balance = _account(context, command.player).balance + command.cents
    if command.cents == 0:
        yield _refusal(command, "bad_amount", "A transfer cannot be of nothing.")
    elif command.cents < 0 and balance < 0:
        yield _refusal(command, "insufficient_funds", "The balance does not cover this payment.")
    elif command.cents > 0 and balance > MAX_CENTS:
        yield _refusal(command, "bad_amount", f"A balance cannot pass {MAX_CENTS} cents.")
    else:
        yield ev.Transferred(command.id, command.player, command.cents, balance)


def cash_out(context: Context, command: cmd.CashOut) -> Events:
    state, player = context.state, command.player
    _require_reconciled(state)
    balance = _account(context, player).balance
    if state.stage == "dealing":
        message = "There is no cashing out between the close and the settlement."
        yield _refusal(command, "coup_in_play", message)
    elif balance < 0:
        yield _refusal(command, "insufficient_funds", "The balance is negative.")
    else:
        surrendered = sum(prisoner.stake for prisoner in state.prison.get(player, ()))
        at_stake = state.slips[player].cost if player in state.slips else 0
        cents = balance + surrendered // 2
        yield ev.CashedOut(state.last_ended, command.id, player, cents, surrendered, at_stake)


def adjust(context: Context, command: cmd.Adjust) -> Events:
    reason = require_text(command.reason)
    # After a restore, a player may be missing only because the backup is older than they are.
    if command.player not in context.state.accounts and context.state.recovery == "none":
        raise RefusedError("no_account", f"{command.player} has no account at this table.")
    balance = _account(context, command.player).balance + command.cents
    if command.cents == 0 or abs(balance) > MAX_CENTS:
        raise RefusedError("bad_amount", "That amount is nothing, or more than a balance holds.")
    yield ev.Adjusted(command.id, command.player, command.cents, balance, reason)


def block(_: Context, command: cmd.Block) -> Events:
    yield ev.Blocked(command.player, command.on, command.reason.strip())


def _account(context: Context, player: str) -> Account:
    return context.state.accounts.get(player, _NO_ACCOUNT)


def _require_reconciled(state: State) -> None:
    # Not recorded under the id: the lost part of the journal may hold its true answer.
    if state.recovery != "none":
        message = "The table was restored, and moves no money until its accounts are reconciled."
        raise RefusedError("not_reconciled", message)


def _refusal(command: cmd.Transfer | cmd.CashOut, code: str, message: str) -> ev.TransferRefused:
    cents = command.cents if isinstance(command, cmd.Transfer) else None
    return ev.TransferRefused(command.id, command.player, cents, code, message)
