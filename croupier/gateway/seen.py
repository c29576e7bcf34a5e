"""Telling the table which notices a client has seen, one at a time."""

from typing import Final

import msgspec

from croupier.gateway.allowance import TOO_FAST
from croupier.gateway.fan_out import Connection
from croupier.gateway.table_session import TableSession
from croupier.link.client import CutOffError
from croupier.table.commands import Seen
from croupier.wire import feed, private

MOST_WAITING: Final = 64
"""On one connection. It is more than an account keeps."""


class SeenNotices:
    """Each `seen` gets `notice_seen`, or else `refused`, and then the notice is still kept."""

    __slots__ = ("_connection", "_session", "_waiting")

    def __init__(self, connection: Connection, session: TableSession) -> None:
        self._connection, self._session = connection, session
        self._waiting: list[str] = []

    def add(self, notice_id: str) -> bool:
        """Says whether `pass_on` must now be started."""
        if self._connection.player is None:
            self._connection.send(feed.Refused(notice_id, "not_signed_in", "Sign in first."))
        elif len(self._waiting) >= MOST_WAITING:
            self._connection.send(feed.Refused(notice_id, "rate_limited", TOO_FAST))
        else:
            self._waiting.append(notice_id)
            return len(self._waiting) == 1
        return False

    async def pass_on(self) -> None:
        while self._waiting:
            async with self._session.seeing:
                await self._tell_table(self._waiting[0])
            del self._waiting[0]

    async def _tell_table(self, notice_id: str) -> None:
        connection = self._connection
        try:
            reply = await self._session.link.command(Seen(notice_id), player=connection.player)
        except CutOffError as fault:
            connection.send(feed.Refused(notice_id, "cut_off", str(fault)))
            return
        if not reply.ok:
            connection.send(feed.Refused(notice_id, reply.code, reply.message))
        elif not msgspec.json.decode(reply.data):  # Or else the table tells every connection.
            connection.send(private.NoticeSeen(notice_id))
