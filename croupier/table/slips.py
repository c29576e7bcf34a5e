"""Taking a slip: whole or not at all, and once only."""

from typing import Final, TypeAlias

from msgspec import UNSET

from croupier.errors import RefusedError
from croupier.game.bets import EVEN_CHANCES, LIMITS, UNIT_CENTS, Bet, doubling_cap
from croupier.table import events as ev
from croupier.table.commands import PlaceSlip
from croupier.table.history import History, slip_ref
from croupier.table.state import Account, State

Answer: TypeAlias = ev.SlipAccepted | ev.SlipRefused

_NO_ACCOUNT: Final = Account()
_MAX_COUP: Final = 2**53


def take_slip(state: State, slip: PlaceSlip, history: History) -> tuple[Answer, bool]:
    """The answer, and whether it is new and so must be recorded.

    Refusals are recorded too. Otherwise a delayed copy of a refused slip could play after all.
    """
    coup = slip.coup if 0 <= slip.coup <= _MAX_COUP else 0
    earlier = history.recall(slip_ref(slip.player, slip.id))
    if isinstance(earlier, (ev.SlipAccepted, ev.SlipRefused)):
        if earlier.coup == coup and earlier.bets == slip.bets:
            return earlier, False
        message = "This id was used for a different slip."
        return ev.SlipRefused(coup, slip.player, slip.id, slip.bets, "id_reused", message), False
    try:
        return _accept(state, slip), True
    except RefusedError as no:
        return ev.SlipRefused(coup, slip.player, slip.id, slip.bets, no.code, no.message), True


def _accept(state: State, slip: PlaceSlip) -> ev.SlipAccepted:
    account = state.accounts.get(slip.player, _NO_ACCOUNT)
    standing = state.slips.get(slip.player)
    _check_table(state, slip)
    # After a withdrawal no slip stands, and either null or the withdrawal's id may say so.
    current = (standing.id,) if standing else (None, state.withdrawals.get(slip.player))
    if slip.replaces is not UNSET and slip.replaces not in current:
        raise RefusedError("stale_slip", "Your slip was changed since this one was written.")
    cost, even_stake = _price(state, slip.bets)
    refund = standing.cost if standing else 0
    if slip.bets:
        _check_player(account, even_stake, cost - refund)
    balance = account.balance + refund - cost
    return ev.SlipAccepted(
        state.coup, slip.player, slip.id, slip.bets, cost, balance, refund, account.last_slip
    )


def _check_table(state: State, slip: PlaceSlip) -> None:
    if state.stage != "betting" or slip.coup != state.coup:
        raise RefusedError("betting_closed", "Betting is not open for that coup.")
    if state.holds:
        raise RefusedError("table_held", "The table is paused.")
    if state.recovery != "none":
        raise RefusedError("table_held", "No bets are taken until the accounts have been checked.")


def _check_player(account: Account, even_stake: int, debit: int) -> None:
    if account.blocked:
        raise RefusedError("player_blocked", "Your account may not bet at this table.")
    cap = doubling_cap(account.losses)
    if cap is not None and even_stake > cap:
        message = f"After doubling up, you may stake at most {cap // UNIT_CENTS} on even chances."
        raise RefusedError("progression_cap", message)
    if account.balance < 0 or debit > account.balance:
        raise RefusedError("insufficient_funds", "Your balance does not cover this slip.")


def _price(state: State, bets: tuple[Bet, ...]) -> tuple[int, int]:
    """The cost of some bets, and how much of it is staked on even chances."""
    least, most = LIMITS[state.rules.limits]
    cost = even_stake = 0
    together: dict[str | int, int] = {}
    for bet in bets:
        stake = bet.stake
        if stake <= 0 or stake % UNIT_CENTS:
            raise RefusedError("bad_bet", "A stake must be a whole number of units, above zero.")
        if bet.on in EVEN_CHANCES and bet.total is None and not (bet.insured and bet.prison):
            even_stake += stake
        else:
            _check_apres(state, bet)
        if stake < least:
            raise RefusedError("below_minimum", f"The least stake is {least // UNIT_CENTS}.")
        chance = bet.total or bet.on
        together[chance] = staked = together.get(chance, 0) + stake
        if staked > most:
            raise RefusedError("above_maximum", f"The most on one bet is {most // UNIT_CENTS}.")
        cost += bet.cost
    if bets and not even_stake:
        message = "Après and exact bets need a bet on an even chance on the same slip."
        raise RefusedError("apres_alone", message)
    return cost, even_stake


def _check_apres(state: State, bet: Bet) -> None:
    """Whatever is not a well-formed bet on an even chance must be one on a tie."""
    if bet.insured and bet.prison:
        fault = "A bet cannot be both insured and for prison."
    elif (bet.on == "exact") != (bet.total is not None):
        fault = "An exact bet names a total, and no other bet does."
    elif bet.insured or bet.prison:
        fault = "Only an even chance can be insured or for prison."
    elif bet.on == "exact" and bet.total not in state.rules.exact_totals:
        fault = "This table does not offer that exact total."
    elif state.apres_off:
        fault = "Après and exact bets are off for the rest of this shoe."
    else:
        return
    raise RefusedError("bad_bet", fault)
