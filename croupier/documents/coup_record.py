"""Collecting a coup's whole record from the archive, over any kind of link."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Final, TypeAlias

from msgspec.structs import replace

from croupier.documents.accounts import Who, actor_of, fields_of
from croupier.errors import CroupierError
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.wire.queries import MAX_PAGE, CoupBets, Query, Timeline
from croupier.wire.queries.replies import (
    BetsPage,
    Clip,
    CoupSummary,
    PlayerBets,
    Step,
    TimelinePage,
    UnknownName,
)
from croupier.wire.views import TableInfo

_FOR_PLAYERS: Final[tuple[type[ev.Event], ...]] = (
    *(ev.Opened, ev.LastBetsCalled, ev.Closed, ev.Confirmed, ev.Voided),
    *(ev.CardRead, ev.CardDrawn, ev.CardKeyed, ev.KeyingUndone, ev.Burned),
    *(ev.CardRescanned, ev.RescanUndone, ev.DoubtDismissed, ev.RepeatCounted),
    *(ev.FeltCorrected, ev.Revised),
    *(ev.SlipAwaited, ev.SlipAccepted, ev.SlipRefused, ev.PaymentMade, ev.Surrendered),
)
"""The play, and the player's own money. Any other kind of step is the staff's business."""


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
    language: str = ENGLISH
    unknown: tuple[UnknownName, ...] = ()
    """The player, if nobody has that name."""
    clip: Clip | None = None


Gathering: TypeAlias = Generator[Query, Any, WholeRecord]
"""It yields each query, and is sent the reply."""


def gather(
    info: TableInfo, made_by: str, coup: int, player: Who | None, language: str = ENGLISH
) -> Gathering:
    query = Timeline(coup=coup, limit=MAX_PAGE, language=language, **fields_of(player))
    page: TimelinePage = yield query
    clip = page.clip
    summary, steps, unknown = page.summary, list(page.steps), page.unknown
    while page.next is not None:
        page = yield replace(query, cursor=page.next)
        steps += page.steps
    bets = [] if summary.status == "in_play" else (yield from _gather_bets(coup, player))
    page = yield Timeline(coup=coup, limit=1)
    if page.summary.revision != summary.revision:
        changed = Phrase("Coup {coup} changed while its record was being read: try again.")
        raise CroupierError(changed(language, coup=coup))
    if player is not None:
        steps = _steps_for(player, steps)
    made_at = datetime.now(UTC).isoformat()
    return WholeRecord(
        info, made_by, made_at, summary, steps, bets, player, language, unknown, clip
    )


def _steps_for(player: Who, steps: list[Step]) -> list[Step]:
    """Of all that people wrote, only the player's own queries and their answers are kept."""
    queries = {s.position for s in steps if s.kind == "disputed" and actor_of(s) == player}
    kept = []
    for step in steps:
        if ev.EVENT_TYPES.get(step.kind) in _FOR_PLAYERS:
            kept.append(replace(step, reason="", raw=""))
        elif queries & {step.position, *step.answers}:
            kept.append(step)
    return kept


def _gather_bets(coup: int, player: Who | None) -> Generator[Query, Any, list[PlayerBets]]:
    page: BetsPage = yield CoupBets(coup=coup, limit=MAX_PAGE, **fields_of(player))
    bets = list(page.players)
    while page.next is not None:
        page = yield CoupBets(coup=coup, limit=MAX_PAGE, cursor=page.next, **fields_of(player))
        bets += page.players
    return bets
