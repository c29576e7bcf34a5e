"""Alarms, reports and the log of significant events."""

from typing import Any

from msgspec.structs import replace

from croupier.archive import narration
from croupier.archive.alarms import IS_OPEN, count_open, read_cause
from croupier.archive.coups import INCIDENT_BITS, PARTS_A_CENT
from croupier.archive.days import day_of_key
from croupier.archive.event_details import books_concerned
from croupier.archive.queries.naming import one_account
from croupier.archive.queries.sources import LAST, Sources, number_in, page
from croupier.archive.totals import read_counts
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.table.commands import SYSTEM
from croupier.wire import queries as q
from croupier.wire.accounts import books_fields
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp


def alarms(sources: Sources, query: q.Alarms) -> r.AlarmPage:
    position, _, key = (str(LAST) if query.cursor is None else query.cursor).partition(" ")
    which = "acknowledged IS NULL" if query.unacknowledged_only else "1"
    rows = sources.database.execute(
        "SELECT position, key, cause, acknowledged, ended_ms FROM alarms"
        f" WHERE (position, key) < (?, ?) AND {IS_OPEN if query.open_only else which}"
        " ORDER BY position DESC, key DESC LIMIT ?",
        (number_in(position, LAST), key, query.limit + 1),
    ).fetchall()
    found, cursor = page(query, ((f"{row[0]} {row[1]}", _alarm(sources, *row[2:])) for row in rows))
    return r.AlarmPage(found, count_open(sources.database), cursor)


def _alarm(
    sources: Sources, cause: bytes, acknowledged: int | None, ended_ms: int | None
) -> r.Alarm:
    ended_at = None if ended_ms is None else timestamp(ended_ms)
    alarm = read_cause(cause).alarm(sources.language)
    alarm = replace(alarm, table=sources.table, ended_at=ended_at)
    if acknowledged is None:
        return alarm
    entry = sources.journal.entry_at(acknowledged)
    note = narration.written(entry.event)
    at = timestamp(entry.at_ms)
    return replace(alarm, acknowledged_by=entry.actor, acknowledged_at=at, note=note)


def reports(sources: Sources, query: q.Reports) -> r.ReportPage:
    period = sources.reach(query.since, query.until).period
    rows = sources.database.execute(
        "SELECT key, croupier, started_ms, ended_ms, first_coup, last_coup, drift, counts"
        " FROM totals WHERE grouping = ? AND key < ? AND ended_ms >= ? AND started_ms < ?"
        " ORDER BY key DESC LIMIT ?",
        (query.by, number_in(query.cursor, LAST), *period, query.limit + 1),
    ).fetchall()
    books = one_account(query, "")
    found = ((row[0], _report(sources, books, query.by, row)) for row in rows)
    return r.ReportPage(query.by, *page(query, found), **books_fields(books))


def _report(sources: Sources, books: str, by: r.Grouping, row: tuple[Any, ...]) -> r.ReportRow:
    key, croupier, started_ms, ended_ms, first_coup, last_coup, drift, stored = row
    counts = read_counts(stored)
    staked, paid, void = (counts.get(name, 0) for name in ("staked", "paid", "void"))
    expected = counts.get("expected", 0) + drift
    if books:
        staked, paid, expected = sources.database.execute(
            "SELECT staked, paid, expected + drift FROM share_totals"
            " WHERE books = ? AND grouping = ? AND key = ?",
            (books, by, key),
        ).fetchone() or (0, 0, 0)
    if by == "turn":
        label = croupier or SYSTEM.name
    else:
        label = str(day_of_key(key) if by == "day" else key)
    return r.ReportRow(
        label=label,
        started_at=timestamp(started_ms),
        ended_at=timestamp(ended_ms),
        first_coup=first_coup,
        last_coup=last_coup,
        coups=counts.get("confirmed", 0) + void,
        void=void,
        staked=staked,
        paid=paid,
        house=staked - paid,
        expected=round(expected / PARTS_A_CENT),
        incidents={incident: counts[incident] for incident in INCIDENT_BITS if incident in counts},
    )


def event_log(sources: Sources, query: q.EventLog) -> r.LogPage:
    reach = sources.reach(query.since, query.until)
    last = min(reach.last_position, number_in(query.cursor, LAST) - 1)
    rows = sources.database.execute(
        "SELECT position, topic FROM log WHERE position BETWEEN ?1 AND ?2"
        f" AND at_ms >= ?3 AND at_ms < ?4{' AND topic = ?5' if query.topic else ''}"
        " ORDER BY position DESC LIMIT ?6",
        (reach.first_position, last, *reach.period, query.topic, query.limit + 1),
    ).fetchall()
    events = ((at, _logged(sources, at, topic)) for at, topic in rows)
    return r.LogPage(*page(query, events))


def _logged(sources: Sources, position: int, topic: r.Topic) -> r.Logged:
    entry = sources.journal.entry_at(position)
    event = entry.event
    return r.Logged(
        position=entry.position,
        at=timestamp(entry.at_ms),
        actor=split_key(entry.actor).player,
        topic=topic,
        kind=ev.kind_of(type(event)),
        text=narration.sentence(event, sources.language),
        coup=(event.coup or None) if isinstance(event, ev.CoupEvent) else None,
        reason=narration.written(event),
        changes=narration.changes(event, sources.language),
        **books_fields(books_concerned(entry)),
    )
