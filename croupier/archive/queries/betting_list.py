"""One player's betting list.

Invariants:
- Every cent that reached or left the balance is in the `change` of exactly one entry.
- An entry's `change` and balances never alter: a correction is an entry of its own.
"""

from collections.abc import Iterator
from contextlib import closing
from heapq import merge
from operator import itemgetter
from typing import Any, TypeAlias

from msgspec.structs import replace

from croupier.archive.bookkeeper import LINES_AN_ENTRY, Movement
from croupier.archive.coups import INCIDENT_BITS, CoupRow, find_coup
from croupier.archive.fates import Fates
from croupier.archive.queries.accounts import about, whose
from croupier.archive.queries.sources import LAST, Sources, number_in, page
from croupier.money.accounts import is_at_casino, split_key
from croupier.table import events as ev
from croupier.table.history import PastCoups, as_ended
from croupier.wire import queries as q
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp
from croupier.wire.views import PastCoup, past_coup

_Placed: TypeAlias = tuple[int, r.Played | r.Moved]
"""With its position in the journal."""


def betting_list(sources: Sources, query: q.BettingList) -> r.BettingPage:
    player = whose(sources.actor, query)
    listed = _BettingList(sources, player, query)
    return r.BettingPage(
        split_key(player).player,
        *page(query, listed.entries()),
        **about(sources, player),
        in_play=listed.in_play() if query.cursor is None else None,
    )


class _BettingList:
    def __init__(self, sources: Sources, player: str, query: q.BettingList) -> None:
        self._database, self._journal = sources.database, sources.journal
        self._player, self._query = player, query
        self._is_for_staff = sources.actor.role != "player"
        self._reach = sources.reach(query.since, query.until)
        self._past = PastCoups(sources.journal)

    def entries(self) -> Iterator[tuple[str, r.Played | r.Moved]]:
        """The cursor is the last coup and the last position that were given."""
        coup, before = LAST, LAST
        if self._query.cursor is not None:
            coup_text, _, position_text = self._query.cursor.partition(".")
            coup, before = number_in(coup_text, LAST), number_in(position_text, LAST)
        both = merge(
            self._played(coup, before), self._moved(before), key=itemgetter(0), reverse=True
        )
        for position, entry in both:
            if isinstance(entry, r.Played):
                coup = entry.coup.coup
            yield f"{coup}.{position}", entry

    def in_play(self) -> r.InPlay | None:
        holding = self._database.execute(
            "SELECT balance FROM holdings WHERE player = ? AND at_stake", (self._player,)
        ).fetchone()
        if holding is None:
            return None
        line, at_ms = self._database.execute(
            "SELECT line, at_ms FROM lines WHERE player = ? AND reason = 'stake'"
            " ORDER BY line DESC LIMIT 1",
            (self._player,),
        ).fetchone()
        slip = self._journal.event_at(line // LINES_AN_ENTRY, ev.SlipAccepted)
        if self._query.coup not in (None, slip.coup) or not self._reach.period.holds(at_ms):
            return None
        terms = timestamp(at_ms), slip.coup, slip.id, slip.bets, self._queries(slip.coup)
        return r.InPlay(*terms, **self._money(-slip.cost, holding[0]))

    def _money(self, change: int, balance: int | None) -> dict[str, Any]:
        if balance is None or is_at_casino(self._player):
            return {"change": change, "balance_before": None, "balance_after": None}
        return {"change": change, "balance_before": balance - change, "balance_after": balance}

    def _moved(self, before: int) -> Iterator[_Placed]:
        reach, query = self._reach, self._query
        positions = reach.first_position, min(reach.last_position, before - 1)
        for columns in self._database.execute(
            "SELECT * FROM movements WHERE player = ?1 AND position BETWEEN ?2 AND ?3"
            " AND at_ms >= ?4 AND at_ms < ?5 AND (?6 IS NULL OR coup = ?6)"
            " ORDER BY position DESC LIMIT ?7",
            (self._player, *positions, *reach.period, query.coup, query.limit + 1),
        ).fetchall():
            row, reason = Movement(*columns), ""
            if row.kind == "adjustment" and self._is_for_staff:
                reason = self._journal.event_at(row.position, ev.Adjusted).reason
            after = None if row.balance is None else row.balance + row.at_stake
            money = self._money(row.cents + row.surrendered, after)
            terms = timestamp(row.at_ms), row.kind, row.cents, row.balance, row.id, row.coup
            yield row.position, r.Moved(*terms, reason, row.surrendered, **money)

    def _played(self, before_coup: int, before: int) -> Iterator[_Placed]:
        reach, only = self._reach, self._query.coup
        first = max(reach.first_coup, only or 0)
        for coup in self._likely_coups(first, min(reach.last_coup, only or LAST, before_coup - 1)):
            row = find_coup(self._database, coup)
            assert row is not None, "it has been settled"
            is_wanted = row.position < before and reach.period.holds(row.ended_ms or 0)
            if is_wanted and (played := self._part_in(row)):
                yield row.position, played

    def _likely_coups(self, first: int, last: int) -> Iterator[int]:
        """The newest first, those that were settled for the player or may decide their prison.

        The latter have no play if only a correction made them forfeit a stake.
        """
        plays = self._database.execute(
            "SELECT coup, CASE WHEN colour IS NULL THEN (SELECT later.coup FROM coups AS later"
            "  WHERE later.coup > plays.coup AND later.colour NOT NULL ORDER BY 1 LIMIT 1) END"
            " FROM plays CROSS JOIN coups USING (coup)"
            " WHERE player = ? AND coup > ? AND coup <= ? ORDER BY coup DESC",
            (self._player, self._decided_before(first), last),
        )
        with closing(plays):
            for played, next_decided in plays:
                for coup in (next_decided, played):
                    if coup and first <= coup <= last:
                        last = coup - 1
                        yield coup

    def _decided_before(self, coup: int) -> int:
        query = "SELECT coup FROM coups WHERE coup < ? AND colour NOT NULL ORDER BY 1 DESC LIMIT 1"
        (found,) = self._database.execute(query, (coup,)).fetchone() or (0,)
        return int(found)

    def _part_in(self, row: CoupRow) -> r.Played | None:
        slip_at, net, first_net, balance = self._database.execute(
            "SELECT slip, net, first_net, balance FROM plays WHERE player = ? AND coup = ?",
            (self._player, row.coup),
        ).fetchone() or (None, 0, None, None)
        prisoners = tuple(self._prisoners(row.coup)) if row.colour else ()
        if first_net is None:
            if not prisoners:
                return None
            first_net, balance = 0, self._balance_at(row.position)
        slip_id, bets = self._slip(row.coup, slip_at) if slip_at else ("", ())
        queries = self._queries(row.coup) if row.incidents & INCIDENT_BITS["disputed"] else ()
        record = row.record()
        return r.Played(
            at=record.at,
            coup=record,
            slip=slip_id,
            bets=bets,
            net=sum(bet.net for bet in bets),
            disputed=bool(queries),
            queries=queries,
            prisoners=prisoners,
            corrected=net - first_net,
            first_result=self._first_result(row) if row.revision > 1 else None,
            **self._money(first_net, balance),
        )

    def _slip(self, coup: int, position: int) -> tuple[str, tuple[r.SettledBet, ...]]:
        slip = self._journal.event_at(position, ev.SlipAccepted)
        return slip.id, Fates(self._past, coup).of(self._player, slip.bets)

    def _prisoners(self, decided: int) -> Iterator[r.DecidedStake]:
        for coup, position in self._database.execute(
            "SELECT coup, slip FROM plays WHERE player = ? AND coup > ? AND coup < ?"
            " AND slip NOT NULL ORDER BY coup",
            (self._player, self._decided_before(decided), decided),
        ).fetchall():
            for bet in self._slip(coup, position)[1]:
                match bet.release:
                    case r.Release(fate="freed" | "forfeited" as fate, returned=returned):
                        yield r.DecidedStake(coup, bet.on, bet.stake, fate, returned)

    def _balance_at(self, position: int) -> int | None:
        balance: int | None = self._database.execute(
            "SELECT balance FROM lines WHERE player = ? AND line < ? ORDER BY line DESC LIMIT 1",
            (self._player, position * LINES_AN_ENTRY),
        ).fetchone()[0]
        return balance

    def _first_result(self, row: CoupRow) -> PastCoup:
        ending = self._journal.entry_at(row.position).event
        assert isinstance(ending, ev.Ended)
        return past_coup(row.coup, 1, as_ended(ending).cards)

    def _queries(self, coup: int) -> tuple[r.CoupQuery, ...]:
        queries: dict[int, r.CoupQuery] = {}
        for entry in self._journal.of_coup(coup, ev.Disputed, ev.DisputeAnswered):
            at = timestamp(entry.at_ms)
            match entry.event:
                case ev.Disputed(player=self._player, text=text):
                    queries[entry.position] = r.CoupQuery(at, text)
                case ev.DisputeAnswered(player=self._player, verdict=verdict, text=text):
                    for position in entry.event.queries:
                        queries[position] = replace(
                            queries[position], state=verdict, answer=text, answered_at=at
                        )
        return tuple(queries.values())
