"""Passes queries to the archive and its answers back, unread, so the table does no heavy work."""

import itertools
from typing import Final, NamedTuple

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.server.clients import Clients
from croupier.server.peer import Peer
from croupier.table.commands import Actor
from croupier.wire import link as wire

MAX_QUERIES_A_PEER: Final = 256
"""Of its watchers, and as many again of everyone else, so that watchers shut nobody out."""

_BUSY: Final = Phrase("The archive has too many questions waiting: try again.")
_OFFLINE: Final = Phrase("The archive is not running: try again in a moment.")


class _Source(NamedTuple):
    peer: Peer
    is_watcher: bool


class QueryRouter:
    def __init__(self, clients: Clients) -> None:
        self._clients = clients
        self._ids = itertools.count(1)
        self._asked: dict[int, tuple[_Source, int]] = {}
        self._waiting: dict[_Source, int] = {}

    def ask(self, peer: Peer, asker: Actor, query: wire.Query) -> None:
        source = _Source(peer, is_watcher=not asker.name)
        archive, waiting = self._clients.archive, self._waiting.get(source, 0)
        if archive is None:
            _say_offline(peer, query.id)
        elif waiting >= MAX_QUERIES_A_PEER:
            peer.refuse_with(query.id, RefusedError("busy", _BUSY))
        else:
            number = next(self._ids)
            self._asked[number], self._waiting[source] = (source, query.id), waiting + 1
            self._clients.tell_archive()  # So that the answer covers all that the asker has seen.
            archive.send(wire.RoutedQuery(number, query.query, asker))

    def answer(self, answer: wire.RoutedReply) -> None:
        if asked := self._asked.pop(answer.id, None):
            source, request = asked
            if waiting := self._waiting.pop(source) - 1:
                self._waiting[source] = waiting
            ok = answer.code is None
            reply = wire.Reply(request, ok, answer.code or "", answer.message, answer.data)
            source.peer.send(reply)

    def archive_lost(self) -> None:
        for source, request in self._asked.values():
            _say_offline(source.peer, request)
        self._asked.clear()
        self._waiting.clear()


def _say_offline(peer: Peer, request: int) -> None:
    peer.refuse_with(request, RefusedError("archive_offline", _OFFLINE))
