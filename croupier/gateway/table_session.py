"""One table, as a gateway serves it: the link to it, and everyone who has said `hello`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final, TypeAlias

import structlog

from croupier.errors import CroupierError
from croupier.gateway.admission import STOPPED, Admission
from croupier.gateway.allowance import PlayerAllowances
from croupier.gateway.attendance import Attendance
from croupier.gateway.bounds import Bounds
from croupier.gateway.cached_view import CachedView
from croupier.gateway.chat import ChatAllowances
from croupier.gateway.fan_out import Audience, Connection
from croupier.gateway.slips import SlipsInFlight
from croupier.gateway.watchers import SharedAnswers
from croupier.link.client import CutOffError, Link
from croupier.table.commands import PlaceSlip
from croupier.wire import link as wire
from croupier.wire.feed import Refused
from croupier.wire.private import Pending
from drivers.backoff import Backoff

Dial: TypeAlias = Callable[[Callable[[wire.FromTable], None]], Awaitable[Link]]
"""Opens a link to the table, given what to do with its pushes, or raises CroupierError."""

HOUSEKEEPING_S: Final = 0.25
SEEN_AT_ONCE: Final = 32

log = structlog.get_logger()


class TableSession:
    """`cached` is there once `known` is set, and keeps the last that was heard while cut off."""

    cached: CachedView

    def __init__(self, table: str, dial: Dial, bounds: Bounds) -> None:
        self.table = table
        self.known = asyncio.Event()
        self.online = False
        self.attendance = Attendance()
        self.queries = asyncio.Semaphore(bounds.queries)
        """Room for signed-in players' queries, which watchers' never take."""
        self.disputes = asyncio.Semaphore(bounds.queries)
        """Room that no query takes."""
        self.shared_answers = SharedAnswers(lambda query: self.link.query(query), bounds)
        self.allowances = PlayerAllowances(bounds, self._forward)
        self.chat = ChatAllowances(bounds)
        self.slips = SlipsInFlight(self._send)
        self.renewing = asyncio.Lock()
        """The table signs between cards, so it is asked for one token at a time."""
        self.seeing = asyncio.Semaphore(SEEN_AT_ONCE)
        """So that a rush of `seen` never fills the table's queue of commands."""
        self._dial = dial
        self._bounds = bounds
        self._link: Link | None = None
        self._audience = Audience()
        self._admission = Admission(self._audience, self._send)
        self._unsent = b""

    @property
    def ready(self) -> bool:
        return self.online and not self.cached.view.stopped

    @property
    def link(self) -> Link:
        if self._link is None or not self.online:
            raise CutOffError("This gateway is cut off from the table.")
        return self._link

    def enter(self, connection: Connection) -> None:
        self.attendance.enter(connection.player)
        if connection.player is not None:
            self.allowances.enter(connection.player, connection.heard_at)

    def admit(self, connection: Connection) -> None:
        """Once it has entered. Its `state` follows."""
        self._flush()
        self._admission.enter(connection, self.cached)

    def leave(self, connection: Connection) -> None:
        self.attendance.leave(connection.player)
        if connection.player is not None:
            self.allowances.leave(connection.player)
        self._audience.discard(connection)
        self._admission.forget(connection)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._stay_linked())
            tasks.create_task(self._housekeeping())

    async def _stay_linked(self) -> None:
        backoff, last_fault = Backoff(first_s=0.05, longest_s=1), ""
        while True:
            try:
                link = self._link = await self._dial(self._on_push)
            except CroupierError as error:
                if str(error) != last_fault:
                    log.warning("table_unreachable", table=self.table, why=str(error))
                last_fault = str(error)
            else:
                await self._follow(link)
                why = {"why": str(link.other_release)} if link.other_release else {}
                log.warning("cut_off", table=self.table, **why)
                backoff.reset()
                last_fault = ""
            await backoff.wait()

    async def _follow(self, link: Link) -> None:
        try:
            await link.closed()
        finally:
            if self.online:
                self._flush()
                self.online = False
                self.slips.abandon()
                self.shared_answers.forget()
                self._admission.close(self.cached)
            self._link = None
            await link.close()

    async def _housekeeping(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(HOUSEKEEPING_S)
            self.slips.expire(sent_before=loop.time() - self._bounds.pending_s)
            self.allowances.expire(loop.time())
            self.chat.expire(loop.time())
            if self.online and (census := self.attendance.census()):
                self._send(census)

    def _on_push(self, message: wire.FromTable) -> None:
        if isinstance(message, wire.Feed):
            if self.online:
                self._pass_on(message)
            else:
                self._attach(message)
        elif isinstance(message, wire.Joined):
            self._flush()
            self._admission.joined(message, self.cached)

    def _attach(self, first: wire.Feed) -> None:
        assert self._link is not None
        self.cached = CachedView(self._link.welcome, first)
        self.online = True
        self.attendance.start_afresh()
        self.known.set()
        self._admission.open(self.cached)
        log.info("attached", table=self.table, seq=self.cached.view.seq)

    def _pass_on(self, feed: wire.Feed) -> None:
        if feed.public:
            self.shared_answers.forget()
        was_stopped = self.cached.view.stopped
        self._unsent += self.cached.update(feed)
        stopped = self.cached.view.stopped
        if stopped and not was_stopped:
            self._unsent += STOPPED
        if feed.answers or feed.notices:
            self._flush(self.slips.private_frames(feed, self._audience))
        elif self._unsent:
            # Feeds that have queued up share one write, so a gateway that is behind catches up.
            asyncio.get_running_loop().call_soon(self._flush)
        if was_stopped and not stopped:
            self._flush()
            self._admission.requeue(self.cached)
            self._admission.open(self.cached)

    def _flush(self, private: dict[Connection, bytes] | None = None) -> None:
        public, self._unsent = self._unsent, b""
        self._audience.deliver(public, private or {})

    def _send(self, message: wire.ToTable) -> None:
        if self._link is not None:
            self._link.send(message)

    def _forward(self, connection: Connection, slip: PlaceSlip) -> None:
        room = self._bounds.slips + (0 if slip.bets else self._bounds.withdrawals)
        if not self.online:
            # It may be a slip sent again, which the table already holds.
            connection.send(Pending(slip.id))
        elif len(self.slips) >= room:
            connection.send(Refused(slip.id, "rate_limited", "The table is busy: try again."))
        else:
            self.slips.place(connection, slip)
