"""Casinos' payments and rounds, and what the table still holds."""

from collections.abc import Iterator
from typing import Any

from croupier.archive.clips import kept_record
from croupier.archive.coups import find_coup
from croupier.archive.fates import Fates
from croupier.archive.payment_endings import endings
from croupier.archive.queries.naming import accounts_named, cursor_of, key_in, one_account
from croupier.archive.queries.sources import Sources, number_in, page
from croupier.errors import RefusedError
from croupier.journal import outbox
from croupier.locales.phrases import Phrase
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.table.history import PastCoups
from croupier.wire import queries as q
from croupier.wire.accounts import account_fields
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp


def books(sources: Sources, _: q.Books) -> r.BooksList:
    rows = sources.database.execute("SELECT name FROM books ORDER BY name")
    return r.BooksList(tuple(r.Books(*split_key(name)[:2]) for (name,) in rows))


def payments(sources: Sources, query: q.Payments) -> r.PaymentPage:
    if query.player is not None and query.casino is None:
        raise RefusedError("bad_account", Phrase("Name the player's casino and currency too."))
    accounts, journal = accounts_named(query, query.player), sources.journal.database
    after, found = number_in(query.cursor, 0), []
    if outbox.exists(journal):
        where = "player BETWEEN ? AND ? AND number > ? AND status = coalesce(?, status)"
        found = outbox.select(journal, where, *accounts, after, query.status, limit=query.limit + 1)
    return r.PaymentPage(*page(query, ((each.number, _unpaid(each)) for each in found)))


def _unpaid(unpaid: ev.Unpaid) -> r.UnpaidPayment:
    payment = unpaid.payment
    return r.UnpaidPayment(
        status=unpaid.status,
        is_debt=payment.correction and payment.kind == "debit" and unpaid.status == "refused",
        message=unpaid.message,
        **_fields(payment, unpaid.ordered_ms),
    )


def _fields(payment: ev.Payment, ordered_ms: int) -> dict[str, Any]:
    return account_fields(payment.player) | {
        "id": payment.id,
        "round": payment.round,
        "coup": payment.coup or None,
        "kind": payment.kind,
        "cents": payment.cents,
        "original": payment.original,
        "correction": payment.correction,
        "ordered_at": timestamp(ordered_ms),
    }


def past_payments(sources: Sources, query: q.PastPayments) -> r.PastPaymentPage:
    reach = sources.reach(query.since, query.until)
    first = max(reach.first_position, number_in(query.cursor, 0) + 1)
    rows = sources.database.execute(
        "SELECT position, ordered_ms FROM payments WHERE position BETWEEN ?1 AND ?2"
        " AND at_ms >= ?3 AND at_ms < ?4 AND player BETWEEN ?5 AND ?6"
        f"{' AND (is_unsure OR ordered_ms < ?3)' if query.exceptions_only else ''}"
        " ORDER BY position LIMIT ?7",
        (first, reach.last_position, *reach.period, *accounts_named(query), query.limit + 1),
    ).fetchall()
    return r.PastPaymentPage(*page(query, ((row[0], _ended(sources, *row)) for row in rows)))


def _ended(sources: Sources, position: int, ordered_ms: int) -> r.PaymentRecord:
    entry = sources.journal.entry_at(position)
    assert isinstance(entry.event, ev.PaymentMade | ev.PaymentRefused | ev.PaymentWrittenOff)
    ((_, status),) = endings(entry.event)
    fields = _fields(entry.event.payment, ordered_ms)
    return r.PaymentRecord(status=status, ended_at=timestamp(entry.at_ms), **fields)


def open_rounds(sources: Sources, query: q.OpenRounds) -> r.RoundPage:
    rows = sources.database.execute(
        "SELECT number, id, opened_ms, player, coup, CASE"
        " WHEN is_ending THEN 'payment'"
        " WHEN coup IN (SELECT coup FROM coups WHERE coup = its.coup AND ended_ms IS NULL)"
        " THEN 'result'"
        " WHEN (SELECT in_prison FROM holdings WHERE player = its.player) THEN 'prison'"
        " ELSE 'payment' END"
        " FROM open_rounds AS its WHERE number > ? AND player BETWEEN ? AND ?"
        " ORDER BY number LIMIT ?",
        (number_in(query.cursor, 0), *accounts_named(query), query.limit + 1),
    ).fetchall()
    rounds = (
        (number, r.OpenRound(id_, coup or None, timestamp(at), awaits, **account_fields(player)))
        for number, id_, at, player, coup, awaits in rows
    )
    return r.RoundPage(*page(query, rounds))


def holdings(sources: Sources, query: q.Holdings) -> r.HoldingPage:
    first, last = accounts_named(query)
    rows = sources.database.execute(
        "SELECT * FROM holdings WHERE player > ? AND player <= ? ORDER BY player LIMIT ?",
        (max(first, key_in(query.cursor)), last, query.limit + 1),
    ).fetchall()
    held = ((cursor_of(key), r.Holding(*cents, **account_fields(key))) for key, *cents in rows)
    return r.HoldingPage(*page(query, held))


def reconciliation(sources: Sources, query: q.Reconciliation) -> r.ReconciliationPage:
    rows = sources.database.execute(
        "SELECT player, max(cents), max(blocked) FROM ("
        " SELECT player, in_prison AS cents, 0 AS blocked FROM holdings WHERE in_prison"
        " UNION ALL SELECT player, 0, 1 FROM blocks"
        ") WHERE player > ? GROUP BY player ORDER BY player LIMIT ?",
        (key_in(query.cursor), query.limit + 1),
    ).fetchall()
    accounts = (
        (cursor_of(key), r.ToReconcile(cents, bool(blocked), **account_fields(key)))
        for key, cents, blocked in rows
    )
    return r.ReconciliationPage(*page(query, accounts))


def round_(sources: Sources, query: q.Round) -> r.RoundRecord:
    coup, player = _find_round(sources, query)
    database, row = sources.database, find_coup(sources.database, coup)
    played = "SELECT slip FROM plays WHERE player = ? AND coup = ?"
    (position,) = database.execute(played, (player, coup)).fetchone() or (None,)
    its_payments = tuple(
        each for each in _payments_of(sources, coup, player) if coup or each.round == query.round
    )
    if not (position or its_payments):
        name = split_key(player).player
        raise RefusedError(
            "not_found", Phrase("{name} has no round in coup {coup}."), name=name, coup=coup
        )
    slip = sources.journal.event_at(position, ev.SlipAccepted) if position else None
    return r.RoundRecord(
        coup=coup or None,
        result=row.record() if row and row.ended_ms is not None else None,
        bets=Fates(PastCoups(sources.journal), coup).of(player, slip.bets) if slip else (),
        payments=its_payments,
        clip=kept_record(database, sources.journal, coup),
        **account_fields(player),
    )


def _find_round(sources: Sources, query: q.Round) -> tuple[int, str]:
    named = query.coup, query.player, query.casino, query.currency
    if query.round is None and query.coup is not None and query.player is not None:
        return query.coup, one_account(query, query.player)
    if query.round is None or any(named):
        raise RefusedError("bad_query", Phrase("Give either a round's id, or a coup and a player."))
    where = "SELECT coup, player FROM rounds WHERE id = ?"
    if found := sources.database.execute(where, (query.round,)).fetchone():
        return found[0], found[1]
    raise RefusedError("not_found", Phrase("This table has no round {id}."), id=query.round)


def _payments_of(sources: Sources, coup: int, player: str) -> Iterator[r.PaymentRecord]:
    its = "WHERE coup = ? AND player = ? ORDER BY 1"
    ended = sources.database.execute(
        f"SELECT position, ordered_ms FROM payments {its}", (coup, player)
    )
    yield from (_ended(sources, *row) for row in ended.fetchall())
    unpaid = sources.database.execute(
        f"SELECT number, ordered_ms FROM unpaid {its}", (coup, player)
    )
    for number, ordered_ms in unpaid.fetchall():
        position, place = divmod(number, outbox.NUMBERS_AN_ENTRY)
        payment = sources.journal.event_at(position, ev.PaymentsOrdered).payments[place]
        yield r.PaymentRecord(status="unpaid", ended_at=None, **_fields(payment, ordered_ms))
