"""Everyone linked to the table, and what each is told after a step. Screens come first."""

import asyncio
from collections.abc import Callable, Generator
from typing import Final, cast

from msgspec import Raw
from msgspec.structs import replace

from croupier.errors import RefusedError
from croupier.money.accounts import account_key
from croupier.server.core import Core, Effects, Ticket
from croupier.server.feeds import Feeds
from croupier.server.peer import Peer
from croupier.server.table_views import public_view, staff_view
from croupier.server.views import player_view
from croupier.table import events as ev
from croupier.table.commands import PlaceSlip
from croupier.wire import link as wire
from croupier.wire import private
from croupier.wire.views import CasinoHealth, Health, PlayerView, StaffView

STAKES_SHOWN_EVERY_S: Final = 0.1
COMMITS_TOLD_EVERY_S: Final = 0.05
_OF_SLIPS: Final = (
    ev.SlipAccepted,
    ev.SlipRefused,
    ev.SlipAwaited,
    ev.PaymentsOrdered,
    ev.PaymentMade,
    ev.PaymentRefused,
)
"""These come by the thousand, so staff see them only now and then."""


class Throttle:
    """Calls at once if it has not lately, and otherwise once the interval is over."""

    def __init__(self, call: Callable[[], object], interval_s: float) -> None:
        self._call, self._interval_s = call, interval_s
        self._cooling = self._wanted = False

    def __call__(self) -> None:
        self._wanted = True
        if not self._cooling:
            self._fire()

    def _fire(self) -> None:
        self._cooling, self._wanted = self._wanted, False
        if self._cooling:
            self._call()
            asyncio.get_running_loop().call_later(self._interval_s, self._fire)


class Clients:
    def __init__(self, core: Core, clock: Callable[[], int]) -> None:
        self.staff: set[Peer] = set()
        """Those who are signed in."""
        self.gateways: dict[Peer, wire.Census] = {}
        self.archive: Peer | None = None
        self.health = Health()
        self.feeds = Feeds(core, self.gateways)
        self.casino_players = self.feeds.casino_players
        self._casinos: tuple[CasinoHealth, ...] | None = None
        self._core, self._clock = core, clock
        self._told_position = (-1, core.stopped)
        self._show_soon = Throttle(self.show, STAKES_SHOWN_EVERY_S)
        self._tell_archive_soon = Throttle(self.tell_archive, COMMITS_TOLD_EVERY_S)

    @property
    def casinos(self) -> tuple[CasinoHealth, ...]:
        if self._casinos is not None:
            return self._casinos
        fault = "the table's wallet process has not started"
        return tuple(CasinoHealth(casino, fault) for casino in self._core.state.rules.casinos)

    def hear_of_casinos(self, report: wire.WalletReport) -> None:
        """One that was failing still is, until it answers."""
        failing = set(report.unheard) & set(self._core.state.failing_casinos)
        fault = "it has not answered since it failed"
        self._casinos = tuple(
            replace(each, fault=each.fault or fault) if each.id in failing else each
            for each in report.casinos
        )

    def staff_view(self) -> StaffView:
        view = staff_view(self._core, self._clock())
        view.gateways, view.health = len(self.gateways), self.health
        view.casinos = self.casinos
        view.archive_online = self.archive is not None
        return view

    def player_view(self, player: str) -> PlayerView:
        return self._with_casino_balance(player, player_view(self._core.state, player))

    def _with_casino_balance(self, player: str, view: PlayerView) -> PlayerView:
        if view.casino:
            view.balance = self.casino_players.known_balance(player)
        return view

    def show(self) -> StaffView | None:
        if not self.staff:
            return None
        view = self.staff_view()
        line = wire.line(wire.Shown(view))
        for peer in self.staff:
            peer.write(line)
        return view

    def admit_gateway(self, gateway: Peer) -> None:
        journal = self._core.journal
        backlog = journal.public(max(0, journal.seq - wire.BACKLOG), wire.BACKLOG)
        view = wire.raw(public_view(self._core))
        gateway.send(wire.Feed([Raw(body) for _, body in backlog], view))
        self.gateways[gateway] = wire.Census(0, 0)
        self.show()

    def admit_archive(self, archive: Peer) -> None:
        self.archive, self._told_position = archive, (-1, None)
        self.tell_archive()
        self.show()

    def forget(self, peer: Peer) -> None:
        self.staff.discard(peer)
        if peer is self.archive:
            self.archive = None
            self.show()
        elif peer is self.casino_players.wallet:
            self.casino_players.wallet = None
            fault = "the table's wallet process has stopped"
            self._casinos = tuple(replace(each, fault=fault) for each in self.casinos)
            self.show()
        elif self.gateways.pop(peer, None) is not None:
            self.show()

    def tell_archive(self) -> None:
        journal, stopped = self._core.journal, self._core.stopped
        if self.archive is not None and self._told_position != (journal.position, stopped):
            self._told_position = journal.position, stopped
            self.archive.send(wire.Committed(journal.position, journal.seq, stopped))

    def put_off(self, gateway: Peer, slips: list[tuple[int, PlaceSlip]]) -> None:
        answers = [(tag, wire.raw(private.Pending(slip.id))) for tag, slip in slips]
        gateway.send(wire.Feed(answers=answers))

    def tell(self, effects: Effects, *, stop_changed: bool) -> None:
        view = None
        if stop_changed or not all(isinstance(each, _OF_SLIPS) for each in effects.events):
            view = self.show()
        elif effects.events:
            self._show_soon()
        if self._core.state.money.rounds.seed:
            self.casino_players.tell_wallet(effects)
        view_changed = stop_changed or bool(effects.public)
        has_news = view_changed or effects.answers or effects.notices
        if (self.gateways and has_news) or effects.results or effects.final_answers:
            public = wire.raw(public_view(self._core)) if view_changed else wire.NULL
            self.feeds.tell(list(self.gateways), effects, public)
        for ticket, data in effects.replies:
            self._reply(ticket, data, view)
        if effects.events or stop_changed:
            self._tell_archive_soon()

    def _reply(self, ticket: Ticket, data: object, view: StaffView | None = None) -> None:
        peer, request = cast(tuple[Peer, int], ticket)
        if isinstance(data, Generator):
            try:
                next(data)
            except StopIteration as done:
                data = done.value
            asyncio.get_running_loop().call_soon(self._reply, ticket, data)
            return
        if isinstance(data, PlayerView) and data.casino:
            self._with_casino_balance(account_key(data.name, data.casino, data.currency), data)
        if isinstance(data, RefusedError):
            reply = wire.Reply(request, False, data.code, data.message)
        else:
            reply = wire.Reply(request, True, data=wire.raw(data))
        if peer in self.staff:
            reply.state = view or self.staff_view()
        peer.send(reply)
