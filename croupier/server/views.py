"""The state, as one player's account shows it."""

from croupier.errors import RefusedError
from croupier.money.accounts import split_key
from croupier.money.prison import Prisoner
from croupier.table import events as ev
from croupier.table.cashier import Receipt
from croupier.table.state import Rules, State
from croupier.wire import views


def limits(rules: Rules, player: str = "") -> views.Limits:
    return views.Limits(*rules.limits_of(player))


def in_prison(prisoners: tuple[Prisoner, ...]) -> tuple[views.InPrison, ...]:
    return tuple(views.InPrison(each.on, each.stake, each.coup) for each in prisoners)


def player_view(state: State, player: str) -> views.PlayerView:
    account = state.money.account(player)
    slip, who, rules = state.money.slips.get(player), split_key(player), state.rules
    cap = rules.cap(player, account.losses)
    return views.PlayerView(
        name=who.player,
        balance=account.balance,
        slip=views.StandingSlip(slip.id, state.coup, slip.bets) if slip else None,
        prison=in_prison(state.money.prison.get(player, ())),
        cap=cap,
        cap_stakes=account.losses if cap else (),
        blocked=account.blocked,
        currency=who.currency or rules.currency,
        unit=rules.unit_of(player),
        limits=limits(rules, player),
        casino=who.casino or None,
        debt=account.debt,
        muted=account.muted,
    )


def receipt(stored: Receipt) -> views.Receipt | RefusedError:
    if isinstance(stored, ev.TransferRefused):
        return RefusedError(stored.code, stored.message)
    if isinstance(stored, ev.CashedOut):
        cents, surrendered, at_stake = -stored.cents, stored.surrendered, stored.at_stake
        return views.Receipt(stored.id, stored.player, cents, 0, surrendered, at_stake)
    return views.Receipt(stored.id, stored.player, stored.cents, stored.balance)
