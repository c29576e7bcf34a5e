"""What those who are not signed in ask, and how it is kept from delaying anyone else."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Final, NamedTuple, TypeAlias

from croupier.gateway.bounds import Bounds
from croupier.wire.link import Reply, encode
from croupier.wire.queries import Coups, Help, Query, Records, RevealedShoe, Statistics

Ask: TypeAlias = Callable[[Query], Awaitable[Reply]]

TOO_MANY: Final = "Too many queries are under way: try again."
BUSY: Final = Reply(0, ok=False, code="rate_limited", message=TOO_MANY)


class Pace:
    """Lets a gateway's watchers ask one at a time, in the order in which they came.

    Even a refusal costs the gateway time, and invites the next question. So a watcher is made to
    wait, and is not read meanwhile.
    """

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._line = asyncio.Lock()
        self._next_at = 0.0

    async def wait(self) -> bool:
        """False if the turn did not come in time."""
        clock = asyncio.get_running_loop().time
        try:
            async with asyncio.timeout(self._bounds.watcher_wait_s), self._line:
                await asyncio.sleep(self._next_at - clock())
                self._next_at = clock() + 1 / self._bounds.watcher_queries_per_s
        except TimeoutError:
            return False
        return True


class _Kept(NamedTuple):
    asked_at: float
    reply: asyncio.Task[Reply]


class SharedAnswers:
    """One table's answers to watchers. `ask` names no player, so nothing here is private.

    The few questions that a page opens with are kept apart from the endless others, which so can
    neither hold them up nor push their answers out.
    """

    def __init__(self, ask: Ask, bounds: Bounds) -> None:
        self._usual, self._others = _Answers(ask, bounds), _Answers(ask, bounds)

    def forget(self) -> None:
        """Something has happened. An answer on its way goes only to those who asked before."""
        self._usual.forget()
        self._others.forget()

    async def reply_to(self, query: Query) -> Reply:
        return await (self._usual if _is_usual(query) else self._others).reply_to(query)


def _is_usual(query: Query) -> bool:
    """There are few enough of these for every answer to be kept."""
    match query:
        case Coups(cursor=None, first=None, last=None, oldest_first=False):
            return query.limit <= Coups().limit
        case Help() | Records() | Statistics() | RevealedShoe(shoe=None):
            return True
    return False


class _Answers:
    """A question is put to the table once, however many ask it, and only one is there at a time."""

    def __init__(self, ask: Ask, bounds: Bounds) -> None:
        self._ask, self._bounds = ask, bounds
        self._kept: OrderedDict[bytes, _Kept] = OrderedDict()
        self._unanswered: set[asyncio.Task[Reply]] = set()
        self._line = asyncio.Lock()

    def forget(self) -> None:
        self._kept.clear()

    async def reply_to(self, query: Query) -> Reply:
        key, now = encode(query), asyncio.get_running_loop().time()
        kept = self._kept.get(key)
        if kept is None or not self._is_good(kept, now):
            if len(self._unanswered) >= self._bounds.queries:
                return BUSY
            kept = self._kept[key] = _Kept(now, asyncio.create_task(self._ask_in_turn(query)))
            self._unanswered.add(kept.reply)
            kept.reply.add_done_callback(self._unanswered.discard)
        self._kept.move_to_end(key)
        if len(self._kept) > self._bounds.kept_answers:
            self._kept.popitem(last=False)
        return await asyncio.shield(kept.reply)

    def _is_good(self, kept: _Kept, now: float) -> bool:
        if not kept.reply.done():
            return True
        is_fresh = now - kept.asked_at < self._bounds.kept_answer_s
        return is_fresh and kept.reply.exception() is None and kept.reply.result().ok

    async def _ask_in_turn(self, query: Query) -> Reply:
        try:
            async with asyncio.timeout(self._bounds.watcher_wait_s):
                await self._line.acquire()
        except TimeoutError:
            return BUSY
        try:
            return await self._ask(query)
        finally:
            self._line.release()
