"""Answering queries. Each is answered from one view of the index, and the journal as of then."""

from collections.abc import Callable
from typing import Any, Final

from msgspec import Struct

from croupier.archive.queries import accounts, oversight, public, review, search
from croupier.archive.queries.sources import Sources
from croupier.wire import queries as q

HANDLERS: Final[dict[type[q.Query], Callable[[Sources, Any], Struct]]] = {
    q.Coups: public.coups,
    q.Statistics: public.statistics,
    q.Records: public.records,
    q.RevealedShoe: public.revealed_shoe,
    q.BettingList: accounts.betting_list,
    q.Statement: accounts.statement,
    q.Search: search.search,
    q.Timeline: review.timeline,
    q.CoupBets: review.coup_bets,
    q.Alarms: oversight.alarms,
    q.Reports: oversight.reports,
    q.EventLog: oversight.event_log,
}
