"""Slips on their way to the table, and the way back for their answers.

A gateway never says that a slip was refused unless it was. When it cannot know, it says `pending`.
"""

import asyncio
import itertools
from collections.abc import Callable
from typing import Final

from msgspec import Raw, Struct

from croupier.gateway.fan_out import Audience, Connection, frame
from croupier.table.commands import PlaceSlip
from croupier.wire import link as wire
from croupier.wire.private import Pending

LATE_ANSWER_S: Final = 60.0
"""How long after `pending` an answer is still passed on."""


class _Sent(Struct, gc=False):
    connection: Connection
    id: str
    at: float


class SlipsInFlight:
    def __init__(self, send: Callable[[wire.ToTable], None]) -> None:
        self._send = send
        self._loop = asyncio.get_running_loop()
        self._tags = itertools.count(1)
        self._batch: list[tuple[int, PlaceSlip]] = []
        self._waiting: dict[int, _Sent] = {}
        self._overdue: dict[int, _Sent] = {}
        self.forwarded = 0
        self.unanswered = 0

    def __len__(self) -> int:
        return len(self._waiting) + len(self._overdue)

    def place(self, connection: Connection, slip: PlaceSlip) -> None:
        """Slips that come in the same turn of the loop share a line, and so a commit."""
        tag = next(self._tags)
        self._waiting[tag] = _Sent(connection, slip.id, connection.heard_at)
        self._batch.append((tag, slip))
        if len(self._batch) == 1:
            self._loop.call_soon(self._flush)
        elif len(self._batch) == wire.MAX_SLIPS_A_LINE:
            self._flush()

    def private_frames(self, feed: wire.Feed, audience: Audience) -> dict[Connection, bytes]:
        """Each connection's private frames, in the order in which the table decided them.

        A slip's answer takes the place of the notice that its player's other connections get,
        so the last balance that any of them is told is the true one.
        """
        frames: dict[Connection, bytes] = {}
        answers = iter(feed.answers)
        unsorted = {tag for tag, _ in feed.answers}
        for player, notice, spared_tag in feed.notices:
            sent = self._waiting.get(spared_tag) or self._overdue.get(spared_tag)
            while spared_tag in unsorted:
                tag, answer = next(answers)
                unsorted.discard(tag)
                self._add_answer(frames, tag, answer)
            for connection in audience.of(player):
                if sent is None or connection is not sent.connection:
                    frames[connection] = frames.get(connection, b"") + frame(notice)
        for tag, answer in answers:
            self._add_answer(frames, tag, answer)
        return frames

    def expire(self, sent_before: float) -> None:
        for tag in _older(self._waiting, sent_before):
            self._overdue[tag] = sent = self._waiting.pop(tag)
            self._say_pending(sent)
        for tag in _older(self._overdue, sent_before - LATE_ANSWER_S):
            del self._overdue[tag]

    def abandon(self) -> None:
        """The link has dropped, so no answer will come."""
        for sent in self._waiting.values():
            self._say_pending(sent)
        self._waiting.clear()
        self._overdue.clear()
        self._batch = []

    def _add_answer(self, frames: dict[Connection, bytes], tag: int, answer: Raw) -> None:
        if sent := self._waiting.pop(tag, None) or self._overdue.pop(tag, None):
            frames[sent.connection] = frames.get(sent.connection, b"") + frame(answer)

    def _say_pending(self, sent: _Sent) -> None:
        self.unanswered += 1
        sent.connection.send(Pending(sent.id))

    def _flush(self) -> None:
        if self._batch:
            batch, self._batch = self._batch, []
            self.forwarded += len(batch)
            self._send(wire.Slips(batch))


def _older(slips: dict[int, _Sent], moment: float) -> list[int]:
    return list(itertools.takewhile(lambda tag: slips[tag].at < moment, slips))
