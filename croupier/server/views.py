"""The state, as a player or a supervisor's preview shows it."""

from collections import Counter

from croupier.errors import RefusedError
from croupier.money.accounts import account_key, is_at_casino, split_key
from croupier.money.prison import Prisoner
from croupier.money.resettlement import Work
from croupier.money.settlement import PLAYERS_AN_ENTRY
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
    return views.PlayerView(
        name=who.player,
        balance=account.balance,
        slip=views.StandingSlip(slip.id, state.coup, slip.bets) if slip else None,
        prison=in_prison(state.money.prison.get(player, ())),
        cap=rules.cap(player, account.losses),
        blocked=account.blocked,
        currency=who.currency or rules.currency,
        unit=rules.unit_of(player),
        limits=limits(rules, player),
        casino=who.casino or None,
        debt=account.debt,
    )


def receipt(stored: Receipt) -> views.Receipt | RefusedError:
    if isinstance(stored, ev.TransferRefused):
        return RefusedError(stored.code, stored.message)
    if isinstance(stored, ev.CashedOut):
        cents, surrendered, at_stake = -stored.cents, stored.surrendered, stored.at_stake
        return views.Receipt(stored.id, stored.player, cents, 0, surrendered, at_stake)
    return views.Receipt(stored.id, stored.player, stored.cents, stored.balance)


def preview(events: list[ev.Event], rules: Rules) -> Work[views.Preview]:
    """What the events of a correction or a void come to."""
    first = events[0]
    assert isinstance(first, (ev.Amended, ev.Voided))
    before, after = views.before_and_after(first)
    burned = first.cards if isinstance(first, ev.Voided) else first.burned
    ranked: list[tuple[float, str, int, views.Gain]] = []
    totals = Counter[tuple[str | None, str | None]]()
    for event in events[1:]:
        for gain in _gains(event):
            if gain.cents or gain.prison_cents:
                unit = rules.unit_of(account_key(gain.player, gain.casino, gain.currency))
                ranked.append((-abs(gain.cents) / unit, gain.player, len(ranked), gain))
                totals[gain.casino, gain.currency] += gain.cents
        yield PLAYERS_AN_ENTRY
    gains = tuple(gain for *_, gain in sorted(ranked))
    own = totals.pop((None, None), 0)
    of_casinos = tuple(views.CasinoTotal(str(c), str(k), cents) for (c, k), cents in totals.items())
    return views.Preview(before, after, burned, len(gains), own, gains, of_casinos)


def _gain(player: str, cents: int, balance: int, prison_cents: int = 0) -> views.Gain:
    if not is_at_casino(player):
        return views.Gain(player, cents, balance, prison_cents)
    casino, currency, name = split_key(player)
    return views.Gain(name, cents, None, prison_cents, casino, currency)


def _gains(event: ev.Event) -> list[views.Gain]:
    if isinstance(event, ev.Settled):
        return [_gain(each.player, each.returned, each.balance) for each in event.payouts]
    if isinstance(event, ev.Resettled):
        return [_gain(d.player, d.cents, d.balance, d.prison_cents) for d in event.differences]
    return []
