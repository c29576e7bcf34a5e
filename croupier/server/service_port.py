"""The private port by which gateways and the archive reach the table."""

import hmac
import secrets
from functools import partial

import structlog

from croupier.auth.sessions import Renewer
from croupier.auth.tokens import as_pem
from croupier.errors import RefusedError
from croupier.server import first_release
from croupier.server.camera_reports import CameraReports
from croupier.server.clips import take_clip_news
from croupier.server.peer import Peer
from croupier.server.query_router import QueryRouter
from croupier.server.scheduler import Scheduler
from croupier.server.studio import take_from_studio
from croupier.table import system
from croupier.table.commands import OPERATOR, Actor
from croupier.table.publishers import note_cursors, report_publishers
from croupier.wire import link as wire
from croupier.wire.releases import FIRST_RELEASE
from croupier.wire.views import PublisherHealth, TableInfo

_log = structlog.get_logger()


class ServicePort:
    """It listens on loopback, and admits only those who know a key made anew at each start."""

    def __init__(
        self, scheduler: Scheduler, router: QueryRouter, info: TableInfo, renewer: Renewer
    ) -> None:
        self.scheduler, self.router, self.renewer = scheduler, router, renewer
        self.key = secrets.token_urlsafe(32)
        verifier = renewer.verifier
        self.welcome = wire.Welcome(
            info,
            token_keys=tuple(map(as_pem, verifier.keys)),
            casino_keys={casino: as_pem(key) for casino, key in verifier.casino_keys.items()},
            currencies=tuple(verifier.currencies),
            session_s=verifier.session_s,
        )
        self.peers: set[Peer] = set()
        self.camera = CameraReports(scheduler)

    def close(self) -> None:
        self.camera.close()
        for peer in self.peers:
            peer.transport.close()


class ServicePeer(Peer):
    max_line = wire.MAX_LINE
    max_unread = wire.MAX_LINE

    def __init__(self, port: ServicePort) -> None:
        super().__init__()
        self._port, self._scheduler, self._clients = port, port.scheduler, port.scheduler.clients
        self._gone: dict[str, tuple[int, str]] | None = None

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._port.peers.discard(self)
        if self is self._clients.archive:
            self._port.router.archive_lost()
        self._clients.forget(self)

    def greet(self, hello: wire.Hello) -> None:
        if not hmac.compare_digest(hello.key.encode(), self._port.key.encode()):
            self.drop()
            return
        rules, info = self._scheduler.core.state.rules, self._port.welcome.info
        if self.is_first_release and not first_release.suits_its_gateways(rules, info):
            _log.error("a gateway was turned away", release=FIRST_RELEASE, why=first_release.NEEDS)
            self.drop()
            return
        self._port.peers.add(self)
        self.send(self._port.welcome)
        if hello.service == "wallet":
            if earlier := self._clients.casino_players.wallet:
                earlier.drop()
            self._clients.casino_players.admit_wallet(self)
            return
        if hello.service != "archive":
            self._clients.admit_gateway(self)
            return
        if earlier := self._clients.archive:
            earlier.drop()
            self._port.router.archive_lost()
        self._clients.admit_archive(self)

    def handle(self, message: wire.ToTable) -> None:
        if self in self._clients.gateways:
            self._from_gateway(message)
        elif self is self._clients.casino_players.wallet:
            self._from_wallet(message)
        else:
            self._from_archive(message)

    def _from_gateway(self, message: wire.ToTable) -> None:
        match message:
            case wire.Slips():
                self._scheduler.place(self, message.slips)
            case wire.Join():
                accounts = [(tag, self._clients.player_view(who)) for tag, who in message.players]
                self._clients.feeds.send(self, wire.Joined(accounts))
            case wire.Refresh():
                done = partial(self._clients.feeds.send, self, wire.Reply(message.id, True))
                self._clients.casino_players.refresh(message.player, message.session, done)
            case wire.Renew():
                self._renew(message)
            case wire.Chat():
                self._clients.chat.hear(self, message)
            case wire.Census():
                self._clients.gateways[self] = message
                self._clients.seats.hear(self, message)
            case wire.Command():
                self._scheduler.command(self, Actor(message.player or "", "player"), message)
            case wire.Query():
                self._port.router.ask(self, Actor(message.player or "", "player"), message)
            case _:
                self.drop()

    def _renew(self, request: wire.Renew) -> None:
        """A gateway asks for one at a time, so a card waits for one signature at most."""
        try:
            renewal = wire.Renewal(*self._port.renewer.renew(request.first, request.began_at))
        except RefusedError as refusal:
            self.refuse_with(request.id, refusal)
        else:
            self.send(wire.Reply(request.id, True, data=wire.raw(renewal)))

    def _from_wallet(self, message: wire.ToTable) -> None:
        match message:
            case wire.Results():
                self._scheduler.take_results(message.results)
            case wire.WalletReport():
                self._clients.hear_of_casinos(message)
                faults = {each.id: each.fault for each in self._clients.casinos}
                self._scheduler.record(partial(system.report_casinos, faults=faults))
                self._clients.show()
            case _:
                self.drop()

    def _hear_of_publishers(self, publishers: tuple[PublisherHealth, ...]) -> None:
        gone = {p.name: (p.gone_at, p.error or "") for p in publishers if p.gone_at is not None}
        if gone != self._gone:
            self._gone = gone
            self._scheduler.record(partial(report_publishers, gone=gone))

    def _from_archive(self, message: wire.ToTable) -> None:
        match message:
            case wire.RoutedReply():
                self._port.router.answer(message)
            case wire.ChatDone():
                self._clients.chat.answer(message)
            case wire.Report():
                self._hear_of_publishers(message.health.publishers)
                self._clients.health = message.health
                self._clients.show()
            case wire.Command():
                self._scheduler.command(self, OPERATOR, message)
            case wire.Query():
                self._port.router.ask(self, OPERATOR, message)
            case wire.CursorReport():
                if not self._scheduler.core.stopped:
                    self._scheduler.record(partial(note_cursors, cursors=message.cursors))
            case wire.CameraReport():
                self._port.camera.hear(message.camera)
            case wire.FromStudio():
                take_from_studio(self._scheduler, self, message)
            case wire.ClipNews():
                take_clip_news(self._scheduler, self, message)
            case wire.Measure():
                self.send(
                    wire.Reply(message.id, True, data=wire.raw(self._scheduler.metrics.text()))
                )
            case _:
                self.drop()
