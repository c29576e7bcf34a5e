"""One player's betting list and statement."""

from collections.abc import Iterator
from heapq import merge
from operator import itemgetter

from croupier.archive.bookkeeper import LINES_AN_ENTRY
from croupier.archive.coups import INCIDENT_BITS, CoupRow
from croupier.archive.fates import Fates
from croupier.archive.queries.naming import one_account
from croupier.archive.queries.sources import LAST, Sources, number_in, page, past_cursor
from croupier.errors import RefusedError
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.table.commands import Actor
from croupier.table.history import PastCoups
from croupier.wire import queries as q
from croupier.wire.accounts import books_fields
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp


def _whose(actor: Actor, query: q.BettingList | q.Statement) -> str:
    if actor.role != "player":
        if query.player is None:
            raise RefusedError("bad_query", "Name the player.")
        return one_account(query, query.player)
    if not actor.name:
        raise RefusedError("not_signed_in", "Sign in to see your own bets.")
    named = query.casino, query.currency and query.currency.upper(), query.player
    if any(said not in (None, own) for said, own in zip(named, split_key(actor.name), strict=True)):
        raise RefusedError("wrong_role", "A player sees only their own account.")
    return actor.name


def betting_list(sources: Sources, query: q.BettingList) -> r.BettingPage:
    player = _whose(sources.actor, query)
    entries = page(query, _entries(sources, player, query))
    return r.BettingPage(split_key(player).player, *entries, **books_fields(player))


def _entries(
    sources: Sources, player: str, query: q.BettingList
) -> Iterator[tuple[str, r.Played | r.Moved]]:
    """The cursor is the last coup and the last line of the statement that were given."""
    coup, line = LAST, LAST
    if query.cursor is not None:
        coup_text, _, line_text = query.cursor.partition(".")
        coup, line = number_in(coup_text, LAST), number_in(line_text, LAST)
    played = _played(sources, player, coup, query.limit + 1)
    moved = _moved(sources, player, line, query.limit + 1)
    for place, entry in merge(played, moved, key=itemgetter(0), reverse=True):
        if isinstance(entry, r.Played):
            coup = entry.coup.coup
        else:
            line = place
        yield f"{coup}.{line}", entry


def _played(
    sources: Sources, player: str, before: int, limit: int
) -> Iterator[tuple[int, r.Played | r.Moved]]:
    journal, past = sources.journal, PastCoups(sources.journal)
    for position, *columns in sources.database.execute(
        "SELECT slip, coups.* FROM plays CROSS JOIN coups USING (coup)"
        " WHERE player = ? AND plays.coup < ? AND slip NOT NULL ORDER BY plays.coup DESC LIMIT ?",
        (player, before, limit),
    ).fetchall():
        row, slip = CoupRow(*columns), journal.event_at(position, ev.SlipAccepted)
        bets = Fates(past, row.coup).of(player, slip.bets)
        disputed = bool(row.incidents & INCIDENT_BITS["disputed"]) and any(
            dispute.player == player for _, dispute in journal.events_of(row.coup, ev.Disputed)
        )
        record, net = row.record(), sum(bet.net for bet in bets)
        yield (
            row.position * LINES_AN_ENTRY,
            r.Played(record.at, record, slip.id, bets, net, disputed),
        )


def _moved(
    sources: Sources, player: str, before: int, limit: int
) -> Iterator[tuple[int, r.Played | r.Moved]]:
    for line, at_ms, kind, cents, balance, id_, coup in sources.database.execute(
        "SELECT line, at_ms, reason, cents, balance, id, coup FROM lines INDEXED BY lines_listed"
        " WHERE player = ? AND line < ?"
        " AND reason IN ('transfer', 'cash_out', 'adjustment', 'correction')"
        " ORDER BY line DESC LIMIT ?",
        (player, before, limit),
    ).fetchall():
        reason = ""
        if kind == "adjustment" and sources.actor.role != "player":
            reason = sources.journal.event_at(line // LINES_AN_ENTRY, ev.Adjusted).reason
        yield line, r.Moved(timestamp(at_ms), kind, cents, balance, id_, coup, reason)


def statement(sources: Sources, query: q.Statement) -> r.StatementPage:
    player = _whose(sources.actor, query)
    reach = sources.reach(query.since, query.until)
    first, last = reach.first_position * LINES_AN_ENTRY, reach.last_position * LINES_AN_ENTRY
    first, last = past_cursor(query.cursor, first, last, oldest_first=query.oldest_first)
    rows = sources.database.execute(
        "SELECT line, at_ms, reason, cents, balance, coup, id FROM lines"
        " WHERE player = ? AND line BETWEEN ? AND ? AND at_ms >= ? AND at_ms < ?"
        f" ORDER BY line {'ASC' if query.oldest_first else 'DESC'} LIMIT ?",
        (player, first, last, *reach.period, query.limit + 1),
    ).fetchall()
    lines = (
        (line, r.StatementLine(line // LINES_AN_ENTRY, timestamp(at_ms), *rest))
        for line, at_ms, *rest in rows
    )
    return r.StatementPage(split_key(player).player, *page(query, lines), **books_fields(player))
