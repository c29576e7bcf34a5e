"""What a gateway does with each message from one client."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from typing import Final, cast

from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.gateway import cached_view, reading, upkeep
from croupier.gateway.admission import LINK_LOST
from croupier.gateway.allowance import TOO_FAST, Allowance
from croupier.gateway.fan_out import Connection
from croupier.gateway.seen import SeenNotices
from croupier.gateway.table_session import TableSession
from croupier.gateway.watchers import BUSY, TOO_MANY, Pace
from croupier.link.client import CutOffError
from croupier.table import commands
from croupier.table.commands import Actor, PlaceSlip
from croupier.wire import chat, feed
from croupier.wire.link import Chat, Reply, encode
from croupier.wire.queries import Query, read_query

_requests: Final[set[asyncio.Task[None]]] = set()


def _start(work: Coroutine[object, None, None]) -> asyncio.Task[None]:
    _requests.add(task := asyncio.create_task(work))
    task.add_done_callback(_requests.discard)
    return task


async def _within(room: asyncio.Semaphore, send: Callable[[], Awaitable[Reply]]) -> Reply:
    if room.locked():
        return BUSY
    async with room:
        return await send()


class Conversation:
    __slots__ = (
        "_allowance",
        "_connection",
        "_entered",
        "_queries",
        "_renewing",
        "_seen",
        "_session",
        "_timer",
        "_visit_id",
    )

    def __init__(self, connection: Connection, session: TableSession) -> None:
        self._connection = connection
        self._session = session
        self._entered = False
        self._queries = 0
        self._renewing = False
        self._seen = SeenNotices(connection, session)
        self._visit_id: str | None = None
        self._allowance = Allowance(connection.bounds, connection.heard_at)
        self._timer: asyncio.TimerHandle | None = asyncio.get_running_loop().call_later(
            connection.bounds.hello_s, connection.close, feed.CloseCode.NO_HELLO
        )

    def count(self, now: float) -> bool:
        """Note a frame of any kind, and say whether it is within the client's allowance."""
        connection = self._connection
        connection.heard_at = now
        if self._allowance.spend(1, now):
            return True
        if self._allowance.overdrawn > connection.bounds.flood:
            connection.close(feed.CloseCode.FLOOD)
        return False

    def hear(self, text: str | bytes, *, allowed: bool) -> feed.Hello | feed.Query | None:
        """Act on a frame, unless it is for `greet`, or is a watcher's for `query_in_turn`."""
        message = reading.read(text)
        if isinstance(message, feed.Slip) and (player := self._connection.player):
            self._place(player, message)  # The player's own allowance decides.
        elif not allowed:
            self._refuse(message, "rate_limited", TOO_FAST)
        elif isinstance(message, feed.Slip):
            self._refuse(message, "not_signed_in", "Sign in to bet.")
        elif isinstance(message, feed.Hello):
            if not self._entered:
                return message
            self._refuse(message, "bad_message", "Say hello only once on a connection.")
        elif isinstance(message, feed.Ping):
            self._connection.send(feed.Pong(message.id, cached_view.now()))
        elif isinstance(message, feed.Query):
            if self._connection.player is None:
                return message
            self._query(message)
        elif isinstance(message, feed.Dispute):
            self._dispute(message)
        elif isinstance(message, feed.Chat):
            self._chat(message)
        elif isinstance(message, feed.Seen):
            if self._seen.add(message.id):
                _start(self._seen.pass_on())
        elif isinstance(message, feed.Refresh | feed.Renew):
            self._keep_up(message)
        else:
            self._connection.send(message)
        return None

    async def greet(self, hello: feed.Hello, hellos: asyncio.Semaphore) -> None:
        """`hellos` admits a few at each turn of the loop, so that events still flow in a rush."""
        connection, session = self._connection, self._session
        self._stop_timer()
        if not session.known.is_set():
            connection.write(LINK_LOST)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(session.known.wait(), connection.bounds.hello_s)
        if not session.known.is_set():
            connection.close(feed.CloseCode.TRY_AGAIN)
            return
        async with hellos:
            if hello.token:
                self._sign_in(hello.token)
            connection.after, connection.epoch = hello.after, hello.epoch
            self._entered = True
            session.enter(connection)
            await asyncio.sleep(0)
        await upkeep.wait_for_balance(connection, session)
        connection.waiter = greeted = asyncio.get_running_loop().create_future()
        session.admit(connection)
        await greeted

    async def query_in_turn(self, query: feed.Query, pace: Pace) -> None:
        if await pace.wait():
            self._query(query)
        else:
            self._refuse(query, "rate_limited", TOO_MANY)

    def end(self) -> None:
        self._stop_timer()
        if self._entered:
            self._session.leave(self._connection)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _sign_in(self, token: str) -> None:
        try:
            signed_in = self._session.cached.verifier.sign_in(token)
        except RefusedError as fault:
            reason = cast(feed.SignInFault, fault.code)
            self._connection.send(feed.Refused(None, "not_signed_in", fault.message, reason))
        else:
            self._connection.signed_in, self._connection.player = signed_in, signed_in.account
            self._visit_id = signed_in.visit.session if signed_in.visit else None

    def _place(self, player: str, slip: feed.Slip) -> None:
        bets = tuple([Bet(w.on, w.stake, w.insured, w.prison, w.total) for w in slip.bets])
        placed = PlaceSlip(player, slip.id, slip.coup, bets, slip.replaces, self._visit_id)
        self._session.allowances[player].place(self._connection, placed)

    def _query(self, query: feed.Query) -> None:
        player = self._connection.player
        try:
            parsed = read_query(encode(query.query), Actor(player or "", "player"))
        except RefusedError as fault:
            self._refuse(query, fault.code, fault.message)
        except RecursionError:
            self._refuse(query, "bad_query", "That query is nested too deeply.")
        else:
            if self._queries >= self._connection.bounds.queries_each:
                self._refuse(query, "rate_limited", TOO_MANY)
            else:
                self._queries += 1
                _start(self._pass_reply(query, self._ask(parsed)))

    async def _ask(self, query: Query) -> Reply:
        session, player = self._session, self._connection.player
        try:
            if player is None:
                return await session.shared_answers.reply_to(query)
            return await _within(session.queries, lambda: session.link.query(query, player=player))
        finally:
            self._queries -= 1

    def _dispute(self, dispute: feed.Dispute) -> None:
        if (player := self._connection.player) is None:
            self._refuse(dispute, "not_signed_in", "Sign in to query a coup.")
            return
        if not self._session.allowances[player].spend_on_dispute(self._connection.heard_at):
            self._refuse(dispute, "rate_limited", TOO_FAST)
            return
        command = commands.Dispute(dispute.coup, dispute.text)
        session = self._session
        reply = _within(session.disputes, lambda: session.link.command(command, player=player))
        _start(self._pass_reply(dispute, reply))

    def _chat(self, said: feed.Chat) -> None:
        session, player = self._session, self._connection.player
        if player is None:
            return self._refuse(said, "not_signed_in", "Sign in to write to the table.")
        if not session.cached.info.chat:
            return self._refuse(said, "chat_off", chat.OFF)
        try:
            text = session.chat.admit(player, said.text, self._connection.heard_at)
        except RefusedError as fault:
            return self._refuse(said, fault.code, fault.message)

        async def pass_on() -> Reply:
            return await session.link.request(lambda number: Chat(number, player, said.id, text))

        _start(self._pass_reply(said, pass_on()))
        return None

    def _keep_up(self, request: feed.Refresh | feed.Renew) -> None:
        connection, session = self._connection, self._session
        if (signed_in := connection.signed_in) is None:
            self._refuse(request, "not_signed_in", "Sign in first.")
        elif not session.allowances[signed_in.account].spend_on_upkeep(connection.heard_at):
            self._refuse(request, "rate_limited", TOO_FAST)
        elif isinstance(request, feed.Refresh):
            _start(upkeep.refresh(request, signed_in, connection, session))
        elif self._renewing:
            self._refuse(request, "rate_limited", "A renewal is under way.")
        else:
            self._renewing = True
            renewal = _start(upkeep.renew(request, signed_in, connection, session))
            renewal.add_done_callback(self._renewal_ended)

    def _renewal_ended(self, _: object) -> None:
        self._renewing = False

    async def _pass_reply(
        self, request: feed.Query | feed.Dispute | feed.Chat, coming: Awaitable[Reply]
    ) -> None:
        try:
            reply = await coming
        except CutOffError as fault:
            self._refuse(request, "cut_off", str(fault))
        else:
            passed_on = feed.Answer(request.id, reply.ok, reply.code, reply.message, reply.data)
            self._connection.send(passed_on)

    def _refuse(
        self, message: feed.ClientMessage | feed.Refused | feed.Answer, code: str, why: str
    ) -> None:
        if isinstance(message, feed.Query | feed.Dispute | feed.Chat | feed.Answer):
            self._connection.send(feed.Answer(message.id, ok=False, code=code, message=why))
        else:
            given_id = None if isinstance(message, feed.Hello) else message.id
            self._connection.send(feed.Refused(given_id, code, why))
