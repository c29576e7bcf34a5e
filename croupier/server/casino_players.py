"""What casinos' players are told, and what the wallet process is."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from croupier.server import announcer
from croupier.server.balances import Balances, Waiter
from croupier.server.casino_work import FinalAnswer
from croupier.server.core import Core, Effects
from croupier.server.peer import Peer
from croupier.table import events as ev
from croupier.wire import link as wire
from croupier.wire import private


def payments_due(effects: Effects) -> wire.PaymentsDue | None:
    due: dict[str, None] = {}
    hurried = [event.player for event in effects.events if isinstance(event, ev.SlipAwaited)]
    for event in effects.events:
        if isinstance(event, ev.PaymentsOrdered):
            due |= dict.fromkeys(payment.player for payment in event.payments)
        elif isinstance(event, ev.PaymentRetried):
            hurried.append(event.payment.player)
        elif isinstance(event, ev.AccountChange):
            due[event.player] = None
    recorded = [(each.player, each.id) for each in effects.results if each.id]
    return wire.PaymentsDue(list(due), hurried, recorded) if due or hurried or recorded else None


class CasinoPlayers:
    """`gateways` are those that are linked. `send` keeps a message in order with their feeds."""

    def __init__(
        self,
        core: Core,
        gateways: Iterable[Peer],
        send: Callable[[Peer, wire.Message], None],
    ) -> None:
        self.wallet: Peer | None = None
        self.balances = Balances(self._ask)
        self._core, self._gateways, self._send = core, gateways, send
        self._wanted: dict[str, str | None] = {}
        self._feeds: defaultdict[Peer, wire.Feed] = defaultdict(wire.Feed)
        self._flushing = False

    def admit_wallet(self, wallet: Peer) -> None:
        self.wallet = wallet
        self._flush_soon()

    def tell_wallet(self, effects: Effects) -> None:
        """At once, since a player is waiting for each stake."""
        if self.wallet and (due := payments_due(effects)):
            self.wallet.send(due)

    def tell_players(self, effects: Effects) -> None:
        money, balances = self._core.state.money, self.balances
        news = {each.player for each in effects.results if balances.hear(each)}
        for final in effects.final_answers:
            player, owed = final.answer.player, 0
            if isinstance(final.answer, ev.SlipAccepted):
                news.discard(player)
                owed = money.account(player).balance
            elif not balances.is_awaited(player):
                self._answer(final, None)
                continue
            self._when_current(player, partial(self._answer, final), owed)
        for player in dict.fromkeys(each.player for each in effects.results):
            if not balances.is_awaited(player):
                if player in news:
                    self._tell_account(player, balances.known(player))
            elif balances.known(player) is not None and not money.account(player).balance:
                balances.release(player)
        self.flush()

    def notice(self, player: str, notice: Any) -> None:
        """Its `balance` is what the table owes the player. The casino's takes its place."""
        self._when_current(player, partial(self._notice, player, notice), notice.balance)

    def refresh(self, player: str, session: str | None, done: Callable[[], None]) -> None:
        def tell(balance: int | None) -> None:
            self._tell_account(player, balance)
            self.flush()
            done()

        self.balances.refresh(player, session, tell)

    def known_balance(self, player: str) -> int | None:
        """If there is none, it is asked for, and the player is told when it comes."""
        if (balance := self.balances.known(player)) is None:
            self._ask(player, None)
        return balance

    def _when_current(self, player: str, waiter: Waiter, owed: int) -> None:
        if not owed:
            self.known_balance(player)
        self.balances.when_current(player, waiter, payments_due=bool(owed))

    def _tell_account(self, player: str, balance: int | None) -> None:
        self._notice(player, announcer.account_notice(self._core.state.money, player), balance)

    def _notice(self, player: str, notice: Any, balance: int | None) -> None:
        message = wire.raw(replace(notice, balance=balance))
        for gateway in self._gateways:
            self._feeds[gateway].notices.append((player, message, 0))
        self._flush_soon()

    def _answer(self, final: FinalAnswer, balance: int | None) -> None:
        """A new answer goes to all the player's connections, as the sender's may have dropped."""
        slip, tickets = final.answer, cast(list[tuple[Peer, int]], final.tickets)
        answer = wire.raw(announcer.answer_to(slip, balance))
        for gateway, tag in tickets:
            self._feeds[gateway].answers.append((tag, answer))
        others = [answer] if final.is_new else []
        if others and isinstance(slip, ev.SlipAccepted):
            others.append(wire.raw(private.SlipChanged(slip.id, slip.coup, slip.bets, balance)))
        senders = dict(tickets)
        for gateway in self._gateways:
            spared = senders.get(gateway, 0)
            self._feeds[gateway].notices += [(slip.player, each, spared) for each in others]
        self._flush_soon()

    def _ask(self, player: str, session: str | None) -> None:
        self._wanted[player] = session or self._core.state.money.account(player).session
        self._flush_soon()

    def _flush_soon(self) -> None:
        if not self._flushing:
            self._flushing = True
            asyncio.get_running_loop().call_soon(self.flush)

    def flush(self) -> None:
        self._flushing = False
        if self.wallet and self._wanted:
            self.wallet.send(wire.BalancesWanted(list(self._wanted.items())))
            self._wanted.clear()
        while self._feeds:
            self._send(*self._feeds.popitem())
