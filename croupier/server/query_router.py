"""Passes queries to the archive and its answers back, unread, so the table does no heavy work."""

import itertools
from typing import Final

from croupier.server.clients import Clients
from croupier.server.peer import Peer
from croupier.table.commands import Actor
from croupier.wire import link as wire

MAX_QUERIES_A_PEER: Final = 256


class QueryRouter:
    def __init__(self, clients: Clients) -> None:
        self._clients = clients
        self._ids = itertools.count(1)
        self._asked: dict[int, tuple[Peer, int]] = {}
        self._waiting: dict[Peer, int] = {}

    def ask(self, peer: Peer, asker: Actor, query: wire.Query) -> None:
        archive, waiting = self._clients.archive, self._waiting.get(peer, 0)
        if archive is None:
            _say_offline(peer, query.id)
        elif waiting >= MAX_QUERIES_A_PEER:
            peer.refuse(query.id, "busy", "The archive has too many questions waiting: try again.")
        else:
            number = next(self._ids)
            self._asked[number], self._waiting[peer] = (peer, query.id), waiting + 1
            self._clients.tell_archive()  # So that the answer covers all that the asker has seen.
            archive.send(wire.RoutedQuery(number, query.query, asker))

    def answer(self, answer: wire.RoutedReply) -> None:
        if asked := self._asked.pop(answer.id, None):
            peer, request = asked
            if waiting := self._waiting.pop(peer) - 1:
                self._waiting[peer] = waiting
            ok = answer.code is None
            peer.send(wire.Reply(request, ok, answer.code or "", answer.message, answer.data))

    def archive_lost(self) -> None:
        for peer, request in self._asked.values():
            _say_offline(peer, request)
        self._asked.clear()
        self._waiting.clear()


def _say_offline(peer: Peer, request: int) -> None:
    peer.refuse(request, "archive_offline", "The archive is not running: try again in a moment.")
