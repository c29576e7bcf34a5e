"""One coup under review: its timeline, replayed through the table's own fold, and its bets."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Final

from msgspec.structs import replace

from croupier.archive import clips, names, narration
from croupier.archive.coups import CoupRow, find_coup
from croupier.archive.fates import CoupAccounts, RevisedAccounts
from croupier.archive.queries.naming import accounts_named, cursor_of, key_in, one_account
from croupier.archive.queries.sources import Sources, number_in, page
from croupier.archive.shares import summary
from croupier.errors import RefusedError
from croupier.game.cards import UNREAD, Card
from croupier.locales.phrases import Phrase
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.table.apply import apply
from croupier.table.history import PastCoups
from croupier.table.holds import survey
from croupier.table.state import Slot, State
from croupier.wire import queries as q
from croupier.wire.accounts import books_fields
from croupier.wire.queries import replies as r
from croupier.wire.times import timestamp
from croupier.wire.views import Place, before_and_after

_SLIPS: Final = (ev.SlipAwaited, ev.SlipAccepted, ev.SlipRefused)
_MONEY: Final = (*_SLIPS, ev.Settled, ev.Resettled, ev.CashedOut, ev.Surrendered, ev.PrisonCleared)
_STEPS: Final = tuple(
    kind
    for kind in ev.EVENT_TYPES.values()
    # A judgement follows the step that it is about, and would only repeat it.
    if issubclass(kind, ev.CoupEvent) and kind not in (*_MONEY, ev.Judged)
)
_BY_HAND: Final = (
    ev.CardKeyed,
    ev.KeyingUndone,
    ev.CardRescanned,
    ev.RescanUndone,
    ev.DoubtDismissed,
    ev.RepeatCounted,
)
_OF_A_PROOF: Final = (ev.CardRead, ev.HoldsChanged, *_BY_HAND)
_INCIDENTS: Final = (
    *_BY_HAND,
    ev.CheckRaised,
    ev.SupervisorCalled,
    ev.Voided,
    ev.Amended,
    ev.WitnessOverruled,
    ev.PictureLost,
    ev.Flagged,
    ev.Disputed,
)


def _require_coup(sources: Sources, coup: int) -> CoupRow:
    row = find_coup(sources.database, coup)
    if row is None:
        raise RefusedError("not_found", Phrase("This table has no coup {coup}."), coup=coup)
    return row


def coup_bets(sources: Sources, query: q.CoupBets) -> r.BetsPage:
    row = _require_coup(sources, query.coup)
    if row.ended_ms is None:
        return r.BetsPage(row.coup, (), None, _unknown(sources, query))
    accounts: CoupAccounts
    if row.revision > 1:
        accounts = RevisedAccounts(sources.journal, row.coup)
    else:
        accounts = CoupAccounts(PastCoups(sources.journal), row.coup)
    named, after = accounts_named(query, query.player), split_key(key_in(query.cursor))
    players = (
        (cursor_of(player), accounts.of(player))
        for player in accounts.players
        if split_key(player) > after and named.hold(player)
    )
    return r.BetsPage(row.coup, *page(query, players), _unknown(sources, query))


def timeline(sources: Sources, query: q.Timeline) -> r.TimelinePage:
    row = _require_coup(sources, query.coup)
    steps = page(query, _steps(sources, row, query))
    clip = clips.kept_record(sources.database, sources.journal, row.coup)
    return r.TimelinePage(summary(sources.database, row), *steps, _unknown(sources, query), clip)


def _unknown(sources: Sources, query: q.CoupBets | q.Timeline) -> tuple[r.UnknownName, ...]:
    if query.player is None or sources.actor.role == "player":
        return ()
    return names.unknown(sources.database, "player", one_account(query, query.player))


def _entries_of(sources: Sources, coup: int, player: str) -> Iterator[ev.Entry]:
    """A player's slips, and at a casino their payments and what they surrendered."""
    for entry in sources.journal.of_coup(coup, *_SLIPS, ev.Surrendered):
        event = entry.event
        if isinstance(event, _SLIPS) and event.player == player:
            yield entry
        elif isinstance(event, ev.Surrendered):
            for theirs in (each for each in event.surrenders if each.player == player):
                yield replace(entry, event=replace(event, surrenders=(theirs,)))
    query = "SELECT position FROM payments WHERE coup = ? AND player = ?"
    for (position,) in sources.database.execute(query, (coup, player)).fetchall():
        yield sources.journal.entry_at(position)


def _steps(sources: Sources, row: CoupRow, query: q.Timeline) -> Iterator[tuple[int, r.Step]]:
    after, replay, proving = number_in(query.cursor, 0), _Replay(), False
    entries = sources.journal.of_coup(row.coup, *_STEPS)
    if query.player is not None:
        entries += _entries_of(sources, row.coup, one_account(query, query.player))
    for entry in sorted(entries, key=lambda entry: entry.position):
        event = entry.event
        if isinstance(event, ev.CardRead):
            proving = event.proving
        if proving and isinstance(event, _OF_A_PROOF):
            continue
        in_view = row.cleared is None or entry.position < row.cleared
        if isinstance(event, _STEPS) and (in_view or isinstance(event, ev.Revised)):
            replay.play(event)
        if entry.position > after:
            yield entry.position, replay.step(entry, sources.language)


class _Replay:
    """The table clears a confirmed coup away. Here it stays in view, as it then stood."""

    def __init__(self) -> None:
        self._state = State()
        self._confirmed: list[Slot] | None = None

    def play(self, event: ev.Event) -> None:
        if isinstance(event, ev.Confirmed):
            self._confirmed = self._state.felt
        elif isinstance(event, ev.Revised):
            self._confirmed = _corrected(self._confirmed or [], event.cards)
        apply(self._state, event)

    def step(self, entry: ev.Entry, language: str) -> r.Step:
        event, state = entry.event, self._state
        view = survey(State(stage="dealing", felt=self._confirmed) if self._confirmed else state)
        verdicts = view.felt + survey(state).strays
        row_ends = (
            len(view.coup.black) if view.coup.row_in_play != "black" else 0,
            len(view.coup.cards) if view.coup.is_complete else 0,
        )
        before, after = (
            before_and_after(event) if isinstance(event, (ev.Amended, ev.Voided)) else (None, None)
        )
        return r.Step(
            position=entry.position,
            at=timestamp(entry.at_ms),
            actor=split_key(entry.actor).player,
            kind=ev.kind_of(type(event)),
            text=narration.sentence(event, language),
            card=getattr(event, "card", None),
            raw=getattr(event, "raw", ""),
            reason=narration.written(event),
            incident=_is_incident(event),
            before=before,
            after=after,
            felt=tuple(
                Place(slot.card, slot.source, place, doubt, number in row_ends)
                for number, (slot, place, doubt) in enumerate(verdicts, start=1)
            ),
            black_total=view.coup.black_total,
            red_total=view.coup.red_total,
            answers=event.queries if isinstance(event, ev.DisputeAnswered) else (),
            **books_fields(entry.actor),
        )


def _corrected(felt: list[Slot], cards: tuple[Card, ...]) -> list[Slot]:
    runs = SequenceMatcher(None, [slot.card for slot in felt], cards).get_matching_blocks()
    kept = {run.b + n: felt[run.a + n].source for run in runs for n in range(run.size)}
    return [Slot(card, order, kept.get(order, "corrected")) for order, card in enumerate(cards)]


def _is_incident(event: ev.Event) -> bool:
    match event:
        case ev.CardRead():
            return event.repeat or event.card == UNREAD
        case ev.Burned():
            return not event.opening
        case ev.HoldsChanged():
            return bool(event.holds)
        case ev.ReaderReported():
            return event.news in ("corrupt", "offline")
    return isinstance(event, _INCIDENTS)
