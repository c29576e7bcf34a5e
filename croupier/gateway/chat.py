"""Which lines of chat a gateway passes on. A flood ends here, so the table never sees it."""

from collections import OrderedDict
from dataclasses import replace
from typing import Final

from croupier.errors import RefusedError
from croupier.gateway.allowance import Allowance
from croupier.gateway.bounds import Bounds
from croupier.wire import chat

FAULTY_LINE_COST: Final = 0.2


class ChatAllowances:
    """One for each player, whatever their connections, and one for the whole of a table.

    Half of the table's is kept for players who have been quiet, so no crowd of flooders can
    shut them out.
    """

    def __init__(self, bounds: Bounds) -> None:
        self._each = replace(bounds, burst=chat.BURST, messages_per_s=1 / chat.EVERY_S)
        self._whole = Allowance(
            replace(bounds, burst=bounds.chat_burst, messages_per_s=bounds.chat_per_s), 0
        )
        self._reserve = bounds.chat_burst / 2
        self._players: OrderedDict[str, Allowance] = OrderedDict()
        """Those who have written lately, the latest last."""

    def admit(self, player: str, text: str, now: float) -> str:
        """The text to pass on. Raises RefusedError."""
        own = self._players.setdefault(player, Allowance(self._each, now))
        self._players.move_to_end(player)
        if (left := own.left(now)) < 1:
            raise RefusedError("rate_limited", chat.TOO_FAST)
        try:
            text = chat.plain_line(text)
        except RefusedError:
            own.spend(FAULTY_LINE_COST, now)
            raise
        own.spend(1, now)
        if self._whole.left(now) < 1 + (0 if left >= chat.BURST else self._reserve):
            raise RefusedError("rate_limited", chat.BUSY)
        self._whole.spend(1, now)
        return text

    def expire(self, now: float) -> None:
        while self._players and next(iter(self._players.values())).left(now) >= chat.BURST:
            self._players.popitem(last=False)
