"""Kept notices as players are shown them. No supervisor's reason is ever part of one."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from croupier.money.notices import KeptNotice
from croupier.money.state import Money
from croupier.table import events as ev
from croupier.table.history import History
from croupier.table.notices import cause_of, notice_id
from croupier.wire import private, views
from croupier.wire.times import timestamp

CAUSES_REMEMBERED: Final = 1_024


class _Cause(NamedTuple):
    entry: ev.Entry
    at: str


class Notices:
    """It remembers entries that may not be durable, so make a new one after a failed commit."""

    def __init__(self, money: Money, history: History) -> None:
        self._money, self._history = money, history
        self._cause = lru_cache(CAUSES_REMEMBERED)(self._look_up)

    def of(self, player: str) -> tuple[views.AnyNotice, ...]:
        return tuple(map(self._shown, self._money.account(player).notices))

    def news(self, event: ev.Event) -> Iterable[tuple[str, private.Private]]:
        """What players are told of an event that has just been applied, made as it is taken."""
        number = self._money.last_notice
        match event:
            case ev.Resettled(coup=coup, revision=revision):
                return self._told(
                    (each.player, KeptNotice(number, coup, revision, each.cents))
                    for each in event.differences
                )
            case ev.Voided(coup=coup) if self._money.slips:
                return self._told(
                    (player, KeptNotice(number, coup, 1, slip.cost))
                    for player, slip in dict(self._money.slips).items()
                )
            case ev.DisputeAnswered(player=player):
                return self._told([(player, self._money.account(player).notices[-1])])
            case ev.NoticeSeen():
                return [(event.player, private.NoticeSeen(event.id))]
        return ()

    def _told(
        self, given: Iterable[tuple[str, KeptNotice]]
    ) -> Iterator[tuple[str, private.Private]]:
        return ((player, private.NoticeGiven(self._shown(kept))) for player, kept in given)

    def _look_up(self, coup: int, revision: int, query: int) -> _Cause:
        entry = cause_of(self._history, KeptNotice(0, coup, revision, query=query))
        return _Cause(entry, timestamp(entry.at_ms))

    def _shown(self, kept: KeptNotice) -> views.AnyNotice:
        entry, at = self._cause(kept.coup, kept.revision, kept.query)
        event, head = entry.event, (notice_id(kept, entry), kept.coup, at)
        if kept.count > 1:
            return views.EarlierNotices(*head, kept.count, kept.cents)
        if isinstance(event, ev.DisputeAnswered):
            return views.AnsweredNotice(*head, event.verdict, event.text)
        assert isinstance(event, (ev.Revised, ev.Voided))
        before, after = views.before_and_after(event)
        kind = views.VoidedNotice if after.status == "void" else views.CorrectedNotice
        stood = before if isinstance(event, ev.Revised) else None
        return kind(*head, kept.revision, stood, after, kept.cents)
