"""Pricing a slip, and judging it against the limits and the player's account."""

from collections import Counter
from collections.abc import Container
from typing import Final, Protocol

from msgspec import Struct

from croupier.errors import RefusedError
from croupier.game.bets import UNIT_CENTS, Bet, Limits, Payoff, PayTable, doubling_cap
from croupier.money import events as ev
from croupier.money.accounts import Account, is_at_casino
from croupier.money.payments import SlipAwaited
from croupier.money.state import Money

MAX_REFUSED: Final = 20
MAX_ACCEPTED: Final = 200
"""Slips stored for one player from one opening to the next, so that nobody can fill the disk."""


class Offer(Struct, frozen=True, gc=False):
    """What the table takes just now."""

    limits: Limits
    unit: int
    exact_totals: Container[int]
    apres_off: bool


class Placed(Protocol):
    @property
    def coup(self) -> int: ...
    @property
    def player(self) -> str: ...
    @property
    def id(self) -> str: ...
    @property
    def bets(self) -> tuple[Bet, ...]: ...


def accept(money: Money, offer: Offer, slip: Placed) -> ev.SlipAccepted:
    """Raises RefusedError. Whether a casino's player has the funds is for the casino to say."""
    account = money.account(slip.player)
    if offer.apres_off:
        _check_no_more_apres(money, slip)
    cost, even_stake = _price(money.pay_table, offer, slip.bets)
    accepted = _accepted(money, slip, account, cost, account.balance)
    if slip.bets:
        _check_player(account, offer.unit, even_stake)
        if min(account.balance, accepted.balance) < 0 and not is_at_casino(slip.player):
            raise RefusedError("insufficient_funds", "Your balance does not cover this slip.")
    return accepted


def priced(money: Money, slip: Placed, balance: int) -> ev.SlipAccepted:
    """One that has been judged already."""
    cost = sum(map(money.pay_table.cost, slip.bets))
    return _accepted(money, slip, money.account(slip.player), cost, balance)


def _accepted(
    money: Money, slip: Placed, account: Account, cost: int, balance: int
) -> ev.SlipAccepted:
    refund = standing.cost if (standing := money.slips.get(slip.player)) else 0
    balance += refund - cost
    return ev.SlipAccepted(
        slip.coup, slip.player, slip.id, slip.bets, cost, balance, refund, account.last_slip
    )


def may_store(money: Money, answer: ev.SlipAccepted | ev.SlipRefused | SlipAwaited) -> bool:
    if isinstance(answer, ev.SlipRefused):
        return money.refused.get(answer.player, 0) < MAX_REFUSED
    if answer.bets:
        return money.accepted.get(answer.player, 0) < MAX_ACCEPTED
    awaited = money.rounds.awaited.get(answer.player)
    withdraws = awaited[-1].bets if awaited else answer.player in money.slips
    return bool(withdraws) or money.accepted.get(answer.player, 0) < MAX_ACCEPTED


def _check_player(account: Account, unit: int, even_stake: int) -> None:
    if account.blocked:
        raise RefusedError("player_blocked", "Your account may not bet at this table.")
    if account.debts:
        raise RefusedError("player_blocked", "A correction is still to be collected from you.")
    cap = doubling_cap(account.losses, unit)
    if cap is not None and even_stake > cap:
        message = f"After doubling up, you may stake at most {cap // UNIT_CENTS} on even chances."
        raise RefusedError("progression_cap", message)


def _check_no_more_apres(money: Money, slip: Placed) -> None:
    """What was taken before Après was switched off may stay on the slip, but may not grow."""
    standing = money.slips.get(slip.player)
    taken = _apres_stakes(money.pay_table, standing.bets if standing else ())
    if _apres_stakes(money.pay_table, slip.bets) - taken:
        raise RefusedError("bad_bet", "Après and exact bets are off for the rest of this shoe.")


def _apres_stakes(pay_table: PayTable, bets: tuple[Bet, ...]) -> Counter[tuple[str, int | None]]:
    stakes: Counter[tuple[str, int | None]] = Counter()
    for bet in bets:
        if (payoff := pay_table.of.get(bet.on)) and not payoff.even:
            stakes[bet.on, bet.total] += bet.stake
    return stakes


def _price(pay_table: PayTable, offer: Offer, bets: tuple[Bet, ...]) -> tuple[int, int]:
    """The cost of some bets, and how much of it is staked on even chances."""
    (least, most), payoffs = offer.limits, pay_table.of
    cost = even_stake = 0
    together: dict[object, int] = {}
    for bet in bets:
        stake, payoff = bet.stake, payoffs.get(bet.on)
        if stake <= 0 or stake % offer.unit:
            raise RefusedError("bad_bet", "A stake must be a whole number of units, above zero.")
        if payoff and payoff.even and bet.total is None and not (bet.insured and bet.prison):
            even_stake += stake
        else:
            _check_apres(offer, payoff, bet)
        if stake < least:
            raise RefusedError("below_minimum", f"The least stake is {least // UNIT_CENTS}.")
        chance = (bet.on, bet.total) if bet.total else bet.on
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
    else:
        return
    raise RefusedError("bad_bet", fault)
