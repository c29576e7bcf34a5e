"""Pricing a slip, and judging it against the limits and the player's account."""

from collections.abc import Container
from typing import Final, NamedTuple

from croupier.errors import RefusedError
from croupier.game.bets import UNIT_CENTS, Bet, Limits, Payoff, PayTable, doubling_cap
from croupier.money import events as ev
from croupier.money.accounts import Account
from croupier.money.state import Money

MAX_REFUSED: Final = 20
MAX_ACCEPTED: Final = 200
"""Slips stored for one player from one opening to the next, so that nobody can fill the disk."""


class Offer(NamedTuple):
    """What the table takes just now."""

    limits: Limits
    exact_totals: Container[int]
    apres_off: bool


def accept(
    money: Money, offer: Offer, coup: int, player: str, slip_id: str, bets: tuple[Bet, ...]
) -> ev.SlipAccepted:
    """Raises RefusedError."""
    account, standing = money.account(player), money.slips.get(player)
    cost, even_stake = _price(money.pay_table, offer, bets)
    refund = standing.cost if standing else 0
    if bets:
        _check_player(account, even_stake, cost - refund)
    balance = account.balance + refund - cost
    return ev.SlipAccepted(coup, player, slip_id, bets, cost, balance, refund, account.last_slip)


def may_store(money: Money, answer: ev.SlipAccepted | ev.SlipRefused) -> bool:
    if isinstance(answer, ev.SlipRefused):
        return money.refused.get(answer.player, 0) < MAX_REFUSED
    withdraws = not answer.bets and answer.player in money.slips
    return withdraws or money.accepted.get(answer.player, 0) < MAX_ACCEPTED


def _check_player(account: Account, even_stake: int, debit: int) -> None:
    if account.blocked:
        raise RefusedError("player_blocked", "Your account may not bet at this table.")
    cap = doubling_cap(account.losses)
    if cap is not None and even_stake > cap:
        message = f"After doubling up, you may stake at most {cap // UNIT_CENTS} on even chances."
        raise RefusedError("progression_cap", message)
    if account.balance < 0 or debit > account.balance:
        raise RefusedError("insufficient_funds", "Your balance does not cover this slip.")


def _price(pay_table: PayTable, offer: Offer, bets: tuple[Bet, ...]) -> tuple[int, int]:
    """The cost of some bets, and how much of it is staked on even chances."""
    (least, most), payoffs = offer.limits, pay_table.of
    cost = even_stake = 0
    together: dict[tuple[str, int | None], int] = {}
    for bet in bets:
        stake, payoff = bet.stake, payoffs.get(bet.on)
        if stake <= 0 or stake % UNIT_CENTS:
            raise RefusedError("bad_bet", "A stake must be a whole number of units, above zero.")
        if payoff and payoff.even and bet.total is None and not (bet.insured and bet.prison):
            even_stake += stake
        else:
            _check_apres(offer, payoff, bet)
        if stake < least:
            raise RefusedError("below_minimum", f"The least stake is {least // UNIT_CENTS}.")
        chance = bet.on, bet.total
        together[chance] = staked = together.get(chance, 0) + stake
        if staked > most:
            raise RefusedError("above_maximum", f"The most on one bet is {most // UNIT_CENTS}.")
        cost += pay_table.cost(bet) if bet.insured else stake
    if bets and not even_stake:
        message = "Après and exact bets need a bet on an even chance on the same slip."
        raise RefusedError("apres_alone", message)
    return cost, even_stake


def _check_apres(offer: Offer, payoff: Payoff | None, bet: Bet) -> None:
    """Whatever is not a well-formed bet on an even chance must be one on a tie."""
    if payoff is None:
        fault = "That bet is not offered on this coup."
    elif bet.insured and bet.prison:
        fault = "A bet cannot be both insured and for prison."
    elif payoff.names_total != (bet.total is not None):
        fault = "An exact bet names a total, and no other bet does."
    elif bet.insured or bet.prison:
        fault = "Only an even chance can be insured or for prison."
    elif bet.total is not None and bet.total not in offer.exact_totals:
        fault = "This table does not offer that exact total."
    elif offer.apres_off:
        fault = "Après and exact bets are off for the rest of this shoe."
    else:
        return
    raise RefusedError("bad_bet", fault)
