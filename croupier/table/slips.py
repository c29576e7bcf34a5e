"""Taking a slip: whole or not at all, and once only."""

from typing import Final, TypeAlias

from msgspec import UNSET

from croupier.errors import RefusedError
from croupier.game.bets import LIMITS, UNIT_CENTS
from croupier.money.accounts import is_at_casino, split_key
from croupier.money.slips import Offer, accept, may_store
from croupier.table import events as ev
from croupier.table.commands import PlaceSlip
from croupier.table.history import History
from croupier.table.state import Rules, State

Answer: TypeAlias = ev.SlipAccepted | ev.SlipRefused

_MAX_COUP: Final = 2**53


def take_slip(
    state: State, slip: PlaceSlip, history: History
) -> tuple[Answer | ev.SlipAwaited, bool]:
    """What becomes of it, and whether that is new and so must be recorded.

    Refusals are recorded too. Otherwise a delayed copy of a refused slip could play after all.
    """
    coup = slip.coup if 0 <= slip.coup <= _MAX_COUP else 0
    awaited = state.money.rounds.awaited.get(slip.player, ())
    earlier = history.recall(ev.slip_ref(slip.player, slip.id))
    if awaited and earlier is None:
        earlier = next((each for each in awaited if each.id == slip.id), None)
    if isinstance(earlier, (ev.SlipAccepted, ev.SlipRefused, ev.SlipAwaited)):
        if earlier.coup == coup and earlier.bets == slip.bets:
            return earlier, False
        message = "This id was used for a different slip."
        return ev.SlipRefused(coup, slip.player, slip.id, slip.bets, "id_reused", message), False
    answer: Answer | ev.SlipAwaited
    try:
        _check_table(state, slip)
        answer = judge(state, slip, its_turn=not awaited)
        if is_at_casino(slip.player):
            _check_casino(state.rules, slip.player)
            terms = slip.bets, slip.replaces, slip.session
            answer = ev.SlipAwaited(coup, slip.player, slip.id, *terms)
    except RefusedError as no:
        answer = ev.SlipRefused(coup, slip.player, slip.id, slip.bets, no.code, no.message)
    if may_store(state.money, answer):
        return answer, True
    message = "You have sent too many slips: wait for the next coup."
    return ev.SlipRefused(coup, slip.player, slip.id, slip.bets, "rate_limited", message), False


def judge(
    state: State, slip: PlaceSlip | ev.SlipAwaited, *, its_turn: bool = True
) -> ev.SlipAccepted:
    """Against the slip that stands, the limits and the account. Raises RefusedError."""
    money, rules, player = state.money, state.rules, slip.player
    if its_turn and slip.replaces is not UNSET:
        # After a withdrawal no slip stands, and either null or the withdrawal's id may say so.
        standing = money.slips.get(player)
        current = (standing.id,) if standing else (None, money.withdrawals.get(player))
        if slip.replaces not in current:
            raise RefusedError("stale_slip", "Your slip was changed since this one was written.")
    unit = rules.unit_of(player)
    limits = LIMITS[rules.limits] if unit == UNIT_CENTS else rules.limits_of(player)
    return accept(money, Offer(limits, unit, rules.exact_totals, state.apres_off), slip)


def _check_casino(rules: Rules, player: str) -> None:
    casino, currency, _ = split_key(player)
    if casino not in rules.casinos or currency not in (rules.currency, *rules.currencies):
        raise RefusedError("wallet_unavailable", "This table does not take your casino's currency.")


def _check_table(state: State, slip: PlaceSlip) -> None:
    if state.stage != "betting" or slip.coup != state.coup:
        raise RefusedError("betting_closed", "Betting is not open for that coup.")
    if state.holds:
        raise RefusedError("table_held", "The table is paused.")
    if state.recovery != "none":
        raise RefusedError("table_held", "No bets are taken until the accounts have been checked.")
