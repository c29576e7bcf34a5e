"""The staff link: signing in, and giving each command to the core under its sender's name."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Final

import structlog

from croupier.auth.roster import Person, Roster
from croupier.errors import CroupierError, RefusedError
from croupier.server.peer import Peer
from croupier.server.query_router import QueryRouter
from croupier.server.scheduler import Scheduler
from croupier.table import events as ev
from croupier.table import system
from croupier.table.commands import Actor
from croupier.wire import link as wire
from croupier.wire.views import TableInfo

MAX_CONNECTIONS: Final = 128
WRONG_PIN_DELAY_S: Final = 0.25
"""Wrong attempts wait their turn for this long each, which bounds what they add to the journal."""

_log = structlog.get_logger()


class StaffPort:
    def __init__(
        self, scheduler: Scheduler, router: QueryRouter, roster: Roster, info: TableInfo
    ) -> None:
        self.scheduler, self.router = scheduler, router
        self._roster, self._info = roster, info
        self._people: dict[str, Person] = {}
        self._roster_stamp: object = None
        self.peers: dict[StaffPeer, None] = {}
        # Hashing lets go of the interpreter, so this thread does not hold up the cards.
        self._hasher = ThreadPoolExecutor(1, "sign-in")
        self._wrong_attempts = asyncio.Lock()
        self._sign_ins: set[asyncio.Task[None]] = set()

    def close(self) -> None:
        for task in self._sign_ins:
            task.cancel()
        self._hasher.shutdown(cancel_futures=True)
        for peer in self.peers:
            peer.transport.close()

    @property
    def is_swamped(self) -> bool:
        return len(self._sign_ins) >= MAX_CONNECTIONS

    def admit(self, peer: "StaffPeer") -> None:
        self.peers[peer] = None
        if len(self.peers) > MAX_CONNECTIONS:
            next(each for each in self.peers if each.person is None).drop()

    def welcome(self) -> wire.Welcome:
        staff = [wire.Member(p.name, p.role) for p in self._people.values() if p.enabled]
        return wire.Welcome(self._info, tuple(staff))

    def review_roster(self) -> None:
        """Record any change to the staff, and sign out whoever it concerns."""
        try:
            if (stamp := self._roster.stamp()) == self._roster_stamp:
                return
            self._people = {person.name: person for person in self._roster.everyone()}
        except (CroupierError, OSError) as error:
            _log.warning("the staff list cannot be read", cause=str(error))
            return
        self._roster_stamp = stamp
        roster = {p.name: f"{p.role}, {p.status}, PIN {p.pins}" for p in self._people.values()}
        self.scheduler.record(partial(system.change_roster, roster=roster))
        for peer in self.peers:
            if peer.person is None and peer.greeted and not peer.signing_in:
                peer.send(self.welcome())
            elif peer.person is not None and not self._still_holds(peer.person):
                peer.sign_out()

    def _still_holds(self, then: Person) -> bool:
        # A lock-out does not count: someone else's wrong guesses must not stop a coup.
        now = self._people.get(then.name)
        return (
            now is not None and bool(now.enabled) and (now.role, now.pins) == (then.role, then.pins)
        )

    def sign_in(self, peer: "StaffPeer", request: wire.SignIn) -> None:
        peer.signing_in = True
        task = asyncio.create_task(self._sign_in(peer, request))
        self._sign_ins.add(task)
        task.add_done_callback(self._sign_ins.discard)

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
        _log.warning("a sign-in was refused", name=request.name, code=refusal.code)
        async with self._wrong_attempts:
            await asyncio.sleep(WRONG_PIN_DELAY_S)
        peer.refuse(request.id, refusal.code, refusal.message)


class StaffPeer(Peer):
    def __init__(self, port: StaffPort) -> None:
        super().__init__()
        self._port, self._clients = port, port.scheduler.clients
        self.person: Person | None = None
        self.signing_in = False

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
        self.send(self._port.welcome())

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
        self.person = None
        self._clients.forget(self)
        self._port.sign_in(self, request)

    def _request(self, message: wire.Command | wire.Query) -> None:
        self._port.review_roster()
        if self.person is None:
            self.refuse(message.id, "not_signed_in", "You are not signed in.")
        elif isinstance(message, wire.Command):
            self._port.scheduler.command(self, Actor(self.person.name, self.person.role), message)
        else:
            self._port.router.ask(self, Actor(self.person.name, self.person.role), message)

    def signed_in(self, person: Person, request: int) -> None:
        if self.transport.is_closing():
            return
        self.person = person
        self._clients.staff.add(self)
        view = self._clients.staff_view()
        self.send(wire.Shown(view))
        member = wire.Member(person.name, person.role)
        self.send(wire.Reply(request, True, data=wire.raw(member), state=view))

    def sign_out(self) -> None:
        """The link closes, after the refusal of any request that is being read just now."""
        self.person = None
        self._clients.forget(self)
        asyncio.get_running_loop().call_soon(self.transport.close)
