"""The private port by which gateways and the archive reach the table."""

import hmac
import secrets
from functools import partial

from croupier.auth.sessions import Renewer
from croupier.auth.tokens import as_pem
from croupier.errors import RefusedError
from croupier.server.peer import Peer
from croupier.server.query_router import QueryRouter
from croupier.server.scheduler import Scheduler
from croupier.table import system
from croupier.table.commands import OPERATOR, Actor
from croupier.wire import link as wire
from croupier.wire.views import TableInfo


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

    def close(self) -> None:
        for peer in self.peers:
            peer.transport.close()


class ServicePeer(Peer):
    max_line = wire.MAX_LINE
    max_unread = wire.MAX_LINE

    def __init__(self, port: ServicePort) -> None:
        super().__init__()
        self._port, self._scheduler, self._clients = port, port.scheduler, port.scheduler.clients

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
            case wire.Census():
                self._clients.gateways[self] = message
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
            self.refuse(request.id, refusal.code, refusal.message)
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

    def _from_archive(self, message: wire.ToTable) -> None:
        match message:
            case wire.RoutedReply():
                self._port.router.answer(message)
            case wire.Report():
                self._clients.health = message.health
                self._clients.show()
            case wire.Command():
                self._scheduler.command(self, OPERATOR, message)
            case wire.Query():
                self._port.router.ask(self, OPERATOR, message)
            case wire.Measure():
                self.send(
                    wire.Reply(message.id, True, data=wire.raw(self._scheduler.metrics.text()))
                )
            case _:
                self.drop()
