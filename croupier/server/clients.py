"""Everyone linked to the table, and what each is told after a step. Screens come first."""

import asyncio
from collections.abc import Callable, Generator
from functools import partial
from typing import Final, cast

from msgspec import Raw
from msgspec.structs import replace

from croupier.errors import RefusedError
from croupier.money.accounts import account_key
from croupier.server import first_release
from croupier.server.chat import ChatRelay
from croupier.server.core import Core, Effects, Ticket
from croupier.server.feeds import Feeds
from croupier.server.peer import Peer, refusal_reply
from croupier.server.seats import Seats
from croupier.server.table_views import elapsed_ms, outline, public_view, staff_view
from croupier.server.throttle import Throttle
from croupier.server.views import player_view
from croupier.table import events as ev
from croupier.table.commands import EraseChat, PlaceSlip, Seated
from croupier.wire import link as wire
from croupier.wire import private
from croupier.wire.views import CasinoHealth, Health, Outline, PlayerView, Preview, StaffView

STAKES_SHOWN_EVERY_S: Final = 0.1
COMMITS_TOLD_EVERY_S: Final = 0.05
HEADCOUNT_TOLD_EVERY_S: Final = 0.5
_OF_SLIPS: Final = (
    ev.SlipAccepted,
    ev.SlipRefused,
    ev.SlipAwaited,
    ev.PaymentsOrdered,
    ev.PaymentMade,
    ev.PaymentRefused,
    ev.NoticeSeen,
)
"""These come by the thousand, so staff see them only now and then."""


class Clients:
    """`on_vacancy` is called when the first croupier signs in, or the last signs out."""

    def __init__(
        self, core: Core, clock: Callable[[], int], on_vacancy: Callable[[], object] = bool
    ) -> None:
        self.staff: set[Peer] = set()
        """Those who are signed in."""
        self.screens: set[Peer] = set()
        """Those that asked for the outline, signed in or not."""
        self.gateways: dict[Peer, wire.Census] = {}
        self.archive: Peer | None = None
        self.health = Health()
        self.feeds = Feeds(core, self.gateways)
        self.chat = ChatRelay(core, lambda: self.archive)
        self.casino_players = self.feeds.casino_players
        tell_headcount_soon = Throttle(self._tell_headcount, HEADCOUNT_TOLD_EVERY_S)
        self.seats = Seats(core, clock, self.casino_players.balances.known, tell_headcount_soon)
        self._casinos: tuple[CasinoHealth, ...] | None = None
        self._core, self._clock, self._on_vacancy = core, clock, on_vacancy
        self._croupiers: set[Peer] = set()
        core.vacant_since = clock()
        self._told_position = (-1, core.stopped)
        self._outlined: Outline | None = None
        """The last that was sent, with the time when each thing began in place of its length."""
        self._outline_due = False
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
        view = player_view(self._core.state, player)
        view.notices = self._core.notices.of(player)
        return self._with_casino_balance(player, view)

    def _with_casino_balance(self, player: str, view: PlayerView) -> PlayerView:
        if view.casino:
            view.balance = self.casino_players.known_balance(player)
        return view

    def show(self) -> StaffView | None:
        if self.screens and not self._outline_due:  # It follows whatever a card has to show.
            self._outline_due = True
            asyncio.get_running_loop().call_soon(self._tell_outline)
        if not self.staff:
            return None
        view = self.staff_view()
        line = wire.line(wire.Shown(view))
        for peer in self.staff:
            peer.write(line)
        return view

    def admit_staff(self, peer: Peer, role: str) -> None:
        """Once it has signed in."""
        self.staff.add(peer)
        if role == "croupier":
            self._croupiers.add(peer)
            self._note_vacancy()

    def _note_vacancy(self) -> None:
        if bool(self._croupiers) != (self._core.vacant_since is None):
            self._core.vacant_since = None if self._croupiers else self._clock()
            self._on_vacancy()

    def admit_screen(self, peer: Peer, hello: wire.Hello) -> None:
        """Once it has been welcomed to the staff port."""
        if hello.outline:
            self._tell_outline()
            self.screens.add(peer)
            peer.write(self._outline_line())

    def _tell_outline(self) -> None:
        self._outline_due = False
        before, self._outlined = self._outlined, self._outline(lambda since: since)
        if self.screens and self._outlined != before:
            line = self._outline_line()
            for peer in self.screens:
                peer.write(line)

    def _outline_line(self) -> bytes:
        now = self._clock()
        return wire.line(wire.Outlined(self._outline(partial(elapsed_ms, now))))

    def _outline(self, lasted_ms: Callable[[int], int]) -> Outline:
        return replace(
            outline(self._core, lasted_ms),
            wallet_failing=any(casino.fault for casino in self.casinos),
            alarms=self.health.alarms,
        )

    def admit_gateway(self, gateway: Peer) -> None:
        journal = self._core.journal
        backlog = journal.public(max(0, journal.seq - wire.BACKLOG), wire.BACKLOG)
        view = wire.raw(public_view(self._core))
        public = [Raw(body) for _, body in backlog]
        gateway.send(wire.Feed(public, view, headcount=self.seats.headcount))
        self.gateways[gateway] = wire.Census(0, 0)
        self.show()

    def _tell_headcount(self) -> None:
        line = wire.line(wire.Feed(headcount=self.seats.headcount))
        for gateway in self.gateways:
            gateway.write(line)

    def admit_archive(self, archive: Peer) -> None:
        self.chat.office_lost()
        self.archive, self._told_position = archive, (-1, None)
        self.tell_archive()
        self.show()

    def forget(self, peer: Peer) -> None:
        self.staff.discard(peer)
        self._croupiers.discard(peer)
        self.chat.consoles.discard(peer)
        self._note_vacancy()
        if peer.is_lost:
            self.screens.discard(peer)
        if peer is self.archive:
            self.archive = None
            self.chat.office_lost()
            self.show()
        elif peer is self.casino_players.wallet:
            self.casino_players.wallet = None
            fault = "the table's wallet process has stopped"
            self._casinos = tuple(replace(each, fault=fault) for each in self.casinos)
            self.show()
        elif self.gateways.pop(peer, None) is not None:
            self.seats.forget(peer)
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
        self.seats.notice(effects.events)
        self.chat.notice(effects.events)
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
        if isinstance(data, Seated):
            self.seats.page(data.limit, data.offset, partial(self._reply, ticket))
            return
        if isinstance(data, EraseChat):
            self.chat.erase(data.account, partial(self._reply, ticket))
            return
        if isinstance(data, PlayerView) and data.casino:
            self._with_casino_balance(account_key(data.name, data.casino, data.currency), data)
        if peer.is_first_release and isinstance(data, Preview):
            data = first_release.readable(data)
        if isinstance(data, RefusedError):
            reply = refusal_reply(request, data)
        else:
            reply = wire.Reply(request, True, data=wire.raw(data))
        if peer in self.staff:
            reply.state = view or self.staff_view()
        peer.send(reply)
