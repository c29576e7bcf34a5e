"""Folding events into the money. It moves as `ledger.postings` says, which `verify` checks."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, Final, TypeVar

from croupier.event import Event
from croupier.money import events as ev
from croupier.money.accounts import SEPARATOR, books_of
from croupier.money.apply_payments import CASINO_FOLDS
from croupier.money.notices import KeptNotice
from croupier.money.prison import held, surrender_value
from croupier.money.state import Books, Money, Slip, Takings

_L = TypeVar("_L", ev.Payout, ev.Difference)


def open_coup(money: Money) -> None:
    money.accepted, money.refused = {}, {}
    if money.newest_pay_table:
        money.pay_table = money.newest_pay_table.pay_table


def end_coup(money: Money) -> None:
    """Its players stay in memory through the next coup, on which most of them will bet."""
    money.withdrawals = {}
    for books in money.books.values():
        books.on, books.takings = {}, Takings()
    money.accounts.mark_idle(but=money.slips)


def give_void_notices(money: Money, coup: int) -> None:
    """Before the coup in play is settled. Its void decides nothing for those only in prison."""
    money.last_notice += 1
    for player, slip in money.slips.items():
        money.accounts[player].give(KeptNotice(money.last_notice, coup, 1, slip.cost))


def give_answer_notice(money: Money, player: str, coup: int, query: int) -> None:
    money.last_notice += 1
    money.accounts[player].give(KeptNotice(money.last_notice, coup, query=query))


def _notice_seen(money: Money, event: ev.NoticeSeen) -> None:
    account = money.accounts[event.player]
    account.notices = tuple(each for each in account.notices if each.number != event.number)


def _pay_table_set(money: Money, event: ev.PayTableSet) -> None:
    money.newest_pay_table = event


def _slip_accepted(money: Money, event: ev.SlipAccepted) -> None:
    player, books = event.player, money.books_of(event.player)
    money.accounts[player].balance = event.balance
    if not (SEPARATOR in player and money.rounds.answered(player, event.id)):
        money.accepted[player] = money.accepted.get(player, 0) + 1
    books.stakes += event.cost - event.refund
    stakes = books.on
    if replaced := money.slips.pop(player, None):
        for bet in replaced.bets:
            stakes[bet.on] -= bet.stake
    for bet in event.bets:
        stakes[bet.on] = stakes.get(bet.on, 0) + bet.stake
    if event.bets:
        money.slips[player] = Slip(event.id, event.bets, event.cost)
    else:
        money.withdrawals[player] = event.id


def _slip_refused(money: Money, event: ev.SlipRefused) -> None:
    money.rounds.answered(event.player, event.id)
    money.refused[event.player] = money.refused.get(event.player, 0) + 1


def _by_books(money: Money, lines: tuple[_L, ...]) -> Iterable[tuple[Books, Iterable[_L]]]:
    if len(money.books) == 1:
        return [(money.books[""], lines)]
    runs = groupby(lines, lambda line: books_of(line.player))
    return ((money.books_of(name), its) for name, its in runs)


def _settled(money: Money, event: ev.Settled) -> None:
    in_memory = money.accounts.in_memory
    for books, payouts in _by_books(money, event.payouts):
        players = staked = paid = imprisoned = released = 0
        for payout in payouts:
            player = payout.player
            account = in_memory.get(player) or money.accounts[player]
            account.balance, account.losses = payout.balance, payout.losses
            if slip := money.slips.pop(player, None):
                account.last_slip = slip.id
            if payout.freed or payout.forfeited:
                released += payout.freed + payout.forfeited
                del money.prison[player]
            if payout.imprisoned:
                imprisoned += held(payout.imprisoned)
                money.prison[player] = money.prison.get(player, ()) + payout.imprisoned
            if SEPARATOR in player:
                money.rounds.owe(player, {event.coup: payout.returned, **(payout.freed_from or {})})
            players += 1
            staked += payout.staked
            paid += payout.returned + payout.freed
        books.stakes -= staked
        books.prison += imprisoned - released
        books.house += staked + released - imprisoned - paid
        books.takings.players += players
        books.takings.staked += staked
        books.takings.paid += paid


def _resettled(money: Money, event: ev.Resettled) -> None:
    in_memory = money.accounts.in_memory
    money.last_notice += 1
    for books, differences in _by_books(money, event.differences):
        paid = imprisoned = 0
        for difference in differences:
            player = difference.player
            account = in_memory.get(player) or money.accounts[player]
            account.balance, account.losses = difference.balance, difference.losses
            account.give(
                KeptNotice(money.last_notice, event.coup, event.revision, difference.cents)
            )
            if money.prison:
                money.prison.pop(player, None)
            if difference.prison:
                money.prison[player] = difference.prison
            if SEPARATOR in player and difference.cents:
                money.rounds.differences.setdefault(player, []).append(
                    (event.coup, difference.cents)
                )
            paid += difference.cents
            imprisoned += difference.prison_cents
        books.prison += imprisoned
        books.house -= paid + imprisoned


def _transferred(money: Money, event: ev.Transferred) -> None:
    money.accounts[event.player].balance, money.has_moved = event.balance, True
    money.books[""].cashier -= event.cents


def _cashed_out(money: Money, event: ev.CashedOut) -> None:
    money.accounts[event.player].balance = 0
    money.prison.pop(event.player, None)
    money.books[""].prison -= event.surrendered
    money.books[""].house += event.surrendered - surrender_value(event.surrendered)
    money.books[""].cashier += event.cents


def _prison_cleared(money: Money, event: ev.PrisonCleared) -> None:
    del money.prison[event.player]
    money.books[""].prison -= event.stakes
    money.books[""].house += event.stakes


def _adjusted(money: Money, event: ev.Adjusted) -> None:
    money.accounts[event.player].balance, money.has_moved = event.balance, True
    money.books[""].house -= event.cents


def _blocked(money: Money, event: ev.Blocked) -> None:
    money.accounts[event.player].blocked = event.on


def _muted(money: Money, event: ev.Muted) -> None:
    money.accounts[event.player].muted = event.on


FOLDS: Final[dict[type[Event], Callable[[Money, Any], None]]] = {
    **CASINO_FOLDS,
    ev.PayTableSet: _pay_table_set,
    ev.SlipAccepted: _slip_accepted,
    ev.SlipRefused: _slip_refused,
    ev.Settled: _settled,
    ev.Resettled: _resettled,
    ev.Transferred: _transferred,
    ev.CashedOut: _cashed_out,
    ev.PrisonCleared: _prison_cleared,
    ev.Adjusted: _adjusted,
    ev.Blocked: _blocked,
    ev.Muted: _muted,
    ev.NoticeSeen: _notice_seen,
}
