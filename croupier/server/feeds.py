"""What the gateways are told, in the order in which it became durable."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final, cast

from msgspec import Raw

from croupier.money.accounts import SEPARATOR
from croupier.money.settlement import in_entries
from croupier.server.casino_players import CasinoPlayers
from croupier.server.core import Core, Effects
from croupier.server.peer import Peer
from croupier.server.slices import SlicedWork
from croupier.table import events as ev
from croupier.wire import link as wire
from croupier.wire import private

_WITH_BALANCE: Final = (private.Settled, private.BalanceChanged)


class Feeds:
    """The notices of a large coup are made a few at a time, so a card can come in between."""

    def __init__(self, core: Core, gateways: Iterable[Peer]) -> None:
        self.casino_players = CasinoPlayers(core, gateways, self.send)
        self._unsent = SlicedWork()

    def tell(self, gateways: list[Peer], effects: Effects, view: Raw) -> None:
        self._unsent.add(_tell(gateways, effects, view, self.casino_players))

    def send(self, gateway: Peer, message: wire.Message) -> None:
        self._unsent.add(_send(gateway, message))


def _send(gateway: Peer, message: wire.Message) -> Iterator[None]:
    gateway.send(message)
    yield from ()


def _tell(
    gateways: list[Peer], effects: Effects, view: Raw, at_casinos: CasinoPlayers
) -> Iterator[None]:
    encode, public = wire.encode, [Raw(body) for body in effects.public]
    notices: list[tuple[str, Raw, int]] = []
    news = at_casinos.hear(effects.results)
    for part, some in enumerate(in_entries(chain.from_iterable(effects.notices))):
        if part:
            yield
        for player, notice in some:
            if SEPARATOR in player and isinstance(notice, _WITH_BALANCE):
                at_casinos.notice(player, notice)
            else:
                notices.append((player, Raw(encode(notice)), 0))
    if effects.answers:
        _answer(gateways, effects, wire.Feed(public, view, [], notices))
    elif public or notices or view is not wire.NULL:
        line = wire.line(wire.Feed(public, view, [], notices))
        for gateway in gateways:
            gateway.write(line)
    if effects.results or effects.final_answers:
        at_casinos.tell_players(effects, news)


def _answer(gateways: list[Peer], effects: Effects, feed: wire.Feed) -> None:
    encode = wire.encode
    answers = cast(list[tuple[tuple[Peer, int], private.Private]], effects.answers)
    slips = [
        (e.player, Raw(encode(private.SlipChanged(e.id, e.coup, e.bets, e.balance))), ticket)
        for ticket, e in cast(list[tuple[tuple[Peer, int], ev.SlipAccepted]], effects.new_slips)
    ]
    for gateway in gateways:
        own = [(tag, Raw(encode(each))) for (by, tag), each in answers if by is gateway]
        others = [(who, slip, tag if by is gateway else 0) for who, slip, (by, tag) in slips]
        gateway.send(wire.Feed(feed.public, feed.view, own, feed.notices + others))
