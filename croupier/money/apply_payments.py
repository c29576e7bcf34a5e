"""Folding what passes between the table and casinos into the money."""

from collections.abc import Callable
from typing import Any, Final

from croupier.event import Event
from croupier.money import payments as ev
from croupier.money.prison import surrender_value
from croupier.money.state import Money


def _ids_seeded(money: Money, event: ev.IdsSeeded) -> None:
    money.rounds.seed = event.seed


def _slip_awaited(money: Money, event: ev.SlipAwaited) -> None:
    player = event.player
    money.accounts[player].session = event.session
    money.accepted[player] = money.accepted.get(player, 0) + 1
    money.rounds.awaited.setdefault(player, []).append(event)


def _payments_ordered(money: Money, event: ev.PaymentsOrdered) -> None:
    for payment in event.payments:
        money.rounds.order(payment)


def _change_account(money: Money, event: ev.AccountChange) -> None:
    account = money.accounts[event.player]
    account.balance = event.balance
    account.debts, account.written_off = event.debts, event.written_off


def _payment_answered(money: Money, event: ev.PaymentMade | ev.PaymentRefused) -> None:
    _change_account(money, event)
    if made := isinstance(event, ev.PaymentMade):
        money.books_of(event.player).cashier += event.payment.to_casino
    if event.payment.is_stake:
        money.rounds.end_debit(event.payment, made=made)


def _written_off(money: Money, event: ev.PaymentWrittenOff) -> None:
    _change_account(money, event)
    money.books_of(event.player).house += event.payment.to_casino


def _netted(money: Money, event: ev.DifferenceNetted) -> None:
    _change_account(money, event)
    money.books_of(event.player).house += event.recovered
    money.rounds.restate_difference(event.player, event.cents)


def _surrendered(money: Money, event: ev.Surrendered) -> None:
    for each in event.surrenders:
        player, cents, books = each.player, sum(each.stakes.values()), money.books_of(each.player)
        money.accounts[player].balance = each.balance
        if kept := tuple(its for its in money.prison.pop(player) if its.coup not in each.stakes):
            money.prison[player] = kept
        money.rounds.owe(player, {coup: surrender_value(its) for coup, its in each.stakes.items()})
        books.prison -= cents
        books.house += cents - surrender_value(cents)


CASINO_FOLDS: Final[dict[type[Event], Callable[[Money, Any], None]]] = {
    ev.IdsSeeded: _ids_seeded,
    ev.SlipAwaited: _slip_awaited,
    ev.PaymentsOrdered: _payments_ordered,
    ev.PaymentMade: _payment_answered,
    ev.PaymentRefused: _payment_answered,
    ev.PaymentWrittenOff: _written_off,
    ev.DifferenceNetted: _netted,
    ev.Surrendered: _surrendered,
}
