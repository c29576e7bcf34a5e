"""What each casino confirmed in each day, to set beside its own books.

A payment counts on the day that it was confirmed, whatever the day of its coup. So the totals of a
day that is over never change.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time
from itertools import groupby
from typing import Any

from croupier.archive.days import GamingDays, Period
from croupier.archive.payment_book import MINUTE_MS, UNSURE
from croupier.archive.queries.naming import accounts_named, cursor_of, key_in
from croupier.archive.queries.sources import Sources, bad_cursor, page
from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.wire import queries as q
from croupier.wire.accounts import books_fields
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp


def totals(sources: Sources, query: q.Totals) -> r.TotalsPage:
    return r.TotalsPage(*page(query, _rows(sources._replace(days=_days(sources, query)), query)))


def _days(sources: Sources, query: q.Totals) -> GamingDays:
    if query.day_starts and not re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9]", query.day_starts):
        message = Phrase("{text} is not a time of day, such as 06:00.")
        raise RefusedError("bad_query", message, text=repr(query.day_starts))
    starts = time.fromisoformat(query.day_starts) if query.day_starts else sources.days.starts
    try:
        return GamingDays(query.time_zone or sources.days.zone.key, starts)
    except (KeyError, ValueError, OSError):
        message = Phrase("{text} is not a time zone, such as Europe/Malta.")
        raise RefusedError("bad_query", message, text=repr(query.time_zone)) from None


def _rows(sources: Sources, query: q.Totals) -> Iterator[tuple[str, r.DayTotals]]:
    days, database, accounts = sources.days, sources.database, accounts_named(query)
    period, after = sources.reach(query.since, query.until).period, ("", "")
    # A time takes in the whole of its day.
    since_ms, until_ms = period
    try:
        if query.until is not None:
            until_ms = days.period_of(days.day_of(until_ms - 1)).until_ms
        if query.since is not None:
            since_ms = days.period_of(days.day_of(since_ms)).since_ms
    except (ValueError, OverflowError):
        raise RefusedError("bad_query", Phrase("That period is outside the calendar.")) from None
    if query.cursor is not None:
        name, _, rest = query.cursor.partition("/")
        try:
            until_ms, after = (
                days.period_of(date.fromisoformat(name)).until_ms,
                (name, key_in(rest)),
            )
        except (ValueError, OverflowError):
            raise bad_cursor() from None
    within = "FROM payment_totals WHERE minute >= ?1 AND minute < ?2 AND books BETWEEN ?3 AND ?4"
    while last := database.execute(
        f"SELECT minute {within} ORDER BY minute DESC LIMIT 1",
        (since_ms // MINUTE_MS, until_ms // MINUTE_MS, *accounts),
    ).fetchone():
        day = days.day_of(last[0] * MINUTE_MS)
        its_period = days.period_of(day)
        sums = database.execute(
            f"SELECT books, kind, correction, ordered < ?1, sum(count), sum(cents) {within}"
            " GROUP BY 1, 2, 3, 4 ORDER BY 1",
            (*(ms // MINUTE_MS for ms in its_period), *accounts),
        ).fetchall()
        for books, its_sums in groupby(sums, lambda row: row[0]):
            if str(day) != after[0] or books > after[1]:
                row = _day_totals(day, its_period, books, list(its_sums))
                yield f"{day}/{cursor_of(books)}", row
        until_ms = its_period.since_ms


def _day_totals(day: date, period: Period, books: str, rows: list[Any]) -> r.DayTotals:
    whole = _turnover(rows)
    return r.DayTotals(
        day=str(day),
        since=timestamp(period.since_ms),
        until=timestamp(period.until_ms),
        bets=whole.bets,
        wins=whole.wins,
        rollbacks=whole.rollbacks,
        net=whole.bets.cents - whole.wins.cents - whole.rollbacks.cents,
        corrections=_turnover([row for row in rows if row[2]]),
        ordered_earlier=_turnover([row for row in rows if row[3]]),
        unsure_rollbacks=sum(row[4] for row in rows if row[1] == UNSURE),
        **books_fields(books),
    )


def _turnover(rows: list[Any]) -> r.Turnover:
    sums = defaultdict[str, r.Sum](lambda: r.Sum(0, 0))
    for _, kind, _, _, count, cents in rows:
        sums[kind] = r.Sum(sums[kind].count + count, sums[kind].cents + cents)
    return r.Turnover(sums["debit"], sums["credit"], sums["rollback"])
