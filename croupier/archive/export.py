"""The records as flat rows, read straight from the journal, a little at a time."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple, TypeAlias

import msgspec

from croupier.archive.as_of import AsOf
from croupier.archive.coups import picture
from croupier.archive.days import Period
from croupier.archive.fates import Fates
from croupier.journal.schema import damaged
from croupier.table import events as ev
from croupier.table.history import outcome_of_cards, slips_of
from croupier.table.ledger import MONEY_EVENTS, postings
from croupier.wire.public import AnyPublicEvent, Result, Void
from croupier.wire.times import timestamp

Row: TypeAlias = tuple[object, ...]
OnProgress: TypeAlias = Callable[[int, int], None]
"""Told how many of how many entries are done."""

_ENTRIES_A_READ: Final = 5_000
_read_public: Final = msgspec.json.Decoder[AnyPublicEvent](AnyPublicEvent).decode
_NOT_SECRET: Final = tuple(kind for kind in ev.EVENT_TYPES.values() if kind is not ev.ShoeSealed)


class Export(NamedTuple):
    journal: AsOf
    period: Period
    table: str
    on_progress: OnProgress

    def entries(self, *only: type[ev.Event]) -> Iterator[ev.Entry]:
        for position, entries in self.journal.stretches(_ENTRIES_A_READ, only):
            yield from (entry for entry in entries if self.period.holds(entry.at_ms))
            self.on_progress(position, self.journal.position)

    def endings(self) -> Iterator[tuple[ev.Entry, ev.Ended, ev.Entry | None]]:
        """Each coup that ended in the period, and its last revision, however much later."""
        for entry in self.entries(ev.Confirmed, ev.Voided):
            assert isinstance(entry.event, ev.Ended)
            revisions = self.journal.of_coup(entry.event.coup, ev.Revised)
            yield entry, entry.event, revisions[-1] if revisions else None


def _standing(ending: ev.Ended, revised: ev.Entry | None) -> tuple[int, tuple[str, ...]]:
    if revised and isinstance(revised.event, ev.Revised):
        return revised.event.revision, revised.event.cards
    return 1, ending.cards if isinstance(ending, ev.Confirmed) else ()


def _coups(export: Export) -> Iterator[Row]:
    for entry, ending, revised in export.endings():
        coup = picture(ending.coup, *_standing(ending, revised))
        told = _announcement(export.journal, revised or entry, ending.coup)
        yield (
            *(told.table, coup.coup, coup.status, coup.revision, timestamp(entry.at_ms)),
            *(ending.shoe, coup.black, coup.red, coup.black_total or None, coup.red_total or None),
            *(coup.winner, coup.colour, coup.call or None, ending.croupier),
            *(told.at, told.epoch, told.seq, told.head),
        )


def _announcement(journal: AsOf, entry: ev.Entry, coup: int) -> Result | Void:
    """The public event that went out with an ending or a revision, in the same transaction."""
    for body in journal.public_after(entry.position):
        told = _read_public(body)
        if isinstance(told, (Result, Void)) and told.coup == coup:
            return told
    raise damaged(journal.reader.path, f"entry {entry.position} was never announced")


def _bets(export: Export) -> Iterator[Row]:
    for entry, ending, revised in export.endings():
        if not (slips := slips_of(export.journal, ending.coup)):
            continue
        revision, cards = _standing(ending, revised)
        fates = Fates(export.journal, ending.coup, outcome_of_cards(cards))
        coup = export.table, ending.coup, revision, timestamp(entry.at_ms)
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
