"""Previews and corrections that wait to be worked out, between cards and a little at a time.

They take turns in the order given, so none finds a past coup revised while it is at work.
"""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Final

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money.resettlement import Work

MAX_WAITING: Final = 64
PLAYERS_A_STEP: Final = 300
"""A few milliseconds' work, and more than the slips of a step, so it gains on any play."""

_BUSY: Final = Phrase("The table has too many corrections waiting: try again.")


class Amendments:
    def __init__(self, players_a_step: int) -> None:
        self._players_a_step = players_a_step
        self._waiting: deque[tuple[Hashable, Work[object]]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def tickets(self) -> list[Hashable]:
        return [ticket for ticket, _ in self._waiting]

    def give_up(self) -> list[Hashable]:
        """Gives the tickets of those that are left undone."""
        tickets = self.tickets()
        self._waiting.clear()
        return tickets

    def add(self, ticket: Hashable, work: Work[object]) -> None:
        if len(self._waiting) >= MAX_WAITING:
            raise RefusedError("busy", _BUSY)
        self._waiting.append((ticket, work))

    def advance(self, reply: Callable[[tuple[Hashable, object]], None]) -> None:
        """Go on with the first, and reply if that finishes it."""
        (ticket, work), done = self._waiting[0], 0
        try:
            while done < self._players_a_step:
                done += next(work)
        except StopIteration as finished:
            self._waiting.popleft()
            reply((ticket, finished.value))
