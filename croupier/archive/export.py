"""The records as flat rows, read straight from the journal, a little at a time."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple, TypeAlias

import msgspec
from msgspec.structs import replace

from croupier.archive.days import Period
from croupier.archive.event_details import books_concerned, details_of
from croupier.archive.fates import Fates
from croupier.archive.payment_endings import endings
from croupier.journal import outbox
from croupier.journal.history import History
from croupier.journal.schema import damaged
from croupier.money.accounts import split_key
from croupier.money.ledger import MONEY_EVENTS, postings
from croupier.table import events as ev
from croupier.table.history import PastCoups, as_changed, as_ended
from croupier.table.state import FinishedCoup
from croupier.wire.accounts import books_fields
from croupier.wire.public import AnyPublicEvent, Result, Void
from croupier.wire.times import timestamp
from croupier.wire.views import past_coup

Row: TypeAlias = tuple[object, ...]
OnProgress: TypeAlias = Callable[[int, int], None]
"""Told how many of how many entries are done."""

_ENTRIES_A_READ: Final = 5_000
_NEWS_OF_AN_ENDING: Final = 8
_read_public: Final = msgspec.json.Decoder[AnyPublicEvent](AnyPublicEvent).decode
_BETWEEN_COUPS: Final = (ev.CashedOut, ev.Surrendered, ev.PrisonCleared)
_NOT_SECRET: Final = tuple(kind for kind in ev.EVENT_TYPES.values() if kind is not ev.ShoeSealed)


class Export(NamedTuple):
    journal: History
    period: Period
    table: str
    on_progress: OnProgress

    def entries(self, *only: type[ev.Event]) -> Iterator[ev.Entry]:
        for after in range(0, self.journal.until, _ENTRIES_A_READ):
            stretch = self.journal.at(after + _ENTRIES_A_READ)
            yield from (e for e in stretch.entries(after, *only) if self.period.holds(e.at_ms))
            self.on_progress(stretch.until, self.journal.until)

    def finished(self) -> Iterator[tuple[str, FinishedCoup, ev.Entry]]:
        """Each coup that ended in the period: when, as it now stands, and what made it so."""
        for entry in self.entries(ev.Confirmed, ev.Voided):
            assert isinstance(entry.event, ev.Ended)
            finished, last = as_ended(entry.event), entry
            for last in self.journal.of_coup(finished.coup, ev.Revised):
                finished = as_changed(finished, last.event)
            yield timestamp(entry.at_ms), finished, last


def _books(key: str) -> Row:
    return tuple(books_fields(key).values())


def _coups(export: Export) -> Iterator[Row]:
    for ended_at, finished, last in export.finished():
        coup = past_coup(finished.coup, finished.revision, finished.cards)
        told = _announcement(export.journal, last, coup.coup)
        yield (
            *(told.table, coup.coup, coup.status, coup.revision, ended_at, finished.shoe),
            *(coup.black, coup.red, coup.black_total or None, coup.red_total or None),
            *(coup.winner, coup.colour, coup.call or None, finished.croupier),
            *(told.at, told.epoch, told.seq, told.head),
        )


def _announcement(journal: History, entry: ev.Entry, coup: int) -> Result | Void:
    """The public event that went out with an ending or a revision, in the same transaction."""
    for _, body in journal.public(journal.seq_at(entry.position), _NEWS_OF_AN_ENDING):
        told = _read_public(body)
        if isinstance(told, (Result, Void)) and told.coup == coup:
            return told
    raise damaged(journal.path, f"entry {entry.position} was never announced")


def _bets(export: Export) -> Iterator[Row]:
    for ended_at, finished, _ in export.finished():
        past = PastCoups(export.journal)
        if not (slips := past.slips(finished.coup)):
            continue
        fates = Fates(past, finished.coup)
        coup = export.table, finished.coup, finished.revision, ended_at
        for player, slip in slips.items():
            for bet in fates.of(player, slip.bets):
                release = bet.release
                yield (
                    *(
                        *coup,
                        split_key(player).player,
                        slip.id,
                        bet.on,
                        bet.total,
                        bet.stake,
                        bet.premium,
                    ),
                    *(bet.insured, bet.prison, bet.fate, bet.returned),
                    *((release.fate, release.coup, release.returned) if release else [None] * 3),
                    *(bet.net, *_books(player)),
                )


def _ledger(export: Export) -> Iterator[Row]:
    for entry in export.entries(*MONEY_EVENTS):
        event = entry.event
        about = getattr(event, "payment", event)
        coup = None if isinstance(event, _BETWEEN_COUPS) else getattr(about, "coup", None) or None
        id_ = getattr(about, "id", None)
        cause = export.table, entry.position, timestamp(entry.at_ms), coup, id_
        for posting in postings(event):
            yield *cause, split_key(posting.player).player, *posting[1:], *_books(posting.player)


def _payments(export: Export) -> Iterator[Row]:
    """It holds in memory only what the outbox held at the time."""
    unpaid: dict[str, ev.Unpaid] = {}

    def row(each: ev.Unpaid, status: str, ended_ms: int | None) -> Row:
        payment, ended_at = each.payment, None if ended_ms is None else timestamp(ended_ms)
        return (
            *(export.table, payment.id, payment.round, payment.coup or None),
            *(split_key(payment.player).player, payment.kind, payment.cents, payment.original),
            *(payment.finished, payment.correction, status, each.message),
            *(timestamp(each.ordered_ms), ended_at, *_books(payment.player)),
        )

    for entry in export._replace(period=Period()).entries(*outbox.CHANGED_BY):
        _follow(unpaid, entry)
        for id_, ending in endings(entry.event):
            ended = unpaid.pop(id_)
            if export.period.holds(entry.at_ms):
                yield row(ended, ending, entry.at_ms)
    for each in unpaid.values():
        if each.ordered_ms < export.period.until_ms:
            yield row(each, each.status, None)


def _follow(unpaid: dict[str, ev.Unpaid], entry: ev.Entry) -> None:
    match event := entry.event:
        case ev.PaymentsOrdered():
            for payment in event.payments:
                unpaid[payment.id] = ev.Unpaid(entry.position, entry.at_ms, payment, "waiting", "")
        case ev.PaymentRefused(payment=ev.Payment(id=id_)):
            unpaid[id_] = replace(unpaid[id_], status="refused", message=event.message)
        case ev.PaymentRetried(payment=ev.Payment(id=id_)):
            unpaid[id_] = replace(unpaid[id_], status="waiting", message="")
        case ev.PaymentsHeld():
            unpaid |= {id_: replace(each, status="held") for id_, each in unpaid.items()}


def _events(export: Export) -> Iterator[Row]:
    for entry in export.entries(*_NOT_SECRET):
        details = details_of(entry.event)
        kind, coup = details.pop("kind"), details.pop("coup", None)
        place = export.table, entry.position, timestamp(entry.at_ms)
        actor = split_key(entry.actor).player
        yield *place, actor, kind, coup, details, *_books(books_concerned(entry))


class Sheet(NamedTuple):
    rows: Callable[[Export], Iterator[Row]]
    heading: str

    @property
    def columns(self) -> list[str]:
        return self.heading.split()


SHEETS: Final = {
    "coups": Sheet(
        _coups,
        "table coup status revision ended_at shoe black red black_total red_total winner colour "
        "call croupier at epoch seq head",
    ),
    "bets": Sheet(
        _bets,
        "table coup revision ended_at player slip on total stake premium insured prison fate "
        "returned release release_coup released net casino currency",
    ),
    "ledger": Sheet(
        _ledger, "table position at coup id player reason source target cents casino currency"
    ),
    "events": Sheet(_events, "table position at actor kind coup details casino currency"),
    "payments": Sheet(
        _payments,
        "table id round coup player kind cents original finished correction status message "
        "ordered_at ended_at casino currency",
    ),
}
