"""A staff link for a caller that blocks, kept alive by a thread of its own."""

import asyncio
import contextlib
import threading
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from croupier.errors import RefusedError
from croupier.link.client import CutOffError
from croupier.link.staff import SignInError, Staff, signed_in
from croupier.link.target import find_table
from croupier.table.commands import Command, Status
from croupier.wire.link import Reply
from croupier.wire.queries import Query
from croupier.wire.views import TableInfo

T = TypeVar("T")


class Session:
    def __init__(self, where: str, trusted: Path | None, name: str, pin: str) -> None:
        self.name = name
        self.where = where
        self._trusted = trusted
        self._pin = pin
        self._staff: Staff | None = None
        self._refusal: SignInError | None = None
        self._links = contextlib.AsyncExitStack()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._wait(self._links.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def connect(self) -> Staff:
        """A link that has just answered, made again if the table has restarted."""
        return self._wait(self._refreshed())[0]

    def send(self, request: Command | Query) -> Reply:
        """Send it once, naming the step as it is now."""
        return self._wait(self._send(request))

    def ask(self, query: Query) -> Any:
        """Its reply's data. Raises RefusedError."""
        return _data_of(query, self.send(query))

    def ask_together(self, queries: Sequence[Query]) -> list[Any]:
        """As `ask`, with all of them under way at once."""
        link = self.connect().link

        async def replies() -> list[Reply]:
            return await asyncio.gather(*map(link.query, queries))

        return list(map(_data_of, queries, self._wait(replies())))

    @property
    def info(self) -> TableInfo:
        return self.connect().link.welcome.info

    def _wait(self, work: Coroutine[None, None, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _send(self, request: Command | Query) -> Reply:
        staff, status = await self._refreshed()
        if isinstance(request, Status) or status.state is None:
            return status
        if isinstance(request, Query):
            reply = await staff.link.query(request)
        else:
            try:
                reply = await staff.link.command(request, step=status.state.step)
            except CutOffError as error:
                raise CutOffError(f"{error} Check whether the command was done.") from None
        reply.state = reply.state or status.state
        return reply

    async def _refreshed(self) -> tuple[Staff, Reply]:
        if self._staff is not None:
            with contextlib.suppress(CutOffError):
                return self._staff, await self._staff.link.command(Status())
        self._staff = await self._sign_in()
        return self._staff, await self._staff.link.command(Status())

    async def _sign_in(self) -> Staff:
        # A wrong PIN tried again for each line would lock its owner out.
        if self._refusal is not None:
            raise self._refusal
        self._staff = None
        await self._links.aclose()
        target = find_table(self.where, self._trusted)
        try:
            return await self._links.enter_async_context(signed_in(target, self.name, self._pin))
        except SignInError as error:
            self._refusal = error
            raise


def _data_of(query: Query, reply: Reply) -> Any:
    if not reply.ok:
        raise RefusedError(reply.code, reply.message)
    return msgspec.json.decode(reply.data, type=query.reply)
