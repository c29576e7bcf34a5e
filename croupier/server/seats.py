"""Who is at the table, and what each has won or lost since sitting down.

None of it is recorded, and no decision depends on it. All the work is done in slices, in the order
in which its causes came, so a page takes in every coup that was settled before it was asked for.
"""

import heapq
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import Final

from croupier.errors import RefusedError
from croupier.money.accounts import split_key
from croupier.money.prison import held, surrender_value
from croupier.money.settlement import in_entries
from croupier.money.state import Money, Slip
from croupier.server.core import Core
from croupier.server.peer import BUSY
from croupier.server.slices import SlicedWork
from croupier.table import events as ev
from croupier.wire.link import Census
from croupier.wire.views import Seat, Seating

AWAY_MS: Final = 30 * 60_000
"""Whoever comes back sooner goes on with the same sitting, so a dropped line loses no net."""
MAX_PAGES_WAITING: Final = 64
SEATS_A_SLICE: Final = 50
"""Each may have to be read from the disk."""

_MOVES_MONEY: Final = (ev.Settled, ev.Resettled, ev.Surrendered, ev.CashedOut)


@dataclass(slots=True)
class _Sitting:
    first_coup: int
    net: int = 0


class Seats:
    """`casino_balance` gives what is known of a casino's player's.

    `on_headcount` is called when `headcount` changes.
    """

    def __init__(
        self,
        core: Core,
        clock: Callable[[], int],
        casino_balance: Callable[[str], int | None],
        on_headcount: Callable[[], object] = bool,
    ) -> None:
        self.headcount = 0
        """The players who are connected, each counted once however many gateways have them."""
        self._on_headcount = on_headcount
        self._core, self._clock, self._casino_balance = core, clock, casino_balance
        self._work = SlicedWork()
        self._pages_waiting = 0
        self._connected: dict[Hashable, set[str]] = {}
        """By gateway."""
        self._watchers: dict[Hashable, int] = {}
        self._sittings: dict[str, _Sitting] = {}
        self._away: OrderedDict[str, int] = OrderedDict()
        """When each who has a sitting and no connection was last seen, the earliest first."""

    def notice(self, events: list[ev.Event]) -> None:
        if moves := [event for event in events if isinstance(event, _MOVES_MONEY)]:
            self._later(self._add_up(moves))

    def hear(self, gateway: Hashable, census: Census) -> None:
        self._later(self._take_census(gateway, census))

    def forget(self, gateway: Hashable) -> None:
        self._later(self._disconnect(gateway))

    def page(self, limit: int, offset: int, reply: Callable[[object], None]) -> None:
        """The reply is a `Seating`, or a refusal."""
        if self._pages_waiting >= MAX_PAGES_WAITING:
            reply(RefusedError("busy", BUSY))
            return
        self._pages_waiting += 1
        self._later(self._make_page(limit, offset, reply))

    @property
    def _money(self) -> Money:
        return self._core.state.money

    def _later(self, work: Iterator[None]) -> None:
        self._work.add(chain([None], self._end_sittings(), work))

    def _is_connected(self, player: str) -> bool:
        return any(player in players for players in self._connected.values())

    def _count_connected(self, players: Iterable[str]) -> int:
        return sum(map(self._is_connected, players))

    def _add_to_headcount(self, change: int) -> None:
        if change:
            self.headcount += change
            self._on_headcount()

    def _note_if_away(self, players: Iterable[str]) -> None:
        now = self._clock()
        for player in players:
            self._away.pop(player, None)
            if player in self._sittings and not self._is_connected(player):
                self._away[player] = now

    def _end_sittings(self) -> Iterator[None]:
        since = self._clock() - AWAY_MS
        gone = list(takewhile(lambda player: self._away[player] <= since, self._away))
        for some in in_entries(gone):
            for player in some:
                if player not in self._money.slips and player not in self._money.prison:
                    del self._sittings[player]
            self._note_if_away(some)
            yield

    def _take_census(self, gateway: Hashable, census: Census) -> Iterator[None]:
        self._watchers[gateway] = census.watchers
        players = self._connected.setdefault(gateway, set())
        left = set(census.left)
        for some in in_entries(left.union(census.arrived)):
            before = self._count_connected(some)
            players.update(some)
            players.difference_update(left.intersection(some))
            self._add_to_headcount(self._count_connected(some) - before)
            self._note_if_away(some)
            yield

    def _disconnect(self, gateway: Hashable) -> Iterator[None]:
        self._watchers.pop(gateway, None)
        for some in in_entries(self._connected.pop(gateway, ())):
            self._add_to_headcount(self._count_connected(some) - len(some))
            self._note_if_away(some)
            yield

    def _add_up(self, events: Iterable[ev.Event]) -> Iterator[None]:
        for event in events:
            match event:
                case ev.Settled():
                    self._settle(event)
                case ev.Resettled():
                    for difference in event.differences:
                        self._add(difference.player, event.coup, difference.cents)
                case ev.Surrendered():
                    for each in event.surrenders:
                        self._add(
                            each.player, event.coup, surrender_value(sum(each.stakes.values()))
                        )
                case ev.CashedOut():
                    self._add(event.player, event.coup, surrender_value(event.surrendered))
            yield

    def _settle(self, event: ev.Settled) -> None:
        for payout in event.payouts:
            if (sitting := self._sittings.get(payout.player)) is None:
                sitting = self._sittings[payout.player] = _Sitting(event.coup)
            sitting.net += payout.net
        self._note_if_away(payout.player for payout in event.payouts)

    def _add(self, player: str, coup: int, cents: int) -> None:
        if (sitting := self._sittings.get(player)) and coup >= sitting.first_coup:
            sitting.net += cents

    def _make_page(
        self, limit: int, offset: int, reply: Callable[[object], None]
    ) -> Iterator[None]:
        # Copies, since play goes on between the slices.
        coup, rules, slips = self._core.state.coup, self._core.state.rules, dict(self._money.slips)
        everyone = set(slips).union(self._money.prison, *self._connected.values())

        def rank(player: str) -> tuple[float, str, str]:
            units = slips[player].cost / rules.unit_of(player) if player in slips else 0
            return -units, split_key(player).player.casefold(), player

        runs = []
        for some in in_entries(everyone):
            yield
            runs.append(sorted(map(rank, some))[: offset + limit])
        seats: list[Seat] = []
        for place, (*_, player) in enumerate(islice(heapq.merge(*runs), offset + limit)):
            if place % SEATS_A_SLICE == 0:
                yield
            if place >= offset:
                seats.append(self._seat(player, slips.get(player)))
        self._pages_waiting -= 1
        reply(Seating(coup, tuple(seats), len(everyone), sum(self._watchers.values())))

    def _seat(self, player: str, slip: Slip | None) -> Seat:
        who, account = split_key(player), self._money.account(player)
        sitting = self._sittings.get(player)
        return Seat(
            player=who.player,
            currency=who.currency or self._core.state.rules.currency,
            casino=who.casino or None,
            connected=self._is_connected(player),
            bets=slip.bets if slip else (),
            staked=slip.cost if slip else 0,
            prison=held(self._money.prison.get(player, ())),
            net=sitting.net if sitting else 0,
            balance=self._casino_balance(player) if who.casino else account.balance,
            blocked=account.blocked,
        )
