"""The supervisor's search. It walks the condition with the fewest coups, and tests the rest."""

from typing import Final, NamedTuple

from croupier.archive import names
from croupier.archive.coups import INCIDENT_BITS, CoupRow
from croupier.archive.queries.naming import one_account
from croupier.archive.queries.sources import LAST, Reach, Sources, number_in, page
from croupier.archive.shares import summary
from croupier.table.staff import name_key
from croupier.wire import queries as q
from croupier.wire.queries import replies as r

_LONG_LIST: Final = 50_000


class _Condition(NamedTuple):
    listed: str
    """A table, as `listed`, and the start of a WHERE that picks the coups from it."""
    test: str


_EVERY_COUP: Final = _Condition("coups AS listed WHERE 1", "1")
_CONDITIONS: Final = {
    "shoe": _Condition(
        "coups AS listed INDEXED BY coups_by_shoe WHERE listed.shoe = :shoe", "coups.shoe = :shoe"
    ),
    "incident": _Condition(
        "coups AS listed INDEXED BY coups_with_incidents"
        " WHERE listed.incidents != 0 AND listed.incidents & :incident",
        "coups.incidents & :incident",
    ),
    "player": _Condition(
        "plays AS listed WHERE listed.player = :player",
        "EXISTS (SELECT 1 FROM plays WHERE player = :player AND plays.coup = coups.coup)",
    ),
    "books": _Condition(
        "shares AS listed INDEXED BY shares_by_books WHERE listed.books = :books",
        "EXISTS (SELECT 1 FROM shares WHERE books = :books AND shares.coup = coups.coup)",
    ),
    "croupier": _Condition(
        "dealt AS listed WHERE listed.croupier = :croupier",
        "EXISTS (SELECT 1 FROM dealt WHERE dealt.croupier = :croupier AND dealt.coup = coups.coup)",
    ),
}
_IN_RANGE: Final = "listed.coup BETWEEN :first AND :last"


def search(sources: Sources, query: q.Search) -> r.SearchPage:
    values = _values(query, sources.reach(query.since, query.until))
    conditions = [each for name, each in _CONDITIONS.items() if values[name] is not None]

    def length(condition: _Condition) -> int:
        some = f"SELECT 1 FROM {condition.listed} AND {_IN_RANGE} LIMIT {_LONG_LIST}"
        return int(sources.database.execute(f"SELECT count(*) FROM ({some})", values).fetchone()[0])

    if len(conditions) > 1:
        conditions.sort(key=length)
    walked, *others = conditions or [_EVERY_COUP]
    rows = sources.database.execute(
        f"SELECT coups.* FROM {walked.listed.replace(' WHERE ', ' CROSS JOIN coups WHERE ')}"
        f" AND {_IN_RANGE} AND coups.coup = +listed.coup"
        " AND coalesce(coups.ended_ms, :since) >= :since AND coups.opened_ms < :until"
        f"{''.join(f' AND {other.test}' for other in others)}"
        " ORDER BY listed.coup DESC LIMIT :limit",
        values,
    ).fetchall()
    found = ((row[0], summary(sources.database, CoupRow(*row))) for row in rows)
    unknown: tuple[r.UnknownName, ...] = ()
    if query.player is not None:
        unknown += names.unknown(sources.database, "player", one_account(query, query.player))
    if query.croupier is not None:
        unknown += names.unknown(sources.database, "croupier", query.croupier)
    return r.SearchPage(*page(query, found), unknown)


def _values(query: q.Search, reach: Reach) -> dict[str, object]:
    bits = -1 if query.incident == "any" else query.incident and INCIDENT_BITS[query.incident]
    return {
        "first": max(reach.first_coup, query.coup or 0),
        "last": min(reach.last_coup, query.coup or LAST, number_in(query.cursor, LAST) - 1),
        "since": reach.period.since_ms,
        "until": reach.period.until_ms,
        "shoe": query.shoe,
        "incident": bits,
        "player": query.player and one_account(query, query.player),
        "books": None if query.player else one_account(query, "") or None,
        "croupier": query.croupier and name_key(query.croupier),
        "limit": query.limit + 1,
    }
