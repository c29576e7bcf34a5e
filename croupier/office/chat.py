"""Keeping, listing and erasing chat, on a thread of its own."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Final, TypeVar

import msgspec
import structlog

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.office.chat_store import ChatStore, Kept
from croupier.table.commands import named_account
from croupier.wire import chat, queries, times
from croupier.wire import link as wire
from croupier.wire.accounts import account_fields
from croupier.wire.chat import ChatLine
from croupier.wire.queries.replies import ChatPage

SWEEP_S: Final = 30.0
WINDOW_S: Final = 30
MOST_IN_WINDOW: Final = chat.BURST + round(WINDOW_S / chat.EVERY_S) + 1
"""More than one gateway lets through, so it stops only a player who writes through several."""

_T = TypeVar("_T")
_UNUSABLE: Final = Phrase("The chat's files cannot be used: the table's log has the cause.")

_log = structlog.get_logger()


class _Kind(msgspec.Struct):
    ask: str


def is_chat_query(routed: wire.RoutedQuery) -> bool:
    try:
        kind = msgspec.json.decode(routed.query, type=_Kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False
    return kind.ask == queries.Chat.__struct_config__.tag


def _shown(kept: Kept) -> ChatLine:
    who = account_fields(kept.player)
    return ChatLine(kept.number, times.timestamp(kept.at_ms), text=kept.text, **who)


class ChatKeeper:
    def __init__(self, folder: Path, keep_s: float) -> None:
        self._folder, self._keep_s = folder, keep_s
        self._thread = ThreadPoolExecutor(1, "chat")
        self._fault: str | None = None

    async def run(self) -> None:
        sweep_s = min(SWEEP_S, max(self._keep_s / 10, 0.1)) if self._keep_s else SWEEP_S
        try:
            while True:
                with contextlib.suppress(RefusedError):
                    await self._in_thread(self._expire)
                await asyncio.sleep(sweep_s)
        finally:
            self._thread.shutdown(wait=False, cancel_futures=True)

    async def carry_out(self, order: wire.KeepChat | wire.EraseChat) -> wire.ChatDone:
        try:
            if isinstance(order, wire.KeepChat):
                return await self._in_thread(partial(self._keep, order))
            erased = await self._in_thread(lambda: self._store.erase_player(order.player))
        except RefusedError as refusal:
            return wire.ChatDone(order.id, code=refusal.code, message=refusal.message)
        return wire.ChatDone(order.id, erased=erased)

    async def reply_to(self, routed: wire.RoutedQuery) -> wire.RoutedReply:
        try:
            query = queries.read_query(bytes(routed.query), routed.asker)
            assert isinstance(query, queries.Chat)
            page = await self._in_thread(partial(self._list, query))
        except RefusedError as refusal:
            message = queries.worded(refusal, bytes(routed.query))
            return wire.RoutedReply(routed.id, code=refusal.code, message=message)
        return wire.RoutedReply(routed.id, wire.raw(page))

    async def _in_thread(self, work: Callable[[], _T]) -> _T:
        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        except OSError as error:
            if error.strerror != self._fault:
                _log.error("the chat's files cannot be used", cause=str(error))
            self._fault = error.strerror
            raise RefusedError("chat_offline", _UNUSABLE) from None

    @cached_property
    def _store(self) -> ChatStore:
        return ChatStore(self._folder)

    def _has_expired(self, now_ms: int, kept: Kept) -> bool:
        # Either way, so that a line written while the clock was far ahead is not kept for years.
        return abs(now_ms - kept.at_ms) >= self._keep_s * 1000

    def _expire(self) -> None:
        self._store.expire(partial(self._has_expired, times.now_ms()))

    def _keep(self, order: wire.KeepChat) -> wire.ChatDone:
        store, now_ms = self._store, times.now_ms()
        if (kept := store.find(order.player, order.ref)) is None:
            latest = islice(store.newest_first(order.player), MOST_IN_WINDOW)
            if sum(0 <= now_ms - each.at_ms < WINDOW_S * 1000 for each in latest) == MOST_IN_WINDOW:
                raise RefusedError("rate_limited", chat.TOO_FAST)
            kept = store.add(order.player, order.ref, order.text, now_ms)
        elif kept.text != order.text:
            raise RefusedError("id_reused", "That id was used for another line.")
        return wire.ChatDone(order.id, _shown(kept), max(0, now_ms - kept.at_ms) / 1000)

    def _list(self, query: queries.Chat) -> ChatPage:
        if query.player is None and (query.casino or query.currency):
            raise RefusedError("bad_account", Phrase("Name the player too."))
        try:
            before = float("inf") if query.cursor is None else int(query.cursor)
        except ValueError:
            raise RefusedError("bad_query", Phrase("That is not a cursor of the chat.")) from None
        lines: list[ChatLine] = []
        room, now_ms = queries.MAX_ANSWER_BYTES // 2, times.now_ms()
        for kept in self._store.newest_first(query.player and named_account(query)):
            if kept.number < before and not self._has_expired(now_ms, kept):
                if len(lines) == query.limit or room <= 0:
                    return ChatPage(tuple(lines), str(lines[-1].number))
                lines.append(_shown(kept))
                room -= len(wire.encode(lines[-1]))
        return ChatPage(tuple(lines), None)
