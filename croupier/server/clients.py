"""Everyone linked to the table, and what each is told after a step. Screens come first."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Final, cast

from msgspec import Raw

from croupier.errors import RefusedError
from croupier.server.core import Core, Effects
from croupier.server.peer import Peer
from croupier.server.table_views import public_view, staff_view
from croupier.table import events as ev
from croupier.table.commands import PlaceSlip
from croupier.wire import link as wire
from croupier.wire import private
from croupier.wire.views import Health, StaffView

STAKES_SHOWN_EVERY_S: Final = 0.1
COMMITS_TOLD_EVERY_S: Final = 0.05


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
        self._core, self._clock = core, clock
        self._told_position = (-1, core.stopped)
        self._show_soon = Throttle(self.show, STAKES_SHOWN_EVERY_S)
        self._tell_archive_soon = Throttle(self.tell_archive, COMMITS_TOLD_EVERY_S)

    def staff_view(self) -> StaffView:
        view = staff_view(self._core, self._clock())
        view.gateways, view.health = len(self.gateways), self.health
        view.archive_online = self.archive is not None
        return view

    def show(self) -> StaffView | None:
        if not self.staff:
            return None
        view = self.staff_view()
        _send_to_all(self.staff, wire.Shown(view))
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
        only_slips = all(isinstance(e, (ev.SlipAccepted, ev.SlipRefused)) for e in effects.events)
        if stop_changed or not only_slips:
            view = self.show()
        elif effects.new_slips:
            self._show_soon()
        self._feed(effects, view_changed=stop_changed or bool(effects.public))
        self._reply(effects, view)
        if effects.events or stop_changed:
            self._tell_archive_soon()

    def _reply(self, effects: Effects, view: StaffView | None) -> None:
        for ticket, data in effects.replies:
            peer, request = cast(tuple[Peer, int], ticket)
            if isinstance(data, RefusedError):
                reply = wire.Reply(request, False, data.code, data.message)
            else:
                reply = wire.Reply(request, True, data=wire.raw(data))
            if peer in self.staff:
                reply.state = view = view or self.staff_view()
            peer.send(reply)

    def _feed(self, effects: Effects, *, view_changed: bool) -> None:
        if not self.gateways or not (view_changed or effects.answers or effects.notices):
            return
        encode = wire.encode
        public = [Raw(body) for body in effects.public]
        view = wire.raw(public_view(self._core)) if view_changed else wire.NULL
        notices = [(player, Raw(encode(notice)), 0) for player, notice in effects.notices]
        if not effects.answers:
            _send_to_all(self.gateways, wire.Feed(public, view, [], notices))
            return
        answers = cast(list[tuple[tuple[Peer, int], private.Private]], effects.answers)
        slips = [
            (e.player, Raw(encode(private.SlipChanged(e.id, e.coup, e.bets, e.balance))), ticket)
            for ticket, e in cast(list[tuple[tuple[Peer, int], ev.SlipAccepted]], effects.new_slips)
        ]
        for gateway in self.gateways:
            own = [(tag, Raw(encode(each))) for (by, tag), each in answers if by is gateway]
            others = [(who, slip, tag if by is gateway else 0) for who, slip, (by, tag) in slips]
            gateway.send(wire.Feed(public, view, own, notices + others))


def _send_to_all(peers: Iterable[Peer], message: wire.Message) -> None:
    line = wire.line(message)
    for peer in peers:
        peer.write(line)
