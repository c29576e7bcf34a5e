"""Collecting a coup's whole record from the archive, over any kind of link."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeAlias

from croupier.errors import CroupierError
from croupier.screens.supervisor.accounts import Who, actor_of, fields_of
from croupier.wire.queries import MAX_PAGE, CoupBets, Query, Timeline
from croupier.wire.queries.replies import BetsPage, CoupSummary, PlayerBets, Step, TimelinePage
from croupier.wire.views import TableInfo


@dataclass(frozen=True)
class WholeRecord:
    info: TableInfo
    made_by: str
    made_at: str
    summary: CoupSummary
    steps: list[Step]
    bets: list[PlayerBets]
    player: Who | None
    """The one player whom it is for, if it is not for everyone."""


Gathering: TypeAlias = Generator[Query, Any, WholeRecord]
"""It yields each query, and is sent the reply."""


def gather(info: TableInfo, made_by: str, coup: int, player: Who | None) -> Gathering:
    page: TimelinePage = yield Timeline(coup=coup, limit=MAX_PAGE, **fields_of(player))
    summary, steps = page.summary, list(page.steps)
    while page.next is not None:
        page = yield Timeline(coup=coup, limit=MAX_PAGE, cursor=page.next, **fields_of(player))
        steps += page.steps
    bets = [] if summary.status == "in_play" else (yield from _gather_bets(coup, player))
    page = yield Timeline(coup=coup, limit=1)
    if page.summary.revision != summary.revision:
        raise CroupierError(f"Coup {coup} changed while its record was being read: try again.")
    if player is not None:
        steps = [step for step in steps if _is_for(player, step)]
    return WholeRecord(info, made_by, datetime.now(UTC).isoformat(), summary, steps, bets, player)


def _is_for(player: Who, step: Step) -> bool:
    """Notes and write-offs are the staff's, and other players' queries are their own."""
    if step.kind == "disputed":
        return actor_of(step) == player
    return step.kind not in ("noted", "payment_written_off")


def _gather_bets(coup: int, player: Who | None) -> Generator[Query, Any, list[PlayerBets]]:
    page: BetsPage = yield CoupBets(coup=coup, limit=MAX_PAGE, **fields_of(player))
    bets = list(page.players)
    while page.next is not None:
        page = yield CoupBets(coup=coup, limit=MAX_PAGE, cursor=page.next, **fields_of(player))
        bets += page.players
    return bets
