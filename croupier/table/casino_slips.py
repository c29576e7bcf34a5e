"""A slip from a casino's player: checked, recorded, debited, and only then accepted.

It plays if it was recorded before the close, and its debit is confirmed in time and before the
first card. A player's slips take turns, so each is priced against the one that then stands.
"""

from typing import Final

from croupier.errors import RefusedError
from croupier.money import ordering
from croupier.money.payments import Cause, Payment, Result
from croupier.money.slips import priced
from croupier.table import events as ev
from croupier.table.slips import judge
from croupier.table.state import State

_UNAVAILABLE: Final = "wallet_unavailable", "Your casino's wallet did not confirm the stake."
_REFUSALS: Final[dict[Cause, tuple[str, str]]] = {
    "funds": ("insufficient_funds", "Your balance does not cover this slip."),
    "limit": ("limit_reached", "This slip would pass a limit on your casino account."),
    "not_allowed": ("player_blocked", "Your casino does not allow this bet."),
}


def is_overdue(state: State, coup: int, now: int) -> bool:
    """Whether a debit for that coup would now come too late."""
    in_time = state.stage == "betting" or (state.stage == "dealing" and now < state.debits_until)
    return not (in_time and coup == state.coup)


def next_step(state: State, player: str, now: int) -> list[ev.Event]:
    """For a player's first awaited slip. Nothing, while its debit may yet be confirmed."""
    money = state.money
    slip, debit = money.rounds.awaited[player][0], money.rounds.debits.get(player)
    overdue = is_overdue(state, slip.coup, now)
    if debit is not None:
        silence = Result(player, debit.id, "unanswered", "No answer came in time.", doubtful=True)
        return on_result(state, debit, silence) if overdue else []
    if not (state.coup_in_play and slip.coup == state.coup):
        return [_refusal(slip, "betting_closed", "Betting is not open for that coup.")]
    try:
        accepted = judge(state, slip)
    except RefusedError as refusal:
        return [_refusal(slip, refusal.code, refusal.message)]
    cost, refund = accepted.cost, accepted.refund
    if cost == refund:
        return [accepted]
    if cost == 0:
        return [accepted, _earlier_debits_rolled_back(state, slip)]
    if overdue:
        return [_refusal(slip, *_UNAVAILABLE)]
    return [
        ev.PaymentsOrdered((ordering.stake(money, slip, cost - refund if cost > refund else cost),))
    ]


def on_result(state: State, debit: Payment, result: Result) -> list[ev.Event]:
    money = state.money
    slip = money.rounds.awaited[debit.player][0]
    if result.refusal is None:
        made = ordering.made(money, debit)
        # Not judged again: the player's money has gone, on the terms that were checked.
        accepted = priced(money, slip, made.balance)
        cheaper = (
            [_earlier_debits_rolled_back(state, slip)] if accepted.cost < accepted.refund else []
        )
        return [made, accepted, *cheaper]
    events: list[ev.Event] = [
        ordering.refused(money, debit, result.refusal, result.message),
        _refusal(slip, *_REFUSALS.get(result.refusal, _UNAVAILABLE)),
    ]
    if result.doubtful:
        is_all = not money.rounds.open[debit.player][debit.coup].debits
        finished = is_all and result.refusal == "unanswered"
        events.append(ev.PaymentsOrdered((ordering.rollback_of(debit, 0, finished=finished),)))
    return events


def _earlier_debits_rolled_back(state: State, slip: ev.SlipAwaited) -> ev.PaymentsOrdered:
    round_ = state.money.rounds.open[slip.player][slip.coup]
    return ev.PaymentsOrdered((*ordering.rollbacks(slip.player, slip.coup, round_, finish=False),))


def _refusal(slip: ev.SlipAwaited, code: str, message: str) -> ev.SlipRefused:
    return ev.SlipRefused(slip.coup, slip.player, slip.id, slip.bets, code, message)
