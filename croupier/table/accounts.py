"""Folding money into the state. It moves as `ledger.postings` says, which `verify` checks."""

from collections.abc import Callable
from typing import Any, Final

from croupier.table import events as ev
from croupier.table.state import Account, Slip, State


def _account(state: State, player: str) -> Account:
    if (account := state.accounts.get(player)) is None:
        account = state.accounts[player] = Account()
    return account


def _slip_accepted(state: State, event: ev.SlipAccepted) -> None:
    _account(state, event.player).balance = event.balance
    state.books.stakes += event.cost - event.refund
    stakes = state.stakes
    if replaced := state.slips.pop(event.player, None):
        for bet in replaced.bets:
            stakes[bet.on] -= bet.stake
    for bet in event.bets:
        stakes[bet.on] = stakes.get(bet.on, 0) + bet.stake
    if event.bets:
        state.slips[event.player] = Slip(event.id, event.bets, event.cost)
    else:
        state.withdrawals[event.player] = event.id


def _settled(state: State, event: ev.Settled) -> None:
    staked = paid = imprisoned = released = 0
    for payout in event.payouts:
        player = payout.player
        account = state.accounts[player]
        account.balance, account.losses = payout.balance, payout.losses
        if slip := state.slips.pop(player, None):
            account.last_slip = slip.id
        if payout.freed or payout.forfeited:
            released += payout.freed + payout.forfeited
            del state.prison[player]
        if payout.imprisoned:
            imprisoned += sum(prisoner.stake for prisoner in payout.imprisoned)
            state.prison[player] = state.prison.get(player, ()) + payout.imprisoned
        staked += payout.staked
        paid += payout.returned + payout.freed
    state.books.stakes -= staked
    state.books.prison += imprisoned - released
    state.books.house += staked + released - imprisoned - paid
    state.takings.players += len(event.payouts)
    state.takings.staked += staked
    state.takings.paid += paid


def _resettled(state: State, event: ev.Resettled) -> None:
    for difference in event.differences:
        account = state.accounts[difference.player]
        account.balance, account.losses = difference.balance, difference.losses
        state.prison.pop(difference.player, None)
        if difference.prison:
            state.prison[difference.player] = difference.prison
        state.books.prison += difference.prison_cents
        state.books.house -= difference.cents + difference.prison_cents


def _transferred(state: State, event: ev.Transferred) -> None:
    _account(state, event.player).balance = event.balance
    state.books.cashier -= event.cents


def _cashed_out(state: State, event: ev.CashedOut) -> None:
    _account(state, event.player).balance = 0
    state.prison.pop(event.player, None)
    state.books.prison -= event.surrendered
    state.books.house += event.surrendered // 2
    state.books.cashier += event.cents


def _adjusted(state: State, event: ev.Adjusted) -> None:
    _account(state, event.player).balance = event.balance
    state.books.house -= event.cents


def _blocked(state: State, event: ev.Blocked) -> None:
    _account(state, event.player).blocked = event.on


MONEY_FOLDS: Final[dict[type[ev.Event], Callable[[State, Any], None]]] = {
    ev.SlipAccepted: _slip_accepted,
    ev.Settled: _settled,
    ev.Resettled: _resettled,
    ev.Transferred: _transferred,
    ev.CashedOut: _cashed_out,
    ev.Adjusted: _adjusted,
    ev.Blocked: _blocked,
}
