"""The state, as a player or a supervisor's preview shows it."""

from croupier.errors import RefusedError
from croupier.game.bets import LIMITS, doubling_cap
from croupier.money.prison import Prisoner
from croupier.table import events as ev
from croupier.table.cashier import Receipt
from croupier.table.state import Rules, State
from croupier.wire import views


def limits(rules: Rules) -> views.Limits:
    return views.Limits(*LIMITS[rules.limits])


def in_prison(prisoners: tuple[Prisoner, ...]) -> tuple[views.InPrison, ...]:
    return tuple(views.InPrison(each.on, each.stake, each.coup) for each in prisoners)


def player_view(state: State, player: str) -> views.PlayerView:
    account = state.money.account(player)
    slip = state.money.slips.get(player)
    return views.PlayerView(
        name=player,
        balance=account.balance,
        slip=views.StandingSlip(slip.id, state.coup, slip.bets) if slip else None,
        prison=in_prison(state.money.prison.get(player, ())),
        cap=doubling_cap(account.losses),
        blocked=account.blocked,
    )


def receipt(stored: Receipt) -> views.Receipt | RefusedError:
    if isinstance(stored, ev.TransferRefused):
        return RefusedError(stored.code, stored.message)
    if isinstance(stored, ev.CashedOut):
        cents, surrendered, at_stake = -stored.cents, stored.surrendered, stored.at_stake
        return views.Receipt(stored.id, stored.player, cents, 0, surrendered, at_stake)
    return views.Receipt(stored.id, stored.player, stored.cents, stored.balance)


def preview(events: list[ev.Event]) -> views.Preview:
    """What the events of a correction or a void come to."""
    first = events[0]
    assert isinstance(first, (ev.Amended, ev.Voided))
    before, after = views.before_and_after(first)
    burned = first.cards if isinstance(first, ev.Voided) else first.burned
    gains = [gain for event in events for gain in _gains(event) if gain.cents or gain.prison_cents]
    gains.sort(key=lambda gain: (-abs(gain.cents), gain.player))
    total = sum(gain.cents for gain in gains)
    return views.Preview(before, after, burned, len(gains), total, tuple(gains))


def _gains(event: ev.Event) -> list[views.Gain]:
    if isinstance(event, ev.Settled):
        return [views.Gain(each.player, each.returned, each.balance) for each in event.payouts]
    if isinstance(event, ev.Resettled):
        return [views.Gain(d.player, d.cents, d.balance, d.prison_cents) for d in event.differences]
    return []
