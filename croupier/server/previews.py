"""What a correction or a void comes to, worked out a few players at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from msgspec.structs import replace

from croupier.game.coup import Outcome
from croupier.money.accounts import account_key, is_at_casino, split_key
from croupier.money.prison import Prisoner, held
from croupier.money.resettlement import Work
from croupier.money.settlement import PLAYERS_AN_ENTRY, Settlement, in_entries
from croupier.money.state import Slip
from croupier.table import events as ev
from croupier.table.state import Rules, State
from croupier.wire import views

_Books: TypeAlias = tuple[str | None, str | None]
"""A casino and a currency. The table's own accounts have neither."""


def preview(events: list[ev.Event], rules: Rules) -> Work[views.Preview]:
    return _summed_up(events[0], map(_gains, events[1:]), rules)


def preview_in_play(corrected: ev.FeltCorrected, state: State) -> Work[views.Preview]:
    """No money has moved yet, so this compares what confirming the coup would pay."""
    # Taken now, since the coup may be confirmed before the work begins.
    payments = _Payments(corrected, state)
    return payments.preview()


class _Payments:
    def __init__(self, corrected: ev.FeltCorrected, state: State) -> None:
        money = state.money
        self._corrected, self._rules = corrected, state.rules
        self._slips, self._prison = dict(money.slips), dict(money.prison)
        self._before, self._after = (
            (outcome := _outcome(coup)) and Settlement(coup.coup, outcome, money.pay_table)
            for coup in views.before_and_after(corrected)
        )
        self._paid_before, self._paid_after = Counter[int](), Counter[int]()
        """By the unit of each currency."""

    def preview(self) -> Work[views.Preview]:
        gains = (list(self._gains(some)) for some in in_entries(self._slips | self._prison))
        summed = yield from _summed_up(self._corrected, gains, self._rules)
        return replace(
            summed,
            paid_before=self._before and self._in_units(self._paid_before),
            paid_after=self._after and self._in_units(self._paid_after),
        )

    def _gains(self, players: Iterable[str]) -> Iterator[views.Gain]:
        for player in players:
            slip, prisoners = self._slips.get(player), self._prison.get(player, ())
            before, held_before = _paid_and_held(self._before, slip, prisoners)
            after, held_after = _paid_and_held(self._after, slip, prisoners)
            self._paid_before[self._rules.unit_of(player)] += before
            self._paid_after[self._rules.unit_of(player)] += after
            if (before, held_before) != (after, held_after):
                yield replace(
                    _gain(player, after - before, None, held_after - held_before),
                    paid_before=self._before and before,
                    paid_after=self._after and after,
                )

    def _in_units(self, paid: Counter[int]) -> int:
        return sum(cents * self._rules.unit_of("") // unit for unit, cents in paid.items())


def _outcome(coup: views.PastCoup) -> Outcome | None:
    return coup.winner and Outcome(coup.black_total, coup.red_total, coup.winner, coup.colour)


def _paid_and_held(
    settlement: Settlement | None, slip: Slip | None, prisoners: tuple[Prisoner, ...]
) -> tuple[int, int]:
    """What a player would be paid, and would then have in prison. With no result, nothing moves."""
    if settlement is None:
        return 0, held(prisoners)
    returned, _, _, imprisoned = settlement.slip(slip.bets if slip else ())
    freed, forfeited = settlement.prison(prisoners)
    return returned + freed, held(prisoners + imprisoned) - freed - forfeited


def _summed_up(
    first: ev.Event, in_slices: Iterable[list[views.Gain]], rules: Rules
) -> Work[views.Preview]:
    assert isinstance(first, (ev.Amended, ev.Voided))
    before, after = views.before_and_after(first)
    burned = first.cards if isinstance(first, ev.Voided) else first.burned
    ranked: list[tuple[float, str, int, views.Gain]] = []
    totals = Counter[_Books]()
    for some in in_slices:
        for gain in some:
            if gain.cents or gain.prison_cents:
                unit = rules.unit_of(account_key(gain.player, gain.casino, gain.currency))
                ranked.append((-abs(gain.cents) / unit, gain.player, len(ranked), gain))
                totals[gain.casino, gain.currency] += gain.cents
        yield PLAYERS_AN_ENTRY
    gains = tuple(gain for *_, gain in sorted(ranked))
    own = totals.pop((None, None), 0)
    of_casinos = tuple(views.CasinoTotal(str(c), str(k), cents) for (c, k), cents in totals.items())
    beyond = () if isinstance(first, ev.Voided) else first.beyond
    return views.Preview(before, after, burned, len(gains), own, gains, of_casinos, beyond)


def _gain(player: str, cents: int, balance: int | None, prison_cents: int = 0) -> views.Gain:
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
