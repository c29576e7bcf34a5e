"""The client's side of the link's protocol, for one connection. It does no I/O and has no clock.

Write the bytes that `hello`, `send` and the requests return. Give what arrives to `receive_data`,
and then call `next_event` until it returns None.

    State      Left by     For        Meanwhile
    greeting   a Welcome   open       only `hello` may be sent
    open       `close`     closed     requests, replies and pushes
    closed                            nothing is sent or heard

Each request carries a waiter of the caller's choosing. It comes back once: with the reply, or else
from `close`.
"""

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Generic, Literal, TypeVar

import msgspec

from croupier import __version__
from croupier.errors import CroupierError
from croupier.table.commands import Command
from croupier.wire import link as wire
from croupier.wire.releases import release_of
from croupier.wire.views import StaffView

Waiter = TypeVar("Waiter")

_SHOWN: Final = b'{"type":"shown"'


class ProtocolError(CroupierError):
    """The other end is not a table. The session must be closed."""


class ReleaseError(ProtocolError):
    """The table is of another release, and has sent what this one cannot read."""

    def __init__(self, release: str) -> None:
        super().__init__(
            f"The table runs Croupier {release}, and this is {__version__}: "
            f"use {release} here, or the same release on both."
        )
        self.release = release


@dataclass(frozen=True, slots=True)
class Replied(Generic[Waiter]):
    waiter: Waiter
    reply: wire.Reply


class Session(Generic[Waiter]):
    def __init__(self) -> None:
        self.state: Literal["greeting", "open", "closed"] = "greeting"
        self.view: StaffView | None = None
        """The latest that staff were sent. Each new one is also an event, a `Shown`."""
        self._release: str | None = None
        self._ids = itertools.count(1)
        self._waiting: dict[int, Waiter] = {}
        self._partial = bytearray()
        self._lines: deque[bytes] = deque()
        self._reply_due: wire.Reply | None = None

    @property
    def is_waiting(self) -> bool:
        """For the reply to any request."""
        return bool(self._waiting)

    def hello(self, hello: wire.Hello) -> bytes:
        assert self.state == "greeting"
        return wire.line(hello)

    def send(self, message: wire.ToTable) -> bytes:
        assert self.state == "open"
        return wire.line(message)

    def request(self, waiter: Waiter, build: Callable[[int], wire.ToTable]) -> bytes:
        """The message that `build` makes for a fresh id."""
        number = next(self._ids)
        data = self.send(build(number))
        self._waiting[number] = waiter
        return data

    def sign_in(self, waiter: Waiter, name: str, pin: str) -> bytes:
        return self.request(waiter, lambda n: wire.SignIn(n, name, pin))

    def command(
        self, waiter: Waiter, command: Command, step: int | None = None, player: str | None = None
    ) -> bytes:
        """It names the step of the latest view, unless told another."""
        if step is None and self.view is not None:
            step = self.view.step
        return self.request(waiter, lambda n: wire.Command(n, wire.raw(command), step, player))

    def query(self, waiter: Waiter, query: object, player: str | None = None) -> bytes:
        return self.request(waiter, lambda n: wire.Query(n, wire.raw(query), player))

    def give_up(self, waiter: Waiter) -> None:
        """Its reply, if one still comes, is dropped."""
        self._waiting = {n: each for n, each in self._waiting.items() if each is not waiter}

    def close(self) -> list[Waiter]:
        """Returns those still waiting, whose requests may or may not have been done."""
        self.state = "closed"
        waiting, self._waiting = self._waiting, {}
        return list(waiting.values())

    def receive_data(self, data: bytes) -> None:
        *lines, rest = data.split(b"\n")
        if lines:
            lines[0] = b"".join((self._partial, lines[0]))
            self._partial.clear()
            self._lines += lines
        self._partial += rest

    def next_event(self) -> wire.FromTable | Replied[Waiter] | None:
        """The `Welcome`, and then pushes and replies in order. Raises ProtocolError."""
        while self.state != "closed" and (message := self._next_message()):
            if isinstance(message, wire.Reply):
                if message.state and (self.view is None or message.state.step > self.view.step):
                    # First the view, so that whoever gets the reply finds the view up to date.
                    self._reply_due, message = message, wire.Shown(message.state)
                elif message.id in self._waiting:
                    return Replied(self._waiting.pop(message.id), message)
                else:
                    continue
            if isinstance(message, wire.Shown):
                self.view = message.state
            return message
        return None

    def _next_message(self) -> wire.FromTable | None:
        if reply := self._reply_due:
            self._reply_due = None
            return reply
        if not self._lines:
            if len(self._partial) > wire.MAX_LINE:
                raise ProtocolError(f"A line is longer than {wire.MAX_LINE} bytes.")
            return None
        line = self._lines.popleft()
        while self._lines and line.startswith(_SHOWN) and self._lines[0].startswith(_SHOWN):
            line = self._lines.popleft()  # Of a burst of views, only the last is worth decoding.
        if self.state == "greeting":
            self._release = release_of(line, "welcome")
        try:
            message = wire.read_from_table(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            if self._release and self._release != __version__:
                raise ReleaseError(self._release) from None
            raise ProtocolError("A line is not a message of the link.") from None
        if self.state == "greeting" and not isinstance(message, wire.Welcome):
            raise ProtocolError("A table sends its welcome first.")
        self.state = "open"
        return message
