"""What anyone may know: past coups, statistics, records, the rules and opened shoes."""

from collections import defaultdict
from typing import Final

from croupier.archive import totals
from croupier.archive.coups import CoupRow
from croupier.archive.indexer import progress_of
from croupier.archive.queries.sources import LAST, Sources, page, past_cursor
from croupier.archive.runs import record_book
from croupier.errors import RefusedError
from croupier.game import bets
from croupier.game.cards import DECKS
from croupier.game.odds import fresh_shoe, offered_bets
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.table.state import Rules
from croupier.wire import queries as q
from croupier.wire.queries import replies as r
from croupier.wire.views import Limits

_RECENT_COUPS: Final = 100
_MOST_COUPS_A_SHOE: Final = 1_000


def coups(sources: Sources, query: q.Coups) -> r.CoupPage:
    first, last = query.first or 1, query.last or LAST
    first, last = past_cursor(query.cursor, first, last, oldest_first=query.oldest_first)
    rows = sources.database.execute(
        "SELECT * FROM coups WHERE coup BETWEEN ? AND ? AND ended_ms NOT NULL"
        f" ORDER BY coup {'ASC' if query.oldest_first else 'DESC'} LIMIT ?",
        (first, last, query.limit + 1),
    ).fetchall()
    return r.CoupPage(*page(query, ((row[0], CoupRow(*row).record()) for row in rows)))


def statistics(sources: Sources, query: q.Statistics) -> r.Tally:
    today = sources.days.day_of(sources.now_ms)
    if query.span == "last_100":
        counts = _recent_counts(sources)
    else:
        row = sources.days.row_for(sources.now_ms, progress_of(sources.database).day)
        key = row.key if query.span == "day" else 0
        counts = totals.counts_of(sources.database, query.span, key)

    def by_total(names: dict[int, str]) -> dict[int, int]:
        return {total: counts.get(name, 0) for total, name in names.items()}

    return r.Tally(
        span=query.span,
        coups=counts.get("confirmed", 0),
        void=counts.get("void", 0),
        red=counts.get("red", 0),
        black=counts.get("black", 0),
        couleur=counts.get("couleur", 0),
        inverse=counts.get("inverse", 0),
        ties=by_total(totals.TIES),
        black_totals=by_total(totals.BLACK_TOTALS),
        red_totals=by_total(totals.RED_TOTALS),
        day=today.isoformat() if query.span == "day" else None,
    )


def _recent_counts(sources: Sources) -> totals.Counts:
    counts: defaultdict[str, int] = defaultdict(int)
    for row in sources.database.execute(
        "SELECT * FROM coups WHERE ended_ms NOT NULL AND coup >= coalesce("
        "(SELECT coup FROM coups WHERE winner NOT NULL ORDER BY coup DESC LIMIT 1 OFFSET ?), 0)",
        (_RECENT_COUPS - 1,),
    ):
        totals.add_share(counts, CoupRow(*row))
    return counts


def records(sources: Sources, _: q.Records) -> r.RecordBook:
    return record_book(sources.database)


def terms(rules: Rules, currency: str) -> r.Terms:
    edge, payoffs = fresh_shoe().edge, bets.PAY_TABLE.of
    pay_table = tuple(
        r.PayLine(bet.on if bet.total else name, bet.total, payoffs[bet.on].pays, 1 - edge[name])
        for name, bet in offered_bets(rules.exact_totals).items()
    )
    return r.Terms(
        mode=rules.mode,
        currency=currency,
        decks=DECKS,
        cut=rules.cut,
        continuous=rules.continuous,
        limits=Limits(*rules.limits_of("")),
        unit=rules.unit_of(""),
        premium_percent=bets.PAY_TABLE.premium_percent,
        exact_totals=rules.exact_totals,
        betting_ms=rules.betting_ms,
        pause_ms=rules.pause_ms,
        draw_ms=rules.draw_ms,
        pay_table=pay_table,
    )


def revealed_shoe(sources: Sources, query: q.RevealedShoe) -> r.Revelation:
    found = sources.database.execute(
        "SELECT position FROM revealed WHERE shoe BETWEEN ? AND ? ORDER BY shoe DESC LIMIT 1",
        (query.shoe or 0, query.shoe or LAST),
    ).fetchone()
    ended = sources.journal.event_at(found[0], ev.ShoeEnded) if found else None
    if ended is None or ended.seal is None or ended.commitment is None:
        if query.shoe:
            message = Phrase("Shoe {shoe} is not a virtual shoe that has ended.")
            raise RefusedError("not_found", message, shoe=query.shoe)
        raise RefusedError("not_found", Phrase("No virtual shoe has ended."))
    rows = sources.database.execute(
        "SELECT * FROM coups WHERE shoe = ? ORDER BY coup LIMIT ?", (ended.shoe, _MOST_COUPS_A_SHOE)
    )
    its_coups = tuple(CoupRow(*row).record() for row in rows)
    return r.Revelation(ended.shoe, ended.commitment, ended.seal.salt, ended.seal.cards, its_coups)
