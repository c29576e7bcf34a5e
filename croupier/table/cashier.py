"""Money in and out, each time under an id that makes a retry safe."""

from typing import TypeAlias

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money.accounts import books_of, split_key
from croupier.money.prison import held, surrender_value
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.commands import MAX_CENTS
from croupier.table.context import Context, Events, decides, require_reason
from croupier.table.history import History
from croupier.table.state import State

MoneyCommand: TypeAlias = cmd.Transfer | cmd.CashOut | cmd.Adjust
Receipt: TypeAlias = ev.Transferred | ev.CashedOut | ev.Adjusted | ev.TransferRefused


def ref_of(command: MoneyCommand) -> str:
    return (ev.adjustment_ref if isinstance(command, cmd.Adjust) else ev.transfer_ref)(command.id)


def earlier_receipt(history: History, command: MoneyCommand) -> Receipt | None:
    """What this id was answered before, if it is a retry."""
    earlier = history.recall(ref_of(command))
    if not isinstance(earlier, Receipt):
        return None
    asked = None if isinstance(command, cmd.CashOut) else command.cents
    asked_before = None if isinstance(earlier, ev.CashedOut) else earlier.cents
    if (earlier.player, asked_before) != (command.player, asked):
        raise RefusedError(
            "id_reused", Phrase("The id {id} was used for something else."), id=command.id
        )
    return earlier


@decides(cmd.Transfer)
def transfer(context: Context, command: cmd.Transfer) -> Events:
    _require_reconciled(context.state)
    balance = context.state.money.account(command.player).balance + command.cents
    if command.cents == 0:
        yield _refusal(command, "bad_amount", Phrase("A transfer cannot be of nothing."))
    elif command.cents < 0 and balance < 0:
        yield _refusal(
            command, "insufficient_funds", Phrase("The balance does not cover this payment.")
        )
    elif command.cents > 0 and balance > MAX_CENTS:
        yield _refusal(command, "bad_amount", Phrase("That would be more than a balance holds."))
    else:
        yield ev.Transferred(command.id, command.player, command.cents, balance)


@decides(cmd.CashOut)
def cash_out(context: Context, command: cmd.CashOut) -> Events:
    state, player = context.state, command.player
    _require_reconciled(state)
    balance = state.money.account(player).balance
    if state.stage == "dealing" and (player in state.money.slips or player in state.money.prison):
        message = Phrase("With a stake in play, there is no cashing out until the coup is settled.")
        yield _refusal(command, "coup_in_play", message)
    elif balance < 0:
        yield _refusal(command, "insufficient_funds", Phrase("The balance is negative."))
    else:
        surrendered = held(state.money.prison.get(player, ()))
        at_stake = slip.cost if (slip := state.money.slips.get(player)) else 0
        cents = balance + surrender_value(surrendered)
        yield ev.CashedOut(state.last_ended, command.id, player, cents, surrendered, at_stake)


@decides(cmd.Adjust)
def adjust(context: Context, command: cmd.Adjust) -> Events:
    reason = require_reason(command.reason)
    # After a restore, a player may be missing only because the backup is older than they are.
    if not context.state.money.accounts.find(command.player) and context.state.recovery == "none":
        raise RefusedError(
            "no_account", Phrase("{player} has no account at this table."), player=command.player
        )
    balance = context.state.money.account(command.player).balance + command.cents
    if command.cents == 0 or abs(balance) > MAX_CENTS:
        raise RefusedError(
            "bad_amount", Phrase("That amount is nothing, or more than a balance holds.")
        )
    yield ev.Adjusted(command.id, command.player, command.cents, balance, reason)


@decides(cmd.Block)
def block(context: Context, command: cmd.Block) -> Events:
    player = require_known_account(context.state, command.account)
    yield ev.Blocked(player, command.on, command.reason.strip())


def require_known_account(state: State, player: str) -> str:
    """So that a misspelt casino or currency is refused. One that has left the settings is known."""
    rules, (casino, currency, _) = state.rules, split_key(player)
    if not casino or books_of(player) in state.money.books or state.money.accounts.find(player):
        return player
    if casino not in rules.casinos:
        raise RefusedError(
            "bad_account", Phrase("This table has no casino {casino}."), casino=casino
        )
    if currency not in (rules.currency, *rules.currencies):
        raise RefusedError(
            "bad_account", Phrase("This table does not take {currency}."), currency=currency
        )
    return player


def _require_reconciled(state: State) -> None:
    # Not recorded under the id: the lost part of the journal may hold its true answer.
    if state.recovery != "none":
        message = Phrase(
            "The table was restored, and moves no money until its accounts are reconciled."
        )
        raise RefusedError("not_reconciled", message)


def _refusal(command: cmd.Transfer | cmd.CashOut, code: str, message: Phrase) -> ev.TransferRefused:
    cents = command.cents if isinstance(command, cmd.Transfer) else None
    return ev.TransferRefused(command.id, command.player, cents, code, message.text)
