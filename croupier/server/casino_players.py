"""What casinos' players are told, and what the wallet process is."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from croupier.money.payments import Result
from croupier.server import announcer
from croupier.server.balances import MOST_KNOWN, Balances, Waiter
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
        self._unanswered: OrderedDict[str, str | None] = OrderedDict()
        """The balances that a new wallet process must be asked for, with each player's session."""
        self._feeds: defaultdict[Peer, wire.Feed] = defaultdict(wire.Feed)
        self._flushing = False

    def admit_wallet(self, wallet: Peer) -> None:
        self.wallet, self._wanted = wallet, dict(self._unanswered)
        self._flush_soon()

    def tell_wallet(self, effects: Effects) -> None:
        """At once, since a player is waiting for each stake."""
        if self.wallet and (due := payments_due(effects)):
            self.wallet.send(due)

    def hear(self, results: list[Result]) -> set[str]:
        """Before any notice of the same step. Gives the players whose balance is news."""
        return {each.player for each in results if self._hear(each)}

    def tell_players(self, effects: Effects, news: set[str]) -> None:
        balances = self.balances
        for final in effects.final_answers:
            player, owed = final.answer.player, 0
            if isinstance(final.answer, ev.SlipAccepted):
                news.discard(player)
                owed = self._on_its_way(player)
            elif not balances.is_awaited(player):
                self._answer(final, None)
                continue
            self._when_current(player, partial(self._answer, final), payments_due=bool(owed))
        for player in dict.fromkeys(each.player for each in effects.results):
            if balances.is_awaited(player):
                self._release_if_current(player)
            elif player in news:
                self._tell_account(player, balances.known(player))
        self.flush()

    def notice(self, player: str, notice: Any) -> None:
        """Its `balance` is what the table owes the player. The casino's takes its place."""
        # A lost round's finish brings a balance too, which play at another table may have changed.
        is_ending = (
            isinstance(notice, private.Settled) and notice.revision == 1 and not notice.prison
        )
        is_due = is_ending or bool(notice.balance)
        self._when_current(player, partial(self._notice, player, notice), payments_due=is_due)
        if isinstance(notice, private.BalanceChanged) and self.balances.is_awaited(player):
            self._release_if_current(player)  # No result follows a block, a write-off or a netting.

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

    def _hear(self, result: Result) -> bool:
        if result.balance is None:  # The wallet process goes on to ask for it.
            self._expect(result.player, None)
        else:
            self._unanswered.pop(result.player, None)
        return self.balances.hear(result)

    def _release_if_current(self, player: str) -> None:
        balances = self.balances
        if balances.known(player) is not None and not (
            balances.waits_for_payments(player) and self._on_its_way(player)
        ):
            balances.release(player)

    def _on_its_way(self, player: str) -> int:
        """What the table owes a player, less what waits for a supervisor."""
        if not (owed := self._core.state.money.account(player).balance):
            return 0
        unpaid = self._core.journal.unpaid(player)
        return owed - sum(each.payment.to_casino for each in unpaid if each.status != "waiting")

    def _when_current(self, player: str, waiter: Waiter, *, payments_due: bool) -> None:
        if not payments_due:
            self.known_balance(player)
        self.balances.when_current(player, waiter, payments_due=payments_due)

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
        session = self._expect(player, session)
        if self.wallet:
            self._wanted[player] = session
            self._flush_soon()

    def _expect(self, player: str, session: str | None) -> str | None:
        """Gives the newest of their sessions."""
        session = session or self._unanswered.get(player)
        self._unanswered[player] = session = (
            session or self._core.state.money.account(player).session
        )
        if len(self._unanswered) > MOST_KNOWN:
            self._unanswered.popitem(last=False)
        return session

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
