"""Whose account a query is about, and its statement."""

from typing import Any

from croupier.archive import names
from croupier.archive.bookkeeper import LINES_AN_ENTRY
from croupier.archive.queries.naming import one_account
from croupier.archive.queries.sources import Sources, page, past_cursor
from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money.accounts import split_key
from croupier.table.commands import Actor
from croupier.wire import queries as q
from croupier.wire.accounts import books_fields
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp


def whose(actor: Actor, query: q.BettingList | q.Statement) -> str:
    if actor.role != "player":
        if query.player is None:
            raise RefusedError("bad_query", Phrase("Name the player."))
        return one_account(query, query.player)
    if not actor.name:
        raise RefusedError("not_signed_in", Phrase("Sign in to see your own bets."))
    named = query.casino, query.currency and query.currency.upper(), query.player
    if any(said not in (None, own) for said, own in zip(named, split_key(actor.name), strict=True)):
        raise RefusedError("wrong_role", Phrase("A player sees only their own account."))
    return actor.name


def about(sources: Sources, player: str) -> dict[str, Any]:
    """A player is never told of other names."""
    is_own = sources.actor.role == "player"
    unknown = () if is_own else names.unknown(sources.database, "player", player)
    return {"unknown": unknown, **books_fields(player)}


def statement(sources: Sources, query: q.Statement) -> r.StatementPage:
    player = whose(sources.actor, query)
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
    return r.StatementPage(split_key(player).player, *page(query, lines), **about(sources, player))
