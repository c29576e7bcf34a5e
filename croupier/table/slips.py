"""Taking a slip: whole or not at all, and once only."""

from typing import Final, TypeAlias

from msgspec import UNSET

from croupier.errors import RefusedError
from croupier.game.bets import LIMITS
from croupier.money.slips import Offer, accept, may_store
from croupier.table import events as ev
from croupier.table.commands import PlaceSlip
from croupier.table.history import History
from croupier.table.state import State

Answer: TypeAlias = ev.SlipAccepted | ev.SlipRefused

_MAX_COUP: Final = 2**53


def take_slip(state: State, slip: PlaceSlip, history: History) -> tuple[Answer, bool]:
    """The answer, and whether it is new and so must be recorded.

    Refusals are recorded too. Otherwise a delayed copy of a refused slip could play after all.
    """
    coup = slip.coup if 0 <= slip.coup <= _MAX_COUP else 0
    earlier = history.recall(ev.slip_ref(slip.player, slip.id))
    if isinstance(earlier, (ev.SlipAccepted, ev.SlipRefused)):
        if earlier.coup == coup and earlier.bets == slip.bets:
            return earlier, False
        message = "This id was used for a different slip."
        return ev.SlipRefused(coup, slip.player, slip.id, slip.bets, "id_reused", message), False
    answer: Answer
    try:
        answer = _accept(state, slip)
    except RefusedError as no:
        answer = ev.SlipRefused(coup, slip.player, slip.id, slip.bets, no.code, no.message)
    if may_store(state.money, answer):
        return answer, True
    message = "You have sent too many slips: wait for the next coup."
    return ev.SlipRefused(coup, slip.player, slip.id, slip.bets, "rate_limited", message), False


def _accept(state: State, slip: PlaceSlip) -> ev.SlipAccepted:
    money, rules = state.money, state.rules
    _check_table(state, slip)
    if slip.replaces is not UNSET:
        # After a withdrawal no slip stands, and either null or the withdrawal's id may say so.
        standing = money.slips.get(slip.player)
        current = (standing.id,) if standing else (None, money.withdrawals.get(slip.player))
        if slip.replaces not in current:
            raise RefusedError("stale_slip", "Your slip was changed since this one was written.")
    offer = Offer(LIMITS[rules.limits], rules.exact_totals, state.apres_off)
    return accept(money, offer, state.coup, slip.player, slip.id, slip.bets)


def _check_table(state: State, slip: PlaceSlip) -> None:
    if state.stage != "betting" or slip.coup != state.coup:
        raise RefusedError("betting_closed", "Betting is not open for that coup.")
    if state.holds:
        raise RefusedError("table_held", "The table is paused.")
    if state.recovery != "none":
        raise RefusedError("table_held", "No bets are taken until the accounts have been checked.")
