"""The records as flat rows, read straight from the journal, a little at a time."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple, TypeAlias

import msgspec

from croupier.archive.days import Period
from croupier.archive.fates import Fates
from croupier.journal.history import History
from croupier.journal.schema import damaged
from croupier.money.ledger import MONEY_EVENTS, postings
from croupier.table import events as ev
from croupier.table.history import PastCoups, as_changed, as_ended
from croupier.table.state import FinishedCoup
from croupier.wire.public import AnyPublicEvent, Result, Void
from croupier.wire.times import timestamp
from croupier.wire.views import past_coup

Row: TypeAlias = tuple[object, ...]
OnProgress: TypeAlias = Callable[[int, int], None]
"""Told how many of how many entries are done."""

_ENTRIES_A_READ: Final = 5_000
_NEWS_OF_AN_ENDING: Final = 8
_read_public: Final = msgspec.json.Decoder[AnyPublicEvent](AnyPublicEvent).decode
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
                    *(*coup, player, slip.id, bet.on, bet.total, bet.stake, bet.premium),
                    *(bet.insured, bet.prison, bet.fate, bet.returned),
                    *((release.fate, release.coup, release.returned) if release else [None] * 3),
                    bet.net,
                )


def _ledger(export: Export) -> Iterator[Row]:
    for entry in export.entries(*MONEY_EVENTS):
        event = entry.event
        coup = None if isinstance(event, ev.CashedOut) else getattr(event, "coup", None)
        cause = (
            export.table,
            entry.position,
            timestamp(entry.at_ms),
            coup,
            getattr(event, "id", None),
        )
        for posting in postings(event):
            yield *cause, *posting


def _events(export: Export) -> Iterator[Row]:
    for entry in export.entries(*_NOT_SECRET):
        details = msgspec.to_builtins(entry.event, str_keys=True)
        kind, coup = details.pop("kind"), details.pop("coup", None)
        yield export.table, entry.position, timestamp(entry.at_ms), entry.actor, kind, coup, details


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
        "returned release release_coup released net",
    ),
    "ledger": Sheet(_ledger, "table position at coup id player reason source target cents"),
    "events": Sheet(_events, "table position at actor kind coup details"),
}
