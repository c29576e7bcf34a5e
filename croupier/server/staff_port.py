"""The staff link: signing in, and giving each command to the core under its sender's name."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Final

import structlog

from croupier.auth.roster import LockedOutError, Person, Roster
from croupier.errors import CroupierError, RefusedError
from croupier.server import first_release, staff_commands
from croupier.server.peer import Peer
from croupier.server.query_router import QueryRouter
from croupier.server.roster_changes import roster_changes
from croupier.server.scheduler import Scheduler
from croupier.table import events as ev
from croupier.table.commands import Actor, ListStaff, StaffCommand
from croupier.wire import link as wire
from croupier.wire.times import now_ms
from croupier.wire.views import TableInfo

MAX_CONNECTIONS: Final = 128
WRONG_PIN_DELAY_S: Final = 0.25
"""Wrong attempts wait their turn for this long each, which bounds what they add to the journal."""

_log = structlog.get_logger()


class StaffPort:
    def __init__(
        self,
        scheduler: Scheduler,
        router: QueryRouter,
        roster: Roster,
        info: TableInfo,
        *,
        has_clips: bool,
    ) -> None:
        self.scheduler, self.router = scheduler, router
        self._roster, self._info = roster, info
        self._people: dict[str, Person] = {}
        self._roster_stamp: object = None
        self._has_clips = has_clips
        self._welcomed: wire.Welcome | None = None
        self.peers: dict[StaffPeer, None] = {}
        # Hashing lets go of the interpreter, so this thread does not hold up the cards.
        self._hasher = ThreadPoolExecutor(1, "sign-in")
        self._wrong_attempts = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._hasher.shutdown(cancel_futures=True)
        for peer in self.peers:
            peer.transport.close()

    @property
    def is_swamped(self) -> bool:
        return len(self._tasks) >= MAX_CONNECTIONS

    def admit(self, peer: "StaffPeer") -> None:
        self.peers[peer] = None
        if len(self.peers) > MAX_CONNECTIONS:
            next(each for each in self.peers if each.person is None).drop()

    def welcome(self) -> wire.Welcome:
        staff = [wire.Member(p.name, p.role) for p in self._people.values() if p.enabled]
        return wire.Welcome(self._info, tuple(staff), clips=self._has_clips)

    def review_roster(self) -> None:
        """Record any change to the staff, and sign out whoever it concerns."""
        before, now = self._people, now_ms()
        # A lock ends without a change to the file.
        lock_has_ended = any(0 < person.locked_until <= now for person in before.values())
        try:
            if (stamp := self._roster.stamp()) == self._roster_stamp and not lock_has_ended:
                return
            self._people = {person.name: person for person in self._roster.everyone()}
        except (CroupierError, OSError) as error:
            _log.warning("the staff list cannot be read", cause=str(error))
            return
        self._roster_stamp = stamp
        for actor, decision in roster_changes(before, self._people):
            self.scheduler.record(decision, by=actor)
        welcome = self.welcome()
        is_news, self._welcomed = welcome != self._welcomed, welcome
        for peer in self.peers:
            if peer.person is not None and not self._still_holds(peer.person):
                peer.sign_out()
            elif is_news and peer.greeted and peer.takes_welcomes:
                peer.send(welcome)

    def _still_holds(self, then: Person) -> bool:
        # A lock-out does not count: someone else's wrong guesses must not stop a coup.
        now = self._people.get(then.name)
        return (
            now is not None and bool(now.enabled) and (now.role, now.pins) == (then.role, then.pins)
        )

    def sign_in(self, peer: "StaffPeer", request: wire.SignIn) -> None:
        peer.signing_in = True
        self._start(self._sign_in(peer, request))

    def manage(self, peer: "StaffPeer", by: str, request: int, command: StaffCommand) -> None:
        if self.is_swamped:
            peer.refuse(request, "busy", "The table has too many requests waiting: try again.")
        else:
            self._start(self._manage(peer, by, request, command))

    async def _manage(self, peer: Peer, by: str, request: int, command: StaffCommand) -> None:
        if not isinstance(command, ListStaff):
            if self.scheduler.core.stopped:
                peer.refuse_with(request, self.scheduler.core.stop_refusal)
                return
            change = partial(staff_commands.carry_out, self._roster, command, by)
            try:
                await asyncio.get_running_loop().run_in_executor(self._hasher, change)
            except RefusedError as refusal:
                peer.refuse_with(request, refusal)
                return
            except CroupierError as error:
                peer.refuse(request, "unavailable", str(error))
                return
            self._review_now()
            await self.scheduler.until_released()
        present = {each.person.name for each in self.peers if each.person}
        listed = wire.raw(staff_commands.staff_list(self._people.values(), present))
        peer.send(wire.Reply(request, True, data=listed, state=self.scheduler.clients.staff_view()))

    def _review_now(self) -> None:
        """The stamp can miss the second of two changes within one tick of the clock."""
        self._roster_stamp = None
        self.review_roster()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _sign_in(self, peer: "StaffPeer", request: wire.SignIn) -> None:
        check = partial(self._roster.sign_in, request.name, request.pin)
        try:
            person = await asyncio.get_running_loop().run_in_executor(self._hasher, check)
        except RefusedError as refusal:
            await self._turn_away(peer, request, refusal)
        except CroupierError as error:
            await self._turn_away(peer, request, RefusedError("unavailable", str(error)))
        else:
            self.scheduler.record(lambda _: [ev.SignInTried(person.name, address=peer.address)])
            peer.signed_in(person, request.id)
            self._roster_stamp = None  # The list may have changed while the PIN was checked.
        peer.signing_in = False

    async def _turn_away(self, peer: Peer, request: wire.SignIn, refusal: RefusedError) -> None:
        self.scheduler.record(lambda _: [ev.SignInTried(request.name, refusal.code, peer.address)])
        if isinstance(refusal, LockedOutError):
            locked = ev.StaffLocked(refusal.name, refusal.until, peer.address)
            self.scheduler.record(lambda _: [locked])
            self._review_now()
        _log.warning("a sign-in was refused", name=request.name, code=refusal.code)
        async with self._wrong_attempts:
            await asyncio.sleep(WRONG_PIN_DELAY_S)
        peer.refuse_with(request.id, refusal)


class StaffPeer(Peer):
    def __init__(self, port: StaffPort) -> None:
        super().__init__()
        self._port, self._clients = port, port.scheduler.clients
        self.person: Person | None = None
        self.signing_in = self._wants_chat = False

    @property
    def takes_welcomes(self) -> bool:
        """A client of the first release takes another only while it is signed out."""
        return self in self._clients.screens or (self.person is None and not self.signing_in)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._port.admit(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._port.peers.pop(self, None)
        self._clients.forget(self)

    def greet(self, hello: wire.Hello) -> None:
        self.greeted = False  # Or the review might welcome this peer too.
        self._port.review_roster()
        self.greeted = True
        self._wants_chat = hello.chat
        self.send(self._port.welcome())
        self._clients.admit_screen(self, hello)

    def handle(self, message: wire.ToTable) -> None:
        if isinstance(message, wire.SignIn):
            self._ask_to_sign_in(message)
        elif isinstance(message, (wire.Command, wire.Query)):
            self._request(message)
        else:
            self.drop()

    def _ask_to_sign_in(self, request: wire.SignIn) -> None:
        if self.signing_in or self._port.is_swamped:
            self.refuse(request.id, "busy", "Another sign-in is under way: try again.")
            return
        rules = self._port.scheduler.core.state.rules
        if self.is_first_release and not first_release.suits_its_screens(rules):
            self.refuse(request.id, "other_release", first_release.NEEDS)
            return
        self.person = None
        self._clients.forget(self)
        self._port.sign_in(self, request)

    def _request(self, message: wire.Command | wire.Query) -> None:
        self._port.review_roster()
        if self.person is None:
            self.refuse(message.id, "not_signed_in", "You are not signed in.")
            return
        actor = Actor(self.person.name, self.person.role)
        if isinstance(message, wire.Query):
            self._port.router.ask(self, actor, message)
        elif command := staff_commands.read(message, actor):
            self._port.manage(self, actor.name, message.id, command)
        else:
            self._port.scheduler.command(self, actor, message)

    def signed_in(self, person: Person, request: int) -> None:
        if self.transport.is_closing():
            return
        self.person = person
        self._clients.admit_staff(self, person.role)
        view = self._clients.staff_view()
        self.send(wire.Shown(view))
        member = wire.Member(person.name, person.role)
        self.send(wire.Reply(request, True, data=wire.raw(member), state=view))
        if self._wants_chat and person.role == "croupier":
            self._clients.chat.admit_console(self)

    def sign_out(self) -> None:
        """The link closes, after the refusal of any request that is being read just now."""
        self.person = None
        self._clients.forget(self)
        asyncio.get_running_loop().call_soon(self.transport.close)
