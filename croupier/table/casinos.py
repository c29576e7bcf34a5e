"""What the table does about casinos' rounds between coups, and what a supervisor may do."""

from typing import Final

from msgspec.structs import replace

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money import ordering
from croupier.money.accounts import is_at_casino
from croupier.money.payments import Payment, Unpaid
from croupier.money.settlement import in_entries
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.cashier import require_known_account
from croupier.table.context import Context, Events, decides, out_of_turn, require_reason
from croupier.table.history import History
from croupier.table.state import State

LONGEST_IN_PRISON_MS: Final = 24 * 3_600_000


def surrender(state: State, up_to: int) -> Events:
    """Casinos want their rounds closed."""
    if state.money.rounds.seed:
        for some in list(in_entries(ordering.surrenders(state.money, up_to))) or [()]:
            yield ev.Surrendered(state.last_ended, up_to, some)


def next_surrender(state: State, history: History) -> tuple[int, int] | None:
    """When the casinos' oldest stakes must leave prison, and the coup that sent them there."""
    oldest = (held[0].coup for player, held in state.money.prison.items() if is_at_casino(player))
    if (coup := min(oldest, default=None)) is None:
        return None
    (ended,) = history.of_coup(coup, ev.Confirmed)
    return (
        0 if state.closing and not state.coup_in_play else ended.at_ms + LONGEST_IN_PRISON_MS,
        coup,
    )


@decides(cmd.Retry)
def retry(context: Context, command: cmd.Retry) -> Events:
    unpaid = _require_unpaid(context, command.id)
    yield ev.PaymentRetried(unpaid.payment)


@decides(cmd.WriteOff)
def write_off(context: Context, command: cmd.WriteOff) -> Events:
    reason, unpaid = require_reason(command.reason), _require_unpaid(context, command.id)
    if unpaid.status != "refused":
        message = Phrase("The casino has not refused this payment, so it may have been made.")
        raise RefusedError("outcome_unknown", message)
    yield ordering.written_off(context.state.money, unpaid.payment, reason)
    if finish := ordering.finish_instead_of(unpaid.payment):
        yield ev.PaymentsOrdered((finish,))


@decides(cmd.MarkRound)
def mark_round(context: Context, command: cmd.MarkRound) -> Events:
    held = [
        each.payment for each in context.history.unpaid_of(command.round) if each.status == "held"
    ]
    if not held:
        raise RefusedError(
            "no_such_round",
            Phrase("No round {round} is held since a restore."),
            round=command.round,
        )
    if command.mark == "rollback":
        if any(payment.kind != "rollback" for payment in held):
            raise out_of_turn(
                Phrase("That round's result stands: mark it as settled, or retry its payment.")
            )
        yield from map(ev.PaymentRetried, held)
        return
    paid = 0
    for payment in held:
        made = ordering.made(context.state.money, payment)
        yield replace(made, balance=made.balance - paid)
        paid += payment.to_casino


@decides(cmd.ForgottenRound)
def forgotten_round(context: Context, command: cmd.ForgottenRound) -> Events:
    if context.state.epoch == 1:
        raise out_of_turn(Phrase("A table forgets rounds only when it is restored."))
    player = require_known_account(context.state, command.account)
    in_play = context.state.money.rounds.open.get(player, {}).values()
    if any(each.id == command.round or each.debits.keys() & command.bets for each in in_play):
        raise out_of_turn(Phrase("That round is in play at the table, which will end it."))
    unpaid = [each.payment for each in context.history.unpaid(player)]
    ends_here = not any(payment.round == command.round for payment in unpaid)
    debits = [
        Payment(bet, player, command.round, 0, "debit") for bet in dict.fromkeys(command.bets)
    ]
    if known := {payment.original for payment in unpaid} & {debit.id for debit in debits}:
        raise out_of_turn(
            Phrase("The table has the rollback of {id} already."), id=str(known.pop())
        )
    if own := {payment.id for payment in unpaid} & {debit.id for debit in debits}:
        raise out_of_turn(
            Phrase("{id} is no forgotten bet: it is among the table's payments."), id=own.pop()
        )
    yield ev.PaymentsOrdered(
        tuple(ordering.rollback_of(d, 0, finished=ends_here and d is debits[-1]) for d in debits)
    )


def _require_unpaid(context: Context, payment_id: str) -> Unpaid:
    for unpaid in context.history.unpaid_of(payment_id):
        if unpaid.payment.id == payment_id:
            return unpaid
    raise RefusedError("no_such_payment", Phrase("No payment {id} is waiting."), id=payment_id)
