"""Chat at the table: lines go to the office to be kept, and from there to the consoles.

None of it passes through the core, so no text reaches the journal, and no card waits for a write.
"""

import asyncio
import itertools
from collections.abc import Callable, Iterable
from functools import partial
from typing import Final, TypeAlias

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.server.core import Core
from croupier.server.peer import Peer
from croupier.server.throttle import Throttle
from croupier.table import events as ev
from croupier.wire import chat
from croupier.wire import link as wire
from croupier.wire.chat import ChatLine

MAX_WAITING: Final = 256
MAX_LINES: Final = 20
MAX_LINES_EACH: Final = 5
OFFERED_S: Final = 300.0
"""How long consoles are offered a line, unless it is erased sooner."""
SHOWN_EVERY_S: Final = 0.25

_OFFLINE: Final = Phrase("The office, which keeps the chat, is not running: try again.")

_Then: TypeAlias = Callable[[wire.ChatDone | RefusedError], object]


class ChatRelay:
    def __init__(self, core: Core, office: Callable[[], Peer | None]) -> None:
        self.keep_s = 0.0
        """The setting. With none, there is no chat."""
        self.consoles: set[Peer] = set()
        self._core, self._office = core, office
        self._ids = itertools.count(1)
        self._waiting: dict[int, _Then] = {}
        self._lines: list[ChatLine] = []
        self._offered: set[int] = set()
        self._show_soon = Throttle(self._show, SHOWN_EVERY_S)

    def admit_console(self, console: Peer) -> None:
        self.consoles.add(console)
        console.send(wire.ChatShown(self._lines))

    def hear(self, gateway: Peer, said: wire.Chat) -> None:
        if not self.keep_s:
            gateway.refuse(said.id, "chat_off", chat.OFF)
        elif self._is_muted(said.player):
            gateway.refuse(said.id, "muted", "A supervisor has muted you at this table.")
        elif len(self._waiting) >= MAX_WAITING:
            gateway.refuse(said.id, "rate_limited", chat.BUSY)
        else:
            keep = partial(wire.KeepChat, player=said.player, ref=said.ref, text=said.text)
            self._ask(keep, partial(self._kept, gateway, said.id))

    def erase(self, player: str, then: Callable[[object], object]) -> None:
        """`then` gets the reply's data, or its refusal."""

        def erased(done: wire.ChatDone | RefusedError) -> None:
            self._take_down(lambda line: line.account == player)
            then(done if isinstance(done, RefusedError) else chat.Erased(done.erased))

        self._ask(partial(wire.EraseChat, player=player), erased)

    def notice(self, events: Iterable[ev.Event]) -> None:
        if self._lines and (muted := {e.player for e in events if type(e) is ev.Muted and e.on}):
            self._take_down(lambda line: line.account in muted)

    def answer(self, done: wire.ChatDone) -> None:
        if then := self._waiting.pop(done.id, None):
            then(RefusedError(done.code, done.message) if done.code else done)

    def office_lost(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for then in waiting.values():
            then(RefusedError("chat_offline", _OFFLINE))

    def _is_muted(self, player: str) -> bool:
        return self._core.state.money.account(player).muted

    def _ask(self, build: Callable[[int], wire.Message], then: _Then) -> None:
        if (office := self._office()) is None:
            then(RefusedError("chat_offline", _OFFLINE))
        else:
            self._waiting[number := next(self._ids)] = then
            office.send(build(number))

    def _kept(self, gateway: Peer, request: int, done: wire.ChatDone | RefusedError) -> None:
        if isinstance(done, RefusedError):
            gateway.refuse_with(request, done)
            return
        # A repeat is offered only if its first answer was lost on the way here.
        line, left_s = done.line, min(OFFERED_S, self.keep_s) - done.age_s
        if line and left_s > 0 and line.number not in self._offered:
            self._offered.add(line.number)
            asyncio.get_running_loop().call_later(left_s, self._withdraw, line.number)
            if not self._is_muted(line.account):
                self._offer(line)
        gateway.send(wire.Reply(request, True))

    def _offer(self, line: ChatLine) -> None:
        own = [each for each in self._lines if each.account == line.account]
        if len(own) >= MAX_LINES_EACH:
            self._lines.remove(own[0])
        self._lines = [*self._lines, line][-MAX_LINES:]
        self._show_soon()

    def _withdraw(self, number: int) -> None:
        self._offered.remove(number)
        self._take_down(lambda line: line.number == number)

    def _take_down(self, is_unwanted: Callable[[ChatLine], bool]) -> None:
        if any(map(is_unwanted, self._lines)):
            self._lines = list(itertools.filterfalse(is_unwanted, self._lines))
            self._show_soon()

    def _show(self) -> None:
        line = wire.line(wire.ChatShown(self._lines))
        for console in self.consoles:
            console.write(line)
